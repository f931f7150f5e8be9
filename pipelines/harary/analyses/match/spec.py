"""Options of `harary match`."""

from typing import Literal, Self

from pydantic import Field, model_validator

from ...core.options.base import Components, Options, Seed


class MatchOptions(Options):
    rule: Literal["greedy", "rama"] = Field(
        "greedy", description="greedy takes edges heaviest first until none is left; rama is RAMA's rule."
    )
    mean_factor: float = Field(
        0.0, ge=0, description="For rama: match only above this times the mean of the non-negative weights."
    )
    seed: Seed = 0
    components: Components = "all"

    @model_validator(mode="after")
    def _factor_needs_rama(self) -> Self:
        if self.mean_factor and self.rule != "rama":
            raise ValueError(
                "mean_factor belongs to the rule rama; choose that rule, or leave the factor out"
            )
        return self
