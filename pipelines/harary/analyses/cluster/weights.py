"""Weights as integers, so that their sums do not depend on the order of the terms."""

from harary_kernels.clustering import WEIGHT_BITS
from harary_kernels.runtime.device import Array, device_of
from harary_kernels.runtime.sums import exact_sum

from .spec import ClusteringOptions


def costs(weight: Array, options: ClusteringOptions) -> Array:
    """`weight`, with the negative ones times `alpha` and the others times the rest."""
    return weight * device_of(weight).xp.where(weight < 0, options.alpha, 1 - options.alpha)


def fixed_point(weight: Array) -> Array:
    """`weight` times the power of two that brings its total magnitude close to 2^WEIGHT_BITS, as int64.

    It rounds away from zero, so that even the lightest edge keeps its sign.
    """
    xp, total = device_of(weight).xp, exact_sum(weight)
    bits = total.numerator.bit_length() - total.denominator.bit_length() + 1
    magnitude = xp.maximum(xp.ceil(xp.ldexp(xp.abs(weight), xp.int32(WEIGHT_BITS - 1 - bits))), 1)
    return (xp.sign(weight) * magnitude).astype(xp.int64)
