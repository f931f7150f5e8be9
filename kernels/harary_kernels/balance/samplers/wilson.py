"""Uniform spanning trees: the arrows that a walk may follow, and the Numba twin of `wilson.cu`.

A spanning tree is a spanning tree of each block, chosen independently. So a vertex needs only its arrows
within the block that leads to the root: a walk never strays into a pendant tree, and never crosses a bridge
backwards.
"""

from typing import NamedTuple

import numpy as np

from ...frustration.reductions.blocks.cpu import search_blocks
from ...graph.union import DisjointUnion
from ...runtime.device import CPU, Array
from ...runtime.hashing import below, draw
from ...runtime.histograms import count_each
from ...runtime.jit import serial
from .batch import ROOT, UNREACHED, TreeBatch
from .limits import MAX_WALK_STEPS, OutOfReach
from .searches import survey


class Arrows(NamedTuple):
    """For each vertex, the arcs that could lead to its parent, in the form of a `Csr`."""

    offsets: Array
    heads: Array
    edges: Array
    number_in_component: Array  # int32 per vertex


def plan_arrows(graph: DisjointUnion, roots: Array) -> tuple[Arrows, float]:
    """The arrows toward `roots`, and the least mean steps for a tree. May raise `OutOfReach`."""
    device, host = graph.device, graph.to(CPU)
    _, level, parent_edge = survey(host.csr, CPU.put(roots))
    edge_block = search_blocks(host.csr, host.source, host.target).of_edge
    block = np.where(parent_edge == ROOT, ROOT, edge_block[parent_edge])

    xp, tails = device.xp, graph.tails()
    kept = xp.flatnonzero(device.put(edge_block)[graph.edges] == device.put(block)[tails])
    offsets = xp.searchsorted(kept, graph.offsets)
    arrows = Arrows(offsets, graph.heads[kept], graph.edges[kept], graph.numbers_in_components())

    levels = device.put(level)
    climbing = count_each(tails[levels[graph.heads] < levels[tails]], graph.vertices)
    steps = _least_steps(host.component, block, level, np.diff(CPU.put(arrows.offsets)), CPU.put(climbing))
    if steps.max() > MAX_WALK_STEPS:
        raise OutOfReach(
            f"the graph is so long and narrow that the walks for one uniform tree would take at least "
            f"{steps.max():,.0f} steps on average, and the limit is {MAX_WALK_STEPS:,}"
        )
    return arrows, float(steps.sum())


def _least_steps(
    component: np.ndarray, block: np.ndarray, level: np.ndarray, arrows: np.ndarray, climbing: np.ndarray
) -> np.ndarray:
    """For each component, a lower bound on the mean steps for one tree.

    A vertex is left, on average, its number of `arrows` times its resistance to the root of its block. The
    edges that climb from one level to the next form a cut, and resistances of disjoint cuts add up
    (Nash-Williams).
    """
    inner = np.flatnonzero(block != ROOT)
    cuts, cut = np.unique(block[inner].astype(np.int64) << 32 | level[inner], return_inverse=True)
    resistance = np.r_[0, np.cumsum(1 / np.bincount(cut, climbing[inner]))]
    first_of_block = np.searchsorted(cuts, cuts >> 32 << 32)
    leavings = arrows[inner] * (resistance[1:] - resistance[first_of_block])[cut]
    return np.bincount(component[inner], leavings)


def uniform_parents(graph: DisjointUnion, arrows: Arrows, batch: TreeBatch) -> np.ndarray:
    return _walk(arrows, batch.keys, batch.roots)


@serial
def _walk(arrows: Arrows, keys: np.ndarray, roots: np.ndarray) -> np.ndarray:
    """Walk from each vertex to the tree. Leaving a vertex again pops its arrow, which erases the loop."""
    vertices = len(arrows.number_in_component)
    parents = np.full((len(keys), vertices), UNREACHED, np.int32)
    draws, arrow = np.empty(vertices, np.int64), np.empty(vertices, np.int64)
    for tree in range(len(keys)):
        parent_edge = parents[tree]
        for vertex in range(vertices):
            draws[vertex] = np.int64(arrows.number_in_component[vertex]) << 32
        for root in roots[tree]:
            parent_edge[root] = ROOT
        for start in range(vertices):
            vertex = start
            while parent_edge[vertex] == UNREACHED:
                first = arrows.offsets[vertex]
                arrow[vertex] = first + below(
                    draw(keys[tree], draws[vertex]), arrows.offsets[vertex + 1] - first
                )
                draws[vertex] += 1
                vertex = arrows.heads[arrow[vertex]]
            vertex = start
            while parent_edge[vertex] == UNREACHED:
                parent_edge[vertex] = arrows.edges[arrow[vertex]]
                vertex = arrows.heads[arrow[vertex]]
    return parents
