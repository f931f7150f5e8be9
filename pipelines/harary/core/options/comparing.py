"""What an isomorphism must preserve: the options of `isomorphic`, `classes` and `canonical`."""

from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from .base import Options


class IsomorphicOptions(Options):
    switching: bool = Field(False, description="Also allow flipping all signs at some vertices.")
    signs: bool = Field(True, description="Preserve the signs of edges.")
    weights: bool = Field(False, description="Preserve the absolute weights of edges, exactly.")
    directed: bool = Field(False, description="Preserve the direction of each row, from source to target.")
    labels: tuple[Path, ...] = Field(
        (), description="Preserve vertex labels: one table of node and label for each input, in order."
    )
    time_limit: float | None = Field(None, gt=0, description="Seconds after which the answer is undecided.")

    @model_validator(mode="after")
    def _switching_needs_signs(self) -> Self:
        if self.switching and not self.signs:
            raise ValueError("switching flips signs, so it cannot be combined with ignoring them")
        return self
