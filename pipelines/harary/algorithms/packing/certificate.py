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
    """Cycles with amounts that prove a lower bound, on the host."""

    starts: np.ndarray  # as in `Cycles`
    vertices: np.ndarray  # at each step
    amounts: np.ndarray
    signs: np.ndarray | None  # of the edge from each step to the next, where a pair may have both

    @classmethod
    def of(
        cls,
        problem: Problem,
        cycles: Cycles,
        unit: float,
        weight: Array,
        vertices: Array,
        signed: bool = False,
    ) -> "Certificate":
        """The edges of `problem` cost `weight / unit`, and its vertices stand for the graph's `vertices`."""
        cycles = _without_rounding(cycles._replace(amounts=cycles.amounts * unit), weight)
        following = _following_edges(cycles)
        steps = gather(vertices, _shared_ends(problem, cycles.edges, following))
        signs = np.sign(to_host(gather(problem.coupling, following))).astype(np.int8) if signed else None
        return cls(to_host(cycles.starts), to_host(steps), to_host(cycles.amounts), signs)

    def table(self, graph: SignedGraph) -> dict[str, pa.Array]:
        """Return the columns of `cycles.parquet`."""
        steps = {"nodes": graph.ids_of(self.vertices)}
        if graph.part is not None:
            steps["parts"] = arrow(graph.part[self.vertices])
        if self.signs is not None:
            steps["signs"] = arrow(self.signs)
        lists = {
            name: pa.LargeListArray.from_arrays(arrow(self.starts), each) for name, each in steps.items()
        }
        return lists | {"amount": arrow(self.amounts)}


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


def _following_edges(cycles: Cycles) -> Array:
    """Return, for each step of each cycle, the edge of the next step."""
    following = cycles.device.xp.concatenate([cycles.edges[1:], cycles.edges[:1]])
    following[cycles.starts[1:] - 1] = cycles.first_edges
    return following


def _shared_ends(problem: Problem, edges: Array, others: Array) -> Array:
    """Return the vertex that each of `edges` shares with the other: its source, if they share both."""
    source = gather(problem.source, edges)
    is_shared = (source == gather(problem.source, others)) | (source == gather(problem.target, others))
    return problem.device.xp.where(is_shared, source, gather(problem.target, edges))
