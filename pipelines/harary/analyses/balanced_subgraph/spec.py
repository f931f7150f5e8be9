"""The options and columns of `balanced-subgraph`."""

from pydantic import Field

from ...core.options.base import Options, Seed


class SubgraphOptions(Options):
    time_limit: float = Field(60.0, gt=0, description="Seconds after which to keep the largest set so far.")
    seed: Seed = 0


options = SubgraphOptions
columns = {"nodes": {"balanced_camp": "0 for the subgraph's larger camp, 1 for the other; null outside it"}}
