"""Options of `harary balance`."""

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
