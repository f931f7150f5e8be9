"""The options and columns of `frustration`."""

from pydantic import Field

from ...core.options.base import Components, Seed
from ...core.options.nulls import NullOptions, has_samples


class FrustrationOptions(NullOptions):
    format_1_keys = "time_limit weighted seed components"

    time_limit: float = Field(60.0, gt=0, description="Seconds after which to return the interval so far.")
    weighted: bool = Field(
        False, description="Minimise the weight of the frustrated edges, not their number."
    )
    seed: Seed = 0
    components: Components = "all"


options = FrustrationOptions
distributed = has_samples
columns = {
    "nodes": {"camp": "0 or 1; 0 is the larger camp of its component"},
    "edges": {"frustrated": "Negative inside a camp, or positive between the two"},
    "cycles": {
        "nodes": "The vertices of a negative cycle, in order",
        "parts": "The part of each of them",
        "amount": "The cycle's share of the lower bound; on no edge do they exceed its cost",
    },
    "frustration_null": {
        "sample": "The sample's number",
        "upper": "The least frustration that its anneals found: an upper bound",
    },
}
