"""The options and columns of `frustration`."""

from typing import Self

from pydantic import Field, model_validator

from ...core.options.base import Components, Seed
from ...core.options.nulls import NullOptions, has_samples


class FrustrationOptions(NullOptions):
    time_limit: float = Field(60.0, gt=0, description="Seconds after which to return the interval so far.")
    weighted: bool = Field(
        False, description="Minimise the weight of the frustrated edges, not their number."
    )
    directed: bool = Field(
        False, description="Count every row as an edge: both directions, repeats and negative loops."
    )
    seed: Seed = 0
    components: Components = "all"

    @model_validator(mode="after")
    def _samples_need_edges(self) -> Self:
        if self.directed and self.null:
            raise ValueError("null draws the signs of merged edges, so it cannot be combined with directed")
        return self


options = FrustrationOptions
reads_rows = True
distributed = has_samples
group_column = "camp"
against_figure = "frustrated_edges"
columns = {
    "nodes": {"camp": "0 or 1; 0 is the larger camp of its component"},
    "edges": {"frustrated": "Negative inside a camp, or positive between the two"},
    "cycles": {
        "nodes": "The vertices of a negative cycle, in order",
        "parts": "The part of each of them",
        "signs": "The sign of the rows that the cycle takes from each of them to the next",
        "amount": "The cycle's share of the lower bound; on no edge do they exceed its cost",
    },
    "frustration_null": {
        "sample": "The sample's number",
        "upper": "The least frustration that its anneals found: an upper bound",
    },
}
