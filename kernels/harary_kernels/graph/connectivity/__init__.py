"""Connected components of a plain edge list, by union-find."""

from ...runtime.device import Array, device_of


def label_components(vertices: int, source: Array, target: Array) -> Array:
    """For each vertex, as int32, the smallest vertex that the int32 edges `source`-`target` connect it to."""
    return device_of(source).twin(__name__).label_components(int(vertices), source, target)
