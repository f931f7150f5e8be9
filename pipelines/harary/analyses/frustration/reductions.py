"""Smaller problems that stand for a larger one, each with the way back to its states."""

from typing import NamedTuple

import numpy as np

from harary_kernels.frustration.reductions import (
    Forest,
    dominant_edges,
    label_blocks,
    merge_parallel,
    state_along,
)
from harary_kernels.graph.connectivity import label_components
from harary_kernels.graph.csr import build_csr

from .problem import Problem, find_sides, renumber

# Simplifying stops once a pass would contract less than this share of the vertices.
WORTHWHILE_SHARE = 0.01


class Blocks(NamedTuple):
    """The unbalanced blocks of `whole`, as the components of `problem`. A cut vertex has a copy in each.

    Every negative cycle lies within one of them, and the frustration index is the sum of theirs.
    """

    whole: Problem
    problem: Problem
    vertices: np.ndarray  # the vertex of `whole` for each vertex of `problem`
    edges: np.ndarray  # likewise
    forest: Forest  # of `whole`

    @classmethod
    def of(cls, whole: Problem) -> "Blocks":
        block, home, forest = label_blocks(whole.csr, whole.source, whole.target)
        is_unbalanced = np.zeros(whole.vertices, bool)
        is_unbalanced[block[whole.frustrated(state_along(forest, whole.negative))]] = True
        edges = np.flatnonzero(is_unbalanced[block])
        block, ends = block[edges], np.stack([whole.source[edges], whole.target[edges]])
        # The one vertex of a block that is at home in another gets a copy, numbered after the block.
        copies = np.where(home[ends] == block, ends, whole.vertices + block)
        original = np.empty(2 * whole.vertices, np.int32)
        original[copies] = ends
        kept, ends = renumber(copies, len(original))
        problem = Problem(len(kept), ends[0], ends[1], whole.coupling[edges])
        return cls(whole, problem, original[kept], edges, forest)

    def expand(self, camp: np.ndarray) -> np.ndarray:
        """The state of `whole` that frustrates the same edges as `camp`, and no others."""
        apart = self.whole.negative.copy()
        apart[self.edges] ^= self.problem.frustrated(camp)
        return state_along(self.forest, apart)


class Contraction(NamedTuple):
    """A problem of which each vertex stands for a rigid group of vertices of a larger one."""

    problem: Problem
    group: np.ndarray  # for each vertex of the larger problem, its vertex here
    opposed: np.ndarray  # and whether its camp is the opposite of its group's

    def expand(self, camp: np.ndarray) -> np.ndarray:
        return camp[self.group] ^ self.opposed

    def project(self, camp: np.ndarray) -> np.ndarray:
        """The state in which each group follows most of its members."""
        votes = np.bincount(self.group, np.where(camp ^ self.opposed, 1, -1), self.problem.vertices)
        return votes > 0

    def followed_by(self, inner: "Contraction") -> "Contraction":
        return Contraction(inner.problem, inner.group[self.group], inner.opposed[self.group] ^ self.opposed)


def simplify(problem: Problem) -> Contraction:
    """Contract dominant edges again and again, which removes pendant trees, chains and more."""
    result = Contraction(problem, np.arange(problem.vertices), np.zeros(problem.vertices, bool))
    while True:
        last = result.problem
        edges = np.flatnonzero(dominant_edges(last.csr, last.coupling))
        if len(edges) <= WORTHWHILE_SHARE * last.vertices:
            return result
        sides = find_sides(last.vertices, last.source[edges], last.target[edges], last.negative[edges])
        result = result.followed_by(_contract(last, sides.root, sides.opposed))


def freeze(problem: Problem, camp: np.ndarray, edges: np.ndarray) -> Contraction:
    """What is left, simplified, if the edges in the mask stay as satisfied or frustrated as in `camp`."""
    label = label_components(problem.vertices, problem.source[edges], problem.target[edges])
    frozen = _contract(problem, label, camp)
    return frozen.followed_by(simplify(frozen.problem))


def _contract(problem: Problem, label: np.ndarray, opposed: np.ndarray) -> Contraction:
    """Join the vertices that have the same vertex as their `label`, and merge edges that become parallel."""
    labels, group = renumber(label, problem.vertices)
    source, target = group[problem.source], group[problem.target]
    between = np.flatnonzero(source != target)
    turned = opposed[problem.source[between]] ^ opposed[problem.target[between]]
    coupling = np.where(turned, -problem.coupling[between], problem.coupling[between])
    merged = merge_parallel(build_csr(len(labels), source[between], target[between]), coupling)
    return Contraction(Problem(len(labels), *merged), group, opposed)
