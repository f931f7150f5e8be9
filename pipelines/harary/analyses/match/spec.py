"""The options and columns of `match`."""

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


options = MatchOptions
depends_on_signs = False
columns = {
    "nodes": {
        "mate": "The partner's id, or null; in a bipartite graph it is of the other part",
        "contracted_to": "The smaller vertex of the pair, or the vertex itself if it has no partner",
        "contracted_to_part": "The part of the vertex in contracted_to",
    },
    "edges": {"matched": "Whether the edge joins a pair"},
}
