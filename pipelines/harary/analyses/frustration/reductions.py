"""Smaller problems that stand for a larger one, each with the way back to its states."""

from typing import NamedTuple

import numpy as np

from harary_kernels.frustration.reductions import dominant_edges
from harary_kernels.frustration.reductions.blocks import label_blocks
from harary_kernels.graph.connectivity import label_components
from harary_kernels.graph.pairs import first_rows
from harary_kernels.runtime.arrays import gather, mask_of, scatter, select, sequence
from harary_kernels.runtime.device import Array
from harary_kernels.runtime.histograms import count_each, sum_each

from ...algorithms.packing.problem import Problem, renumber

# Simplifying stops once a pass would contract less than this share of the vertices.
WORTHWHILE_SHARE = 0.01


class Blocks(NamedTuple):
    """The unbalanced blocks of `whole`, as the components of `problem`. A cut vertex has a copy in each.

    Every negative cycle lies within one of them, and the frustration index is the sum of theirs.
    """

    whole: Problem
    problem: Problem
    vertices: Array  # the vertex of `whole` for each vertex of `problem`
    edges: Array  # likewise
    forest: Array  # the edges of a spanning forest of `whole`

    @classmethod
    def of(cls, whole: Problem) -> "Blocks":
        xp, (block, home, forest) = whole.device.xp, label_blocks(whole.vertices, whole.source, whole.target)
        frustrated = select(whole.frustrated(whole.sides(forest, whole.negative).opposed))
        kept = select(gather(mask_of(frustrated.take(block), whole.vertices), block))
        ends = xp.concatenate([kept.take(whole.source), kept.take(whole.target)])
        block = xp.concatenate([kept.take(block)] * 2)
        # The one vertex of a block that is at home in another gets a copy, numbered after the block.
        copies = xp.where(gather(home, ends) == block, ends, block + whole.vertices)
        original = xp.empty(2 * whole.vertices, np.int32)
        original[copies] = ends
        used, ends = renumber(copies, len(original))
        problem = Problem(len(used), ends[: kept.count], ends[kept.count :], kept.take(whole.coupling))
        return cls(whole, problem, gather(original, used), kept.indices(), forest)

    def expand(self, camp: Array) -> Array:
        """The state of `whole` that frustrates the same edges as `camp`, and no others."""
        frustrated = scatter(self.problem.frustrated(camp), self.edges, self.whole.edges)
        return self.whole.sides(self.forest, self.whole.negative ^ frustrated).opposed


class Contraction(NamedTuple):
    """A problem of which each vertex stands for a rigid group of vertices of a larger one."""

    problem: Problem
    group: Array  # for each vertex of the larger problem, its vertex here
    opposed: Array  # and whether its camp is the opposite of its group's

    def expand(self, camp: Array) -> Array:
        return gather(camp, self.group) ^ self.opposed

    def project(self, camp: Array) -> Array:
        """The state in which each group follows most of its members."""
        votes = count_each(select(camp ^ self.opposed).take(self.group), self.problem.vertices)
        return 2 * votes > count_each(self.group, self.problem.vertices)

    def followed_by(self, inner: "Contraction") -> "Contraction":
        return Contraction(inner.problem, gather(inner.group, self.group), self.expand(inner.opposed))


def simplify(problem: Problem) -> Contraction:
    """Contract dominant edges again and again, which removes pendant trees, chains and more."""
    result = Contraction(problem, sequence(problem.device, problem.vertices), problem.one_camp())
    while True:
        last = result.problem
        dominant = select(dominant_edges(last.csr, last.coupling))
        if dominant.count <= WORTHWHILE_SHARE * last.vertices:
            return result
        result = result.followed_by(_contract(last, *last.sides(dominant.indices(), last.negative)))


def freeze(problem: Problem, camp: Array, edges: Array) -> Contraction:
    """What is left, simplified, if the edges in the mask stay as satisfied or frustrated as in `camp`."""
    ends = map(select(edges).take, (problem.source, problem.target))
    frozen = _contract(problem, label_components(problem.vertices, *ends), camp)
    return frozen.followed_by(simplify(frozen.problem))


def _contract(problem: Problem, label: Array, opposed: Array) -> Contraction:
    """Join the vertices that have the same vertex as their `label`, and merge edges that become parallel."""
    labels, group = renumber(label, problem.vertices)
    between = select(gather(group, problem.source) != gather(group, problem.target))
    source, target, coupling = map(between.take, (problem.source, problem.target, problem.coupling))
    coupling = problem.device.xp.where(gather(opposed, source) ^ gather(opposed, target), -coupling, coupling)
    source, target = gather(group, source), gather(group, target)
    coupling = sum_each(first_rows(len(labels), source, target), coupling, len(source))
    merged = map(select(coupling != 0).take, (source, target, coupling))
    return Contraction(Problem(len(labels), *merged), group, opposed)
