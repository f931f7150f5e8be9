"""Numbers all spanning trees with a decision diagram. Also the Numba twin of `exhaustive.cu`, which reads it.

A spanning tree is what remains once an edge has been cut for each independent cycle. Edges that lie on the
same cycles form a *chain*, of which at most one edge can be cut, so long paths and bridges cost nothing. A
node of the diagram either cuts some edge of a chain or keeps it whole, and knows how many trees do the first.
What is still to decide depends only on the cycles that are left, so nodes with the same cycles are one node
(Sekine, Imai and Tani, ISAAC 1995). A cycle is an integer with a bit for each chain, and a reduced echelon
basis names a set of cycles.
"""

from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ...graph.csr import build_csr
from ...graph.union import DisjointUnion
from ...runtime.device import CPU, Array
from ...runtime.jit import serial
from .batch import ROOT, TreeBatch
from .counting import describe_count
from .hanging import hang, tie
from .limits import MAX_EXHAUSTIVE_TREES, OutOfReach
from .searches import Survey, survey

LEAF = -1

# The cycles through an edge are the bits of one word. With so many cycles, a graph has billions of trees.
_MAX_CYCLES = 64

Basis = tuple[int, ...]


class Diagram(NamedTuple):
    """The diagrams of all components. Components of one shape share their nodes."""

    top: Array  # for each component, its first node
    first_edge: Array  # int64 for each component: where its part of `cycle_edges` starts
    cycle_edges: Array  # the edges that are no bridges, by component and chain
    chain_start: Array  # this and the rest for each node. It counts from the component's `first_edge`
    chain_length: Array
    cutting_trees: Array
    if_cut: Array
    if_kept: Array


def plan_diagram(graph: DisjointUnion) -> tuple[Diagram, np.ndarray]:
    """The diagram, on the graph's device, and each component's number of trees. May raise `OutOfReach`."""
    host = graph.to(CPU)
    cycles = np.diff(host.offsets[host.starts]) // 2 - host.sizes + 1
    if cycles.max() > _MAX_CYCLES:
        raise _too_many(host, int(cycles.argmax()))
    through = _cycles_through_edges(host, survey(host.csr, host.starts[:-1]))
    upward = host.edges[host.tails() < host.heads]
    edges = upward[through[upward] != 0]
    edges = edges[np.lexsort((through[edges], host.component[host.source[edges]]))]
    first_edge = np.searchsorted(host.component[host.source[edges]], np.arange(host.components + 1))

    nodes: list[tuple[int, ...]] = []
    shapes: dict[bytes, tuple[int, int]] = {}
    top, trees = np.full(host.components, LEAF, np.int32), np.ones(host.components, np.int64)
    for component in np.flatnonzero(cycles):
        shape = through[edges[first_edge[component] : first_edge[component + 1]]]
        if shape.tobytes() not in shapes:
            shapes[shape.tobytes()] = _Builder(shape, nodes).build()
        top[component], trees[component] = shapes[shape.tobytes()]
        if trees[component] > MAX_EXHAUSTIVE_TREES:
            raise _too_many(host, int(component))
    columns = np.array(nodes, np.int32).reshape(-1, 5).T
    return Diagram(*map(graph.device.put, (top, first_edge, edges, *columns))), trees


