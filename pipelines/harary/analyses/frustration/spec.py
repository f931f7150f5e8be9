"""Options of `harary frustration`."""

from pydantic import Field

from ...core.options.base import Components, Options, Seed


class FrustrationOptions(Options):
    time_limit: float = Field(60.0, gt=0, description="Seconds after which to return the interval so far.")
    weighted: bool = Field(
        False, description="Minimise the weight of the frustrated edges, not their number."
    )
    seed: Seed = 0
    components: Components = "all"
