"""The options and columns of `cluster`."""

from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from ...core.options.base import Components, Options, Seed
from ...core.options.multicut import Effort


class ClusteringOptions(Options):
    time_limit: float = Field(60.0, gt=0, description="Seconds after which to keep the best clusters so far.")
    weighted: bool = Field(
        True, description="Minimise the weight of the disagreeing edges. Otherwise their number counts."
    )
    clusters: int | None = Field(
        None, ge=1, description="Make exactly this many blocks. Unset, the search chooses."
    )
    alpha: float = Field(
        0.5,
        ge=0,
        le=1,
        description="The cost of a negative edge inside; a positive one between costs 1 less this.",
    )
    lower_bound: bool = Field(False, description="Also prove how few disagreements any factions could have.")
    effort: Effort = Field(
        "default",
        description="How long to search: one pass, while it pays, or until a bound or the limit is met.",
    )
    init: Path | None = Field(None, description="A table of vertices and their clusters to start from.")
    must_link: Path | None = Field(
        None, description="A table of pairs of vertices that must share a cluster."
    )
    cannot_link: Path | None = Field(None, description="A table of pairs of vertices that must not.")
    seed: Seed = 0
    components: Components = "all"

    @model_validator(mode="after")
    def _blocks_are_free(self) -> Self:
        if self.clusters and self.files():
            raise ValueError(f"{next(iter(self.files()))} does not go with a set number of clusters")
        return self


options = ClusteringOptions
group_column = "cluster"
against_figure = "disagreeing_edges"
columns = {
    "nodes": {"cluster": "The vertex's faction; 0 is the largest"},
    "edges": {"disagrees": "Negative inside a cluster, or positive between two"},
    "clusters": {
        "cluster": "The cluster's number; 0 is the largest",
        "size": "Its vertices",
        "positive_inside": "Positive edges with both ends in it",
        "negative_inside": "Negative edges with both ends in it",
        "positive_outside": "Positive edges from it to another cluster",
        "negative_outside": "Negative edges from it to another cluster",
    },
    "cluster_cycles": {
        "nodes": "The vertices of a cycle with exactly one negative edge, in order",
        "parts": "The part of each of them",
        "amount": "The cycle's share of the lower bound; on no edge do they exceed its cost",
    },
}
