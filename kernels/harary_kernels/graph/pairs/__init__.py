"""Finds the rows of an edge list that name the same unordered pair of vertices."""

from ...runtime.device import Array, device_of


def first_rows(vertices: int, source: Array, target: Array) -> Array:
    """For each int32 row `source`-`target`, as int32, the first row with the same ends in either order."""
    return device_of(source).twin(__name__).first_rows(int(vertices), source, target)
