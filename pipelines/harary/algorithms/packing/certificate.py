"""The packing as the user gets it: in their ids, and with amounts that add up without rounding."""

import math
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from harary_kernels.frustration.packing import Cycles
from harary_kernels.runtime.arrays import gather
from harary_kernels.runtime.device import Array, to_host
from harary_kernels.runtime.histograms import count_true

from ...core.arrays import arrow
from ...core.graph import SignedGraph
from .problem import Problem

EXACT_BITS = 52


class Certificate(NamedTuple):
    """On the host."""

    starts: np.ndarray  # as in `Cycles`
    vertices: np.ndarray  # at each step
    amounts: np.ndarray

    @classmethod
    def of(
        cls, problem: Problem, cycles: Cycles, unit: float, weight: Array, vertices: Array
    ) -> "Certificate":
        """The edges of `problem` cost `weight / unit`, and its vertices stand for the graph's `vertices`."""
        cycles = _without_rounding(cycles._replace(amounts=cycles.amounts * unit), weight)
        steps = gather(vertices, _cycle_vertices(problem, cycles))
        return cls(*map(to_host, (cycles.starts, steps, cycles.amounts)))

    def table(self, graph: SignedGraph) -> dict[str, pa.Array]:
        """`cycles.parquet`."""

        def lists(values: pa.Array) -> pa.Array:
            return pa.LargeListArray.from_arrays(arrow(self.starts), values)

        parts = {} if graph.part is None else {"parts": lists(arrow(graph.part[self.vertices]))}
        return {"nodes": lists(graph.ids_of(self.vertices)), **parts, "amount": arrow(self.amounts)}


def _without_rounding(cycles: Cycles, capacity: Array) -> Cycles:
    """`cycles` with amounts that fit `capacity` in exact arithmetic, and in any order of float summation.

    The amounts become multiples of a power of two so large that every sum of them is a float.
    """
    xp, total = cycles.device.xp, to_host(cycles.amounts).sum()
    quantum = math.ldexp(1.0, max(math.frexp(total)[1] - EXACT_BITS, -1074))
    residual = xp.floor(xp.minimum(capacity, math.ldexp(quantum, EXACT_BITS)) / quantum)
    quanta = cycles._replace(amounts=xp.floor(cycles.amounts / quantum))
    while count_true(quanta.loads(len(residual)) > residual):
        quanta = quanta._replace(amounts=xp.floor(quanta.shrunk(residual).amounts))
    return quanta._replace(amounts=quanta.amounts * quantum).where(quanta.amounts > 0)


def _cycle_vertices(problem: Problem, cycles: Cycles) -> Array:
    """For each step of each cycle, the vertex that its edge shares with the next."""
    xp = cycles.device.xp
    following = xp.concatenate([cycles.edges[1:], cycles.edges[:1]])
    following[cycles.starts[1:] - 1] = cycles.first_edges
    source = gather(problem.source, cycles.edges)
    is_shared = (source == gather(problem.source, following)) | (source == gather(problem.target, following))
    return xp.where(is_shared, source, gather(problem.target, cycles.edges))
