"""Degrees and connected components of a plain edge list. The components come from union-find."""

from ...runtime.arrays import gather, positions_in, select, sorted_order, within
from ...runtime.device import Array, device_of


def label_components(vertices: int, source: Array, target: Array) -> Array:
    """For each vertex, as int32, the smallest vertex that the int32 edges `source`-`target` connect it to."""
    return device_of(source).twin(__name__).label_components(int(vertices), source, target)


def rank_components(vertices: int, source: Array, target: Array) -> Array:
    """Each vertex's component as int32: 0 has the most vertices, and a tie goes to the earlier edge."""
    label = label_components(vertices, source, target)
    size, keys = device_of(source).twin(__name__).measure_components(label, source)
    roots = select(within(size, 1, vertices))
    return gather(positions_in(sorted_order(roots.take(keys)), roots.count), roots.ranks(label))


def count_degrees(vertices: int, source: Array, target: Array) -> Array:
    """The edges at each vertex, as int32."""
    return device_of(source).twin(__name__).count_degrees(int(vertices), source, target)
