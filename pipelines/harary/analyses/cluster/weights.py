"""What a disagreement costs when the two kinds do not count alike."""

from harary_kernels.runtime.device import Array, device_of

from .spec import ClusteringOptions


def costs(weight: Array, options: ClusteringOptions) -> Array:
    """`weight`, with the negative ones times `alpha` and the others times the rest."""
    return weight * device_of(weight).xp.where(weight < 0, options.alpha, 1 - options.alpha)
