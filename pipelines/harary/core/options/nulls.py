"""Options for comparing a figure with its values by chance."""

from typing import Literal, Self

from pydantic import Field, model_validator

from .base import Options

MAX_SAMPLES = 100_000_000


class NullOptions(Options):
    null: int = Field(0, ge=0, le=MAX_SAMPLES, description="Compare with this many samples of random signs.")
    null_model: Literal["shuffle", "degree"] = Field(
        "shuffle",
        description="shuffle keeps the count of negative edges; degree keeps each vertex's, on average.",
    )

    @model_validator(mode="after")
    def _model_needs_samples(self) -> Self:
        if self.null_model != "shuffle" and not self.null:
            raise ValueError("null_model says how samples are drawn, so give their number with null")
        return self


def has_samples(options: NullOptions) -> bool:
    return options.null > 0
