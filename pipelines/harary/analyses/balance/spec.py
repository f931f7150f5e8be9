"""The options and columns of `balance`."""

from typing import Literal, Self

from pydantic import Field, model_validator

from ...core.options.base import Components, Options, Seed

MAX_TREES = 1_000_000_000

RANDOM_SAMPLERS = ("random-bfs", "mst", "uniform", "dfs")


class BalanceOptions(Options):
    trees: int = Field(1000, ge=1, le=MAX_TREES, description="Spanning trees to draw.")
    sampler: Literal["bfs", "random-bfs", "mst", "uniform", "dfs", "exhaustive"] = Field(
        "bfs", description="How trees are drawn. bfs gives graphB+'s own, and exhaustive takes every tree."
    )
    majority: Literal["largest-component", "larger-side"] = Field(
        "largest-component", description="The majority: graphB+'s rule, or the side with more vertices."
    )
    components: Components = "largest"
    seed: Seed = 0
    precision: float | None = Field(
        None,
        gt=0,
        lt=1,
        description="Draw more trees until the standard error of every status is below this.",
    )

    @model_validator(mode="after")
    def _precision_needs_a_random_sample(self) -> Self:
        if self.precision is not None and self.sampler not in RANDOM_SAMPLERS:
            cause = "its roots go down by degree" if self.sampler == "bfs" else "it takes every tree"
            raise ValueError(
                f"precision needs a random sample, and the {self.sampler} sampler is none: {cause}. "
                f"Choose a sampler from: {', '.join(RANDOM_SAMPLERS)}."
            )
        return self


options = BalanceOptions
distributed = slowed_by_depth = True
columns = {
    "nodes": {
        "status": "Share of the balanced states in which the vertex is in the majority",
        "status_error": "Standard error of status",
        "influence": "Mean agreement of the vertex's edges",
    },
    "edges": {
        "tree_share": "Share of the spanning trees that hold the edge",
        "negative_share": "Share of the balanced states in which the edge is negative",
        "flipped_share": "Share of the balanced states that change the edge's sign",
        "agreement": "Share of the balanced states with both ends in the majority",
        "authority": "Mean status of the edge's two ends",
    },
    "trees": {
        "tree": "The tree's number",
        "component": "The component that it spans",
        "root": "The vertex that it grew from",
        "depth": "The most edges on a path from its root",
        "frustration": "Signs that its balanced state flips",
        "majority_size": "Vertices on the majority side of that state",
        "root_part": "0 if the root is a source id, 1 if it is a target id",
    },
}
