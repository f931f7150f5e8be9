"""The census of signed, directed triads, in the 138 classes and the names of signnet (Schoch, JOSS 8, 2023).

Only triangles are listed. Triads with two dyads follow from the pairs of dyads at each vertex, less the
closed ones; those with one from the count of dyads, and the empty ones from the count of vertices (Moody,
Social Networks 20, 1998).
"""

import math
from collections import Counter
from functools import cache
from itertools import combinations_with_replacement, permutations, product
from typing import Any

import numpy as np
import pyarrow as pa

from harary_kernels.graph.connectivity import count_degrees
from harary_kernels.runtime.arrays import gather
from harary_kernels.runtime.device import Array, to_host
from harary_kernels.runtime.histograms import count_each
from harary_kernels.triangles import DYADS, count_by_dyads, orient

from ...algorithms.arcs import ties_of
from ...core.arrays import arrow, text_array
from ...core.graph import SignedGraph

TIES = ((0, 1), (1, 0), (0, 2), (2, 0), (1, 2), (2, 1))  # in the order of a name's letters
LETTERS = "0PN"
# Holland and Leinhardt's types, each with the places at which its names have ties.
SHAPES = {
    "003": "......",
    "012": "....x.",
    "102": "....xx",
    "021D": "x.x...",
    "021U": ".x.x..",
    "021C": ".xx...",
    "111D": "x...xx",
    "111U": ".x..xx",
    "030T": ".x.xx.",
    "030C": "x..xx.",
    "201": "..xxxx",
    "120D": "x.x.xx",
    "120U": ".x.xxx",
    "120C": ".xx.xx",
    "210": "xxx.xx",
    "300": "xxxxxx",
}
# Of a class's spellings, its name is the least with the letters in this order, apart from four.
_PRECEDENCE = (0, 2, 1, 4, 3, 5)
_IRREGULAR = {"P0N0NP", "PPNPNP", "PNNPPN", "PNNPPP"}
_REVERSED = [state % 3 * 3 + state // 3 for state in range(DYADS)]


@cache
def class_of(letters: str) -> str:
    """The name of the triad whose six ties are these `LETTERS`."""
    turns = {
        "".join(letters[TIES.index((order[a], order[b]))] for a, b in TIES)
        for order in permutations(range(3))
    }
    fitting = {
        turn: kind
        for turn in turns
        for kind, shape in SHAPES.items()
        if [each != "0" for each in turn] == [each == "x" for each in shape]
    }
    chosen = min(fitting.keys() & _IRREGULAR or fitting, key=lambda turn: [turn[at] for at in _PRECEDENCE])
    return f"{fitting[chosen]}-{chosen}"


def triad_table(graph: SignedGraph) -> dict[str, Any]:
    """The counts are 64-bit integers, or decimals if that of the empty triads is too large."""
    counts = _census(graph)
    every = {class_of("".join(letters)) for letters in product(LETTERS, repeat=len(TIES))}
    names = sorted(every, key=lambda name: (list(SHAPES).index(name[:-7]), name))
    values = [counts[name] for name in names]
    column = arrow(np.array(values, np.int64)) if max(values) < 2**63 else pa.array(values, pa.decimal128(38))
    return {"type": text_array(names).cast(pa.string()), "count": column}


def _named(*dyads: int) -> str:
    """The class with these states of u-v, u-w and v-w."""
    return class_of("".join(LETTERS[state % 3] + LETTERS[state // 3] for state in dyads))


def _census(graph: SignedGraph) -> Counter[str]:
    arcs, xp, vertices = ties_of(graph), graph.device.xp, graph.node_count
    states = xp.zeros(len(arcs.low), np.int32)
    xp.add.at(
        states,
        arcs.dyad,
        ((1 + (arcs.sign < 0)) * xp.where(arcs.source < arcs.target, 1, 3)).astype(np.int32),
    )
    backward = gather(graph.device.put(np.array(_REVERSED), np.int32), states)
    oriented = orient(
        count_degrees(vertices, arcs.low, arcs.high), arcs.low, arcs.high, states.astype(np.int8)
    )
    is_forward = oriented.tails < oriented.heads >> 1
    of_arcs = xp.where(is_forward, gather(states, oriented.edges), gather(backward, oriented.edges))
    closed, counts = count_by_dyads(oriented, of_arcs.astype(np.uint8)), Counter[str]()
    for vw, uw, uv in np.argwhere(closed).tolist():
        counts[_named(uv, uw, vw)] += (count := int(closed[vw, uw, uv]))
        for pair in ((uv, uw), (_REVERSED[uv], vw), (_REVERSED[uw], _REVERSED[vw])):
            counts[_named(*pair, 0)] -= count

    at_vertices = [
        _at_vertices(vertices, arcs.low[states == state], arcs.high[backward == state])
        for state in range(DYADS)
    ]
    for a, b in combinations_with_replacement(range(1, DYADS), 2):
        others = at_vertices[b] - (a == b)
        counts[_named(a, b, 0)] += int((at_vertices[a] * others).sum()) // (1 + (a == b))

    single = Counter[str]()
    for state, count in enumerate(to_host(count_each(states, DYADS)).tolist()):
        single[_named(state, 0, 0)] += count * (vertices - 2)
    for name, count in counts.items():
        for dyad in (name[-6:-4], name[-4:-2], name[-2:]):
            single[class_of(f"{dyad}0000")] -= count * (dyad != "00")
    counts.update(single)
    counts[_named(0, 0, 0)] = math.comb(vertices, 3) - counts.total()
    return counts


def _at_vertices(vertices: int, *ends: Array) -> Array:
    return sum(count_each(each, vertices) for each in ends)
