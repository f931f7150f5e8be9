"""The packing as the user gets it: in their ids, and with amounts that add up without rounding."""

import math

import numpy as np
import pyarrow as pa

from harary_kernels.frustration.packing import Cycles

from ...core.arrays import arrow
from ...core.graph import SignedGraph
from .problem import Problem

EXACT_BITS = 52


def without_rounding(cycles: Cycles, capacity: np.ndarray) -> Cycles:
    """`cycles` with amounts that fit `capacity` in exact arithmetic, and in any order of float summation.

    The amounts become multiples of a power of two so large that every sum of them is a float.
    """
    quantum = math.ldexp(1.0, max(math.frexp(cycles.amounts.sum())[1] - EXACT_BITS, -1074))
    room = np.floor(np.minimum(capacity, math.ldexp(quantum, EXACT_BITS)) / quantum)
    quanta = cycles._replace(amounts=np.floor(cycles.amounts / quantum))
    while (quanta.loads(len(room)) > room).any():
        quanta = quanta._replace(amounts=np.floor(quanta.shrunk(room).amounts))
    return quanta._replace(amounts=quanta.amounts * quantum).where(quanta.amounts > 0)


def cycle_vertices(problem: Problem, cycles: Cycles) -> np.ndarray:
    """For each step of each cycle, the vertex that its edge shares with the next."""
    following = np.roll(cycles.edges, -1)
    following[cycles.starts[1:] - 1] = cycles.first_edges
    source, target = problem.source[cycles.edges], problem.target[cycles.edges]
    return np.where(
        (source == problem.source[following]) | (source == problem.target[following]), source, target
    )


def cycle_table(graph: SignedGraph, cycles: Cycles, vertices: np.ndarray) -> dict[str, pa.Array]:
    """`cycles.parquet`, given the graph's vertex for each step."""

    def lists(values: pa.Array) -> pa.Array:
        return pa.LargeListArray.from_arrays(arrow(cycles.starts), values)

    parts = {} if graph.part is None else {"parts": lists(arrow(graph.part[vertices]))}
    return {"nodes": lists(graph.ids_of(vertices)), **parts, "amount": arrow(cycles.amounts)}
