"""A lower bound for multicut: any clusters disagree with an edge of each cycle that has one negative edge.

So a packing of such cycles bounds the disagreements (Chopra and Rao, Mathematical Programming 59, 1993).
The energy, which is the sum of the costs of the cut edges, is the disagreements plus all negative costs.
"""

import math

import numpy as np

from harary_kernels.frustration.packing import Cycles
from harary_kernels.graph.connectivity import label_components
from harary_kernels.runtime.arrays import select, sequence
from harary_kernels.runtime.compiling import announce_first_use
from harary_kernels.runtime.device import CPU, Array, device_of
from harary_kernels.runtime.histograms import count_true

from ...core.deadline import Deadline
from . import sketch
from .certificate import Certificate
from .costs import Costs
from .problem import TOLERANCE, place_for
from .rounds import ROUNDS_PER_TURN, Packing

TOGETHER = 0.25  # a price below this joins. Many are a half, and moves mend a split sooner than a merger


class MulticutBound:
    """Bounds the disagreements in a simple graph, in rounds of a fixed amount of work.

    The ends are int32, and a positive `cost` attracts. Arrays come back on the device of those given.
    If the `deadline` cuts in, a GPU may fall back on a sketch.
    """

    def __init__(
        self,
        vertices: int,
        source: Array,
        target: Array,
        cost: Array,
        seed: int,
        deadline: Deadline,
    ) -> None:
        self._device, self._edges = device_of(source), len(source)
        sketcher = place_for(self._edges, self._device, sketch.MIN_EDGES)
        place = place_for(self._edges, self._device)
        announce_first_use(sketcher, "packing")
        self._costs = Costs.of(vertices, source, target, cost, place)
        problem, self._deadline, self.rounds = self._costs.problem, deadline, 0
        self._packing = Packing(problem, np.random.default_rng(seed), deadline, one_negative=True)
        self._sketch: Cycles | None = None
        may_run_out = sketcher != CPU and deadline.seconds < math.inf
        self._is_sketched = may_run_out and count_true(problem.negative) <= sketch.MAX_SEEDS
        if self._is_sketched:
            self._sketch = sketch.sketch_packing(problem.on(sketcher), deadline).on(place)

    @property
    def lower(self) -> float:
        """The disagreements that no labels undercut, up to rounding. The `certificate` has the exact sum."""
        return float(self._strongest.totals.sum()) * self._costs.unit

    def tighten(self, labels: Array, slack: float = 0) -> bool:
        """Run one round, given the best `labels` so far, and return whether another could gain.

        None can once the bound has stalled, or is within `slack` of what the labels disagree with.
        """
        problem, packing = self._costs.problem, self._packing
        labels, negative = problem.device.put(labels), problem.negative
        broken = problem.frustrated(labels)
        upper = problem.cost_of(broken)

        def open_components() -> np.ndarray:
            is_near = packing.totals.sum() >= upper.sum() - slack / self._costs.unit
            return (packing.totals < upper * (1 - TOLERANCE)) & ~is_near

        if not self.rounds and not (self._is_sketched and self._deadline.expired):
            packing.route(negative & broken, ~negative & ~broken, broken)  # these cycles waste nothing
            packing.route(negative, ~negative, broken)
        elif (is_open := open_components()).any() and not self._deadline.expired:
            packing.grow(negative & problem.per_edge(is_open))
            if self.rounds % ROUNDS_PER_TURN == 0:
                packing.end_turn(upper, is_open)
        self.rounds += 1
        if open_components().any() and (self._deadline.expired or not packing.has_stalled):
            return True
        self._sketch = None
        return False

    def reduced_costs(self) -> Array:
        """Return each edge's cost, less in magnitude by what the cycles put on it.

        Any labels disagree with at least `lower`, plus what they disagree with under these costs.
        """
        problem, edges, _, unit = self._costs
        xp = problem.device.xp
        spare = xp.maximum(problem.cost - self._strongest.best.loads(problem.edges), 0)
        reduced = xp.zeros(self._edges)
        reduced[edges] = xp.copysign(spare * unit, problem.coupling)
        return self._device.put(reduced)

    def rounded_labels(self) -> Array:
        """Return the clusters that the relaxed problem keeps together, each named by its first vertex.

        Where the bound has converged and is tight, as on region graphs, a few moves make them optimal.
        """
        problem = self._costs.problem
        joined = select(~problem.negative & (self._packing.prices < TOGETHER))
        ends = map(joined.take, (problem.source, problem.target))
        return self._device.put(label_components(problem.vertices, *ends))

    def certificate(self, vertices: Array | None = None) -> Certificate:
        """Return the cycles that prove the bound. Their vertices are named by `vertices`, if given."""
        problem, _, weight, unit = self._costs
        names = sequence(problem.device, problem.vertices) if vertices is None else vertices
        return Certificate.of(problem, self._strongest.best, unit, weight, problem.device.put(names))

    @property
    def _strongest(self) -> Packing:
        """The packing. Only once the time is up does the sketch count, so both devices agree until then."""
        if self._sketch is not None and self._deadline.expired:
            self._packing.keep_better(self._sketch)
            self._sketch = None
        return self._packing
