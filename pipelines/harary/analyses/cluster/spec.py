"""Options of `harary cluster`."""

from pydantic import Field

from ...core.options.base import Components, Options, Seed


class ClusteringOptions(Options):
    time_limit: float = Field(60.0, gt=0, description="Seconds after which to keep the best clusters so far.")
    weighted: bool = Field(
        False, description="Minimise the weight of the disagreeing edges, not their number."
    )
    seed: Seed = 0
    components: Components = "all"
