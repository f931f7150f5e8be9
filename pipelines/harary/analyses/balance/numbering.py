"""graphB+'s numbering of the vertices. Its hash takes these numbers, so its trees depend on them."""

from harary_kernels.runtime.device import Array, device_of


def graphbplus_order(vertices: int, source: Array, target: Array) -> Array:
    """The vertices, which are numbered by id, in the order in which graphB+ numbers them, as int32.

    graphB+ sorts the edges by (lower id, higher id) and numbers vertices as they first appear. A vertex first
    appears in the edge to its smallest neighbour, so sorting the vertices by that edge gives the same order.
    """
    xp = device_of(source).xp
    vertex = xp.arange(vertices, dtype=xp.int32)
    nearest = xp.full(vertices, vertices, xp.int32)
    xp.minimum.at(nearest, source, target)
    xp.minimum.at(nearest, target, source)
    low, high = xp.minimum(vertex, nearest).astype(xp.int64), xp.maximum(vertex, nearest).astype(xp.int64)
    return xp.argsort(low << 32 | high << 1 | (vertex > nearest)).astype(xp.int32)


def invert(order: Array) -> Array:
    """The position of each vertex in `order`."""
    xp = device_of(order).xp
    position = xp.empty_like(order)
    position[order] = xp.arange(len(order), dtype=order.dtype)
    return position