class _Builder:
    """Adds to `nodes` the diagram of one component, given the sorted cycles through its edges."""

    def __init__(self, through: np.ndarray, nodes: list[tuple[int, ...]]) -> None:
        self._chains, self._lengths = (each.tolist() for each in np.unique(through, return_counts=True))
        self._starts = [0, *accumulate(self._lengths)]
        self._nodes = nodes
        self._known: dict[Basis, tuple[int, int]] = {(): (LEAF, 1)}

    def build(self) -> tuple[int, int]:
        """The first node and the number of trees. It gives up once the number passes the limit."""
        basis: Basis = ()
        for cycle in range(self._chains[-1].bit_length()):
            basis = _extended(
                basis, sum((cycles >> cycle & 1) << at for at, cycles in enumerate(self._chains))
            )
        return self._node(basis)

    def _node(self, basis: Basis) -> tuple[int, int]:
        if basis not in self._known:
            # Only the last cycle of a basis holds the highest chain. Cutting the chain opens that cycle, and
            # keeping it shortens the cycle.
            chain = basis[-1].bit_length() - 1
            if_cut, trees = self._node(basis[:-1])
            cutting, shortened = trees * self._lengths[chain], basis[-1] ^ 1 << chain
            if_kept, keeping = LEAF, 0
            if shortened and cutting <= MAX_EXHAUSTIVE_TREES:
                if_kept, keeping = self._node(_extended(basis[:-1], shortened))
            self._known[basis] = len(self._nodes), min(cutting + keeping, MAX_EXHAUSTIVE_TREES + 1)
            self._nodes.append((self._starts[chain], self._lengths[chain], cutting, if_cut, if_kept))
        return self._known[basis]


def _extended(basis: Basis, cycle: int) -> Basis:
    """The sorted basis with one more independent cycle. No cycle holds the highest bit of another."""
    for other in basis:
        cycle = min(cycle, cycle ^ other)
    return tuple(sorted([cycle, *(min(other, other ^ cycle) for other in basis)]))


def _too_many(graph: DisjointUnion, component: int) -> OutOfReach:
    first, inside = graph.starts[component], graph.component[graph.source] == component
    csr = build_csr(graph.sizes[component], graph.source[inside] - first, graph.target[inside] - first)
    return OutOfReach(
        f"a component of {csr.vertices:,} vertices has {describe_count(csr)} spanning trees, and the "
        f"limit is {MAX_EXHAUSTIVE_TREES:,}"
    )


@serial
def _cycles_through_edges(graph: DisjointUnion, tree: Survey) -> np.ndarray:
    """For each edge, a bit for each fundamental cycle of its component that it lies on."""
    through, leaving = np.zeros(len(graph.source), np.uint64), np.zeros(graph.vertices, np.uint64)
    cycles = np.zeros(graph.components, np.uint64)
    for vertex in tree.order[::-1]:
        for arc in range(graph.offsets[vertex], graph.offsets[vertex + 1]):
            edge, head = graph.edges[arc], graph.heads[arc]
            if through[edge] == 0 and edge != tree.parent_edge[vertex] and edge != tree.parent_edge[head]:
                through[edge] = np.uint64(1) << cycles[graph.component[vertex]]
                cycles[graph.component[vertex]] += np.uint64(1)
            leaving[vertex] ^= through[edge]
        if tree.parent_edge[vertex] != ROOT:
            through[tree.parent_edge[vertex]] = leaving[vertex]
    return through


@serial
def exhaustive_parents(graph: DisjointUnion, diagram: Diagram, batch: TreeBatch) -> np.ndarray:
    parents, degree = np.zeros((batch.trees, graph.vertices), np.int32), np.empty(graph.vertices, np.int32)
    for tree in range(batch.trees):
        knot = parents[tree]
        degree.fill(0)
        for edge in range(len(graph.source)):
            tie(degree, knot, edge, graph.source[edge], graph.target[edge], 1)
        for component in range(graph.components):
            number, node = batch.first + tree, diagram.top[component]
            while node != LEAF:
                if number >= diagram.cutting_trees[node]:
                    number, node = number - diagram.cutting_trees[node], diagram.if_kept[node]
                    continue
                number, link = divmod(number, diagram.chain_length[node])
                edge = diagram.cycle_edges[diagram.first_edge[component] + diagram.chain_start[node] + link]
                tie(degree, knot, edge, graph.source[edge], graph.target[edge], -1)
                node = diagram.if_cut[node]
        hang(graph.source, graph.target, batch.roots[tree], degree, knot)
    return parents
