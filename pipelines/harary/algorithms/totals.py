"""The weights of some edges, as a summary reports them."""

from harary_kernels.runtime.device import Array
from harary_kernels.runtime.histograms import count_true
from harary_kernels.runtime.sums import exact_sum

from ..core.errors import InputError
from ..core.graph import SignedGraph


def has_weights(weights: Array) -> bool:
    """Return whether `weights` are more than signs: whether any is neither +1 nor -1."""
    return bool(count_true(abs(weights) != 1))


def total_weight(graph: SignedGraph, weights: Array) -> float:
    """The magnitudes of `weights`, which are among those of `graph`, added exactly and rounded once."""
    try:
        return float(exact_sum(weights))
    except OverflowError:
        raise InputError(
            graph.origin.name, "the weights add up to more than 1.8e308; scale them down"
        ) from None
