"""A second, plain test of isomorphism for the verifiers: refinement by sparse products, and backtracking.

Colours are sums of random numbers. A collision only merges colours, so it can cost time but not an answer.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from harary_kernels.runtime.device import to_host

from ...core.graph import Rows, SignedGraph
from ...core.messages import warn
from ...core.options.comparing import IsomorphicOptions
from ..isomorphism.members import members_of

# The search may refine all graphs this many times, and visit this many vertices and arcs beyond that.
FREE_ROUNDS = 100
FREE_VISITS = 50_000_000
VISITS_PER_ROUND = 2000  # what a round costs, however small the graph


class Plain(NamedTuple):
    """Graphs one after another. Under switching, vertex v is 2v and, flipped, 2v + 1."""

    first: np.ndarray  # graph g has the vertices first[g] to first[g + 1] - 1
    colour: np.ndarray
    arcs: np.ndarray  # distinct rows of tail, head and kind, in ascending order; each link gives two

    @classmethod
    def of(cls, graphs: Sequence[SignedGraph], options: IsomorphicOptions) -> "Plain":
        members = members_of(graphs, options)
        first = np.cumsum(np.concatenate([[0], *(member.sizes for member in members)]))
        colour = np.concatenate([member.colour for member in members])
        rows = Rows(
            *(
                np.concatenate([to_host(each) for each in both])
                for both in zip(*(m.rows for m in members), strict=True)
            )
        )
        starts = np.cumsum([0, *(len(member.colour) for member in members[:-1])])
        shift = np.repeat(starts, [len(member.rows.sign) for member in members])
        tail, head, negative = rows.source + shift, rows.target + shift, (rows.sign < 0) & options.signs
        kind = 1 + np.unique(np.abs(rows.weight) * options.weights, return_inverse=True)[1]
        if options.switching:  # the double cover, in which a negative link crosses over
            twins = 2 * np.arange(len(colour))
            tail = np.r_[2 * tail, 2 * tail + 1, twins, twins + 1]
            head = np.r_[2 * head + negative, 2 * head + 1 - negative, twins + 1, twins]
            first, colour, kind = 2 * first, np.repeat(colour, 2), np.r_[kind, kind, 0 * twins, 0 * twins]
        else:
            kind = 2 * kind + negative
        arcs = np.array([np.r_[tail, head], np.r_[head, tail], np.r_[2 * kind, 2 * kind + options.directed]])
        return cls(first, colour, _distinct(arcs.T))

    def pair(self, a: int, b: int) -> "Plain":
        """Two of the graphs by themselves."""
        colours, arcs, start = [], [], 0
        for low, high in (self.first[a : a + 2], self.first[b : b + 2]):
            own = self.arcs[slice(*np.searchsorted(self.arcs[:, 0], [low, high]))]
            colours.append(self.colour[low:high])
            arcs.append(own + np.array([start - low, start - low, 0]))
            start += high - low
        return Plain(np.array([0, len(colours[0]), start]), np.concatenate(colours), np.concatenate(arcs))

    def maps(self, image: np.ndarray) -> bool:
        """Whether `image`, a vertex of the second graph for each of the first, is an isomorphism."""
        half, in_first = self.first[1], self.arcs[:, 0] < self.first[1]
        if not np.array_equal(np.sort(image), np.arange(half, self.first[2])) or len(image) != half:
            return False
        mapped = np.c_[image[self.arcs[in_first, :2]], self.arcs[in_first, 2]]
        same_colours = np.array_equal(self.colour[image], self.colour[:half])
        return same_colours and np.array_equal(_distinct(mapped), self.arcs[~in_first])


class PlainSearch:
    """Its answers share one budget of work, so that a check ends however hard the graphs are."""

    def __init__(self, graphs: Plain) -> None:
        self._graphs, self._random = graphs, np.random.default_rng(0)
        self._budget = FREE_VISITS + FREE_ROUNDS * (len(graphs.colour) + len(graphs.arcs))

    @property
    def is_spent(self) -> bool:
        return self._budget < 0

    def invariants(self) -> np.ndarray:
        """A number for each graph, the same for isomorphic ones."""
        colour = self._refined(self._matrix(self._graphs), self._graphs.colour)
        return np.diff(np.cumsum(np.r_[np.uint64(0), self._scrambled(colour)])[self._graphs.first])

    def isomorphic(self, a: int, b: int) -> bool | None:
        """None if the budget runs out."""
        pair = self._graphs.pair(a, b)
        matrix, half, branches = self._matrix(pair), pair.first[1], [iter([pair.colour])]
        while branches and not self.is_spent:
            if (colour := next(branches[-1], None)) is None:
                branches.pop()
                continue
            colour = self._refined(matrix, colour)
            ours, theirs = (
                np.argsort(colour[:half], kind="stable"),
                half + np.argsort(colour[half:], kind="stable"),
            )
            if np.array_equal(colour[ours], colour[theirs]):
                if pair.maps(theirs[np.argsort(ours)]):
                    return True
                branches.append(_singling_out(colour, half))
        return None if branches else False

    def _refined(self, matrix: csr_array, colour: np.ndarray) -> np.ndarray:
        count = -1
        while count < colour.max(initial=-1) and not self.is_spent:
            self._budget -= len(colour) + matrix.nnz + VISITS_PER_ROUND
            count, colour = (
                len(np.unique(colour)) - 1,
                self._scrambled(colour) + matrix @ self._scrambled(colour),
            )
            colour = np.unique(colour, return_inverse=True)[1]
        return colour

    def _matrix(self, graphs: Plain) -> csr_array:
        tail, head, kind = graphs.arcs.T
        self._budget -= 10 * VISITS_PER_ROUND
        return csr_array((self._scrambled(kind), (tail, head)), (len(graphs.colour),) * 2)

    def _scrambled(self, values: np.ndarray) -> np.ndarray:
        return self._random.integers(2**64, size=int(values.max(initial=0)) + 1, dtype=np.uint64)[values]


def searched(unconfirmed: int) -> dict[str, Any]:
    """The record of a check by the second search, which left this many pairs of graphs open."""
    if unconfirmed:
        warn(f"The check ran out of its budget. Pairs of graphs that it did not confirm: {unconfirmed:,}.")
    return {"method": "a second search, by plain refinement and backtracking", "unconfirmed": unconfirmed}


def _singling_out(colour: np.ndarray, half: int) -> Iterator[np.ndarray]:
    """One vertex of the smallest shared colour, paired in turn with each that could be its image."""
    sizes = np.bincount(colour[:half])
    if sizes.max(initial=0) > 1:
        cell = np.flatnonzero(colour == np.where(sizes > 1, sizes, half + 1).argmin())
        for image in cell[cell >= half]:
            branch = colour.copy()
            branch[[cell[0], image]] = colour.max() + 1
            yield branch


def _distinct(rows: np.ndarray) -> np.ndarray:
    rows = rows[np.lexsort(rows.T[::-1])]
    return np.asfortranarray(rows[np.diff(rows, axis=0, prepend=-1).any(axis=1)])
