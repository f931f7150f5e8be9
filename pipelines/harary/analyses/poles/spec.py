"""The options and columns of `poles`."""

from pydantic import Field

from ...core.options.base import Options, Seed


class PoleOptions(Options):
    min_share: float = Field(
        0.1, ge=0, le=0.5, description="The least share of the members in the smaller pole."
    )
    time_limit: float = Field(60.0, gt=0, description="Seconds after which to keep the best poles so far.")
    seed: Seed = 0


options = PoleOptions
group_column = "pole"
columns = {"nodes": {"pole": "0 for the larger pole, 1 for the other; null for a neutral vertex"}}
