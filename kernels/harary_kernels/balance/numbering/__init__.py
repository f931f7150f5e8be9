"""graphB+'s numbering of the vertices. Its hash takes these numbers, so its trees depend on them.

graphB+ sorts the edges by (lower id, higher id) and numbers vertices as they first appear. A vertex first
appears in the edge to its smallest neighbour, so sorting the vertices by that edge gives the same order.
"""

from ...runtime.device import Array, device_of


def graphbplus_keys(vertices: int, source: Array, target: Array) -> Array:
    """An int64 for each vertex, which is numbered by id. They sort any whole components as graphB+ would."""
    return device_of(source).twin(__name__).graphbplus_keys(int(vertices), source, target)
