"""The options of `multicut` that are not arrays."""

from typing import Literal

from pydantic import Field

from .base import Options, Seed

Effort = Literal["fast", "default", "best"]

MOST_VERTICES = 2**30 - 1  # the solver's int32 labels go up to twice their number


class MulticutOptions(Options):
    n: int | None = Field(None, ge=0, le=MOST_VERTICES)
    effort: Effort = "default"
    lower_bound: bool = False
    time_limit: float = Field(60.0, gt=0)
    seed: Seed = 0
    device: Literal["auto", "cpu", "gpu"] = "auto"
