"""A multicut problem, and the graph with integer weights on which it is solved.

Integer sums do not depend on the order of their terms. Must-link pairs are contracted. A cannot-link pair
becomes an edge that repels one of its ends more than all its other edges attract it, so that setting this end
apart always gains.
"""

import math
from typing import NamedTuple

import numpy as np

from harary_kernels.clustering import WEIGHT_BITS, Level, connected_parts, contract
from harary_kernels.graph.connectivity import label_components
from harary_kernels.graph.csr import Csr, build_csr
from harary_kernels.runtime.arrays import sequence
from harary_kernels.runtime.device import Array, Device, device_of

from ...core.errors import UsageError
from .multilevel import number_groups

Pairs = tuple[Array, Array]
"""The int32 vertices at one end of each pair, and those at the other."""


class ContradictionError(UsageError):
    """A cannot-link pair whose vertices have to be in one cluster."""

    def __str__(self) -> str:
        cause = "is one vertex twice" if self.args[0] == self.args[1] else "is joined by must-link pairs"
        return f"the cannot-link pair {self.args} {cause}"


class Problem(NamedTuple):
    """Edges between the vertices 0 to `vertices - 1`. Repeated pairs add up, and loops count for nothing."""

    vertices: int
    source: Array  # int32
    target: Array
    cost: Array  # finite float64; a positive one attracts
    init: Array | None = None  # int32 per vertex: a label below `vertices`
    must_link: Pairs | None = None
    cannot_link: Pairs | None = None
    csr: Csr | None = None  # of these edges, if it is at hand

    @property
    def device(self) -> Device:
        return device_of(self.source)

    def to(self, device: Device) -> "Problem":
        """Return the problem with all its arrays on `device`."""
        source, target, cost, init = (None if each is None else device.put(each) for each in self[1:5])
        must, cannot = (each and (device.put(each[0]), device.put(each[1])) for each in self[5:7])
        csr = self.csr if device == self.device else None
        return Problem(self.vertices, source, target, cost, init, must, cannot, csr)

    def is_cut(self, labels: Array) -> Array:
        return labels[self.source] != labels[self.target]


class Encoding:
    """`level` is the problem's graph, with its constraints built in and its costs times 2^`exponent`."""

    def __init__(self, problem: Problem) -> None:
        self._problem, xp = problem, problem.device.xp
        self._group: Array | None = None  # each vertex's vertex in `level`, if they differ
        self._leaders: Array | None = None
        self._apart: Pairs | None = None  # cannot-link pairs of `level`, the end to set apart first
        self.exponent = exponent_for(problem.cost)
        if problem.must_link is not None:
            self._group, self._leaders = number_groups(label_components(problem.vertices, *problem.must_link))
        self.level = self._level(problem.source, problem.target, self._weights(), problem.csr)
        if problem.cannot_link is None:
            return
        first, second = (each if self._group is None else self._group[each] for each in problem.cannot_link)
        if (first == second).any():
            index = int((first == second).argmax())
            raise ContradictionError(*(int(each[index]) for each in problem.cannot_link))
        while True:  # until the penalties, too, fit the range of the weights
            pull = xp.ones(self.level.vertices, np.uint64)
            xp.add.at(pull, self.level.tails, xp.maximum(self.level.weights, 0).astype(np.uint64))
            penalty = xp.minimum(pull[first], pull[second]).astype(np.int64)
            if (excess := -exponent_for(penalty.astype(np.float64))) <= 0:
                break
            self.exponent -= excess
            self.level = self._level(problem.source, problem.target, self._weights(), problem.csr)
        looser = xp.where(pull[first] <= pull[second], first, second)
        self._apart = looser, looser ^ first ^ second
        source, target = map(xp.concatenate, zip(problem[1:3], problem.cannot_link, strict=True))
        self.level = self._level(source, target, xp.concatenate([self._weights(), -penalty]), None)

    def encoded(self, labels: Array) -> Array:
        """Return `labels` for the vertices of `level`. Must-link pairs take that of their first vertex."""
        if self._leaders is not None:
            labels = self._problem.device.xp.unique(labels[self._leaders], return_inverse=True)[1]
        return self.separated(connected_parts(self.level, labels.astype(np.int32)))

    def separated(self, labels: Array) -> Array:
        """Return `labels` of `level`, with one end set apart of each cannot-link pair that they join."""
        if self._apart is None:
            return labels
        looser, other = self._apart
        leaving, labels = looser[labels[looser] == labels[other]], labels.copy()
        labels[leaving] = leaving + self.level.vertices
        return connected_parts(self.level, labels)

    def decoded(self, labels: Array) -> Array:
        """Return, for each of the problem's vertices, the smallest of its cluster in `labels` of `level`."""
        return labels if self._leaders is None else self._leaders[labels[self._group]].astype(np.int32)

    def in_costs(self, difference: int) -> float:
        """Return the most that two clusterings' energies differ, given their `difference` in `level`."""
        scaled = self._problem.device.xp.ldexp(self._problem.cost, np.int32(self.exponent))
        with np.errstate(over="ignore"):
            return float(np.ldexp(difference + float(abs(self._weights() - scaled).sum()), -self.exponent))

    def _weights(self) -> Array:
        return fixed_point(self._problem.cost, self.exponent)

    def _level(self, source: Array, target: Array, weight: Array, csr: Csr | None) -> Level:
        vertices = self._problem.vertices
        level = Level.of(csr or build_csr(vertices, source, target), source, target, weight)
        if self._leaders is not None:
            return contract(level, self._group, len(self._leaders))
        tails, heads = level.tails, level.heads
        if ((heads[1:] == heads[:-1]) & (tails[1:] == tails[:-1])).any():  # a loop is two such arcs
            return contract(level, sequence(level.device, vertices), vertices)
        return level


def exponent_for(cost: Array) -> int:
    """Return the power of two that brings the total magnitude of `cost` to just under 2^(WEIGHT_BITS - 1)."""
    if not len(cost):
        return 0
    xp, magnitude = device_of(cost).xp, abs(cost)
    coarse = 62 - len(cost).bit_length() - math.frexp(float(magnitude.max()))[1]
    total = int(xp.ceil(xp.ldexp(magnitude, np.int32(coarse))).astype(np.int64).sum())
    return coarse + WEIGHT_BITS - 1 - total.bit_length()


def fixed_point(cost: Array, exponent: int) -> Array:
    """Return `cost` times 2^`exponent` as int64, rounded away from zero so that each edge keeps its sign."""
    xp = device_of(cost).xp
    magnitude = xp.maximum(xp.ceil(xp.ldexp(abs(cost), np.int32(exponent))), 1)
    return (xp.sign(cost) * magnitude).astype(np.int64)
