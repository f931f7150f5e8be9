"""A quick packing of triangles in a dense graph, in passes that need no search.

The triangles whose three vertices add up to the same number, modulo the number of vertices, share no edge.
So a pass takes one such sum, and fills all of its triangles at once.
"""

import numpy as np

from harary_kernels.frustration.packing import Cycles
from harary_kernels.runtime.arrays import gather, select
from harary_kernels.runtime.device import Array

from .problem import Problem

MAX_CELLS_PER_EDGE = 8  # of the adjacency matrix, so a quarter of all pairs must be edges
PASSES = {"cpu": 4, "gpu": 32}


def pack_triangles(problem: Problem, seeds: Array, usable: Array, residual: Array) -> Cycles:
    """Return triangles of one of the `seeds` and two `usable` edges, and lower `residual` by their amounts.

    The two masks share no edge. A graph that is not dense gets no triangles.
    """
    device, xp, size = problem.device, problem.device.xp, problem.vertices
    if not 0 < size**2 <= MAX_CELLS_PER_EDGE * problem.edges:
        return Cycles.empty(device)
    edges, between = select(usable).indices(), xp.full((size, size), -1, np.int32)
    source, target = gather(problem.source, edges), gather(problem.target, edges)
    between[source, target] = between[target, source] = edges
    waiting, passes, steps, amounts = select(seeds).indices(), PASSES[device.name], [], []
    for number in range(passes):
        waiting = select(gather(residual, waiting) > 0).take(waiting)
        source, target = gather(problem.source, waiting), gather(problem.target, waiting)
        apex = (number * size // passes - source - target) % size
        sides = waiting, between[source, apex], between[target, apex]
        closed = select((sides[1] >= 0) & (sides[2] >= 0))
        triangles = xp.stack([closed.take(side) for side in sides], axis=1)
        amount = residual[triangles].min(axis=1)
        residual[triangles] -= amount[:, None]
        filled = select(amount > 0).indices()
        steps.append(triangles[filled].ravel())
        amounts.append(gather(amount, filled))
    edges = xp.concatenate(steps)
    return Cycles(xp.arange(0, len(edges) + 1, 3, dtype=np.int64), edges, xp.concatenate(amounts))
