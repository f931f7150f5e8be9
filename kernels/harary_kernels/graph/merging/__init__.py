"""The sum or the mean of each pair's weights: the exact value, rounded once, so no order can change a bit.

A float64 is an integer times 2^-1074. A pair adds these integers in limbs of 32 bits, each kept in 64 so
that no carry is needed before the end (Kulisch's long accumulator). It has limbs only for the span of its
weights, which is usually three or four.

A decimal such as 0.1 was rounded when it was read, so 0.1, 0.2 and -0.3 do not add up to zero. Weights of
both signs therefore also cancel if their mean is within that rounding: at most 2^-52 times the largest that
is no whole number, plus as much of the threshold. A sum of two rows is taken as it is.
"""

from typing import Any, NamedTuple

from ...runtime.arrays import gather, select, sequence
from ...runtime.device import Array, device_of


class Terms(NamedTuple):
    """The weights to add, in any order."""

    size: int
    pair: Array  # int32: an index among the pairs that are merged
    weight: Array  # finite float64


def merge_weights(edges: Any, edge: Array, weight: Array, averages: bool, threshold: float) -> Array:
    """Merge the `weight` of each repeated row into that of its `edge`, and flag the edges that do not cancel.

    `edges` has the arrays `weight` and `sign`, which change in place, and `rows` and `conflict`. Raises
    `OverflowError` if a sum is beyond float64.
    """
    device = device_of(edge)
    twin = device.twin(__name__)
    changes = twin.flag_changes(edges.weight, edge, weight, averages)
    pairs, repeats = select(changes), select(gather(changes, edge))
    kept = device.xp.ones(len(changes), bool)
    if not pairs.count:
        return kept
    terms = Terms(
        pairs.count + repeats.count,
        device.xp.concatenate([sequence(device, pairs.count), pairs.ranks(repeats.take(edge))]),
        device.xp.concatenate([pairs.take(edges.weight), repeats.take(weight)]),
    )
    if twin.merge_terms(terms, pairs.indices(), edges, averages, abs(threshold), kept):
        raise OverflowError
    return kept
