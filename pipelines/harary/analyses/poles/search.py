"""Many anneals at once, from the neighbourhoods of hubs and from the leading eigenvector.

The schedule is counted in sweeps, so unless the time limit ends it, its result depends on the graph and the
seed alone.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from harary_kernels.groups.poles import RATIO_BITS, SCALE, Searches, sweep
from harary_kernels.runtime.arrays import gather
from harary_kernels.runtime.device import Array, to_host

from ...algorithms import cooling
from ...algorithms.eigenvector import start_vector
from ...core.deadline import Deadline
from ...core.graph import SignedGraph
from ...core.messages import progress

SEARCHES = 64
CELLS = 2**27  # searches times vertices, beyond which there are fewer searches
VERTEX_SWEEPS = 2**24  # of one search, within the next two
LEAST_SWEEPS, MOST_SWEEPS = 24, 240
QUENCHES = 8
QUENCHED_WHEN_CUT = 2  # searches
POWER_STEPS = 60
THRESHOLDS = (0.4, 0.2, 0.1, 0.05, 0.02, 0.01, 0.003, 0.0)  # of the eigenvector's largest entry
# Temperatures are shares of a search's polarity. Only a small graph can take the highest without melting.
FIRST_TEMPERATURES, COLD = (0.03, 0.06, 0.12, 0.25, 0.6), 0.004
HOT_VERTICES = (
    2**16
)  # the most for a temperature times the vertices: a large graph has no sweeps to recover in
# Also as shares of it, for each member that the smaller pole lacks. Only penalties draw members into a pole
# that has no enemies.
PENALTIES = (0, 0.02, 0, 0.5, 1, 2, 4)
WHOLE_FROM = 0.6  # the share of the sweeps after which the smaller pole's members count whole


def find_poles(
    graph: SignedGraph, matrix: Any, min_share: float, seed: int, deadline: Deadline
) -> tuple[Array, bool]:
    """Return each vertex's -1, 0 or 1, and whether time ran out."""
    random, xp, csr = np.random.default_rng(seed), graph.device.xp, graph.csr
    share, best = Fraction(str(min_share)), xp.zeros(graph.node_count, np.int8)
    ratio, record = math.floor(share / (1 - share) * 2**RATIO_BITS), _one_edge(graph, best)
    count = int(np.clip(CELLS // graph.node_count, 2, SEARCHES))
    states, fields, totals = (
        xp.empty((count, len(best)), np.int8),
        xp.empty((count, len(best)), np.int32),
        np.empty((count, 3), np.int64),
    )
    for at, start in zip(range(count), _starts(graph, matrix, count, random, deadline), strict=False):
        states[at], fields[at] = start, (field := matrix @ start)
        totals[at] = [
            int(each) for each in (field @ start, xp.maximum(start, 0).sum(), -xp.minimum(start, 0).sum())
        ]
        if deadline.expired:
            count, states, fields, totals = at + 1, states[: at + 1], fields[: at + 1], totals[: at + 1]
            break
    signs = gather(graph.edges.sign, csr.edges)
    searches = Searches(count, ratio, signs, states, fields, graph.device.put(totals))

    sweeps = int(np.clip(VERTEX_SWEEPS // graph.node_count, LEAST_SWEEPS, MOST_SWEEPS))
    ceiling = min(
        4 / math.log2(graph.node_count + 2), max(HOT_VERTICES / graph.node_count, FIRST_TEMPERATURES[0])
    )
    schedule = cooling.geometric(
        np.minimum(np.resize(FIRST_TEMPERATURES, count), ceiling), COLD, sweeps, QUENCHES
    )
    own_penalties = np.resize(PENALTIES, count)
    with progress("Searching for poles", sweeps, "sweeps") as advance:
        for step in range(sweeps + QUENCHES):
            is_cut = deadline.expired
            polarity = SCALE * np.maximum(totals[:, 0] / np.maximum(totals[:, 1] + totals[:, 2], 1), 1)
            penalties = _penalties(polarity, own_penalties, sweeps + QUENCHES if is_cut else step, sweeps)
            temperatures = polarity * (0 if is_cut else schedule[step])
            if is_cut:  # there is time only to quench the most promising
                kept = np.argsort(-polarity, kind="stable")[:QUENCHED_WHEN_CUT]
                rows = (each[graph.device.put(kept)] for each in searches[3:])
                searches = Searches(len(kept), ratio, signs, *rows)
                temperatures, penalties = temperatures[kept], penalties[kept]
            sweep(csr, searches, int(random.integers(2**63)), temperatures, penalties)
            totals = to_host(searches.totals).copy()
            for at in _likely_records(totals, record, min_share):
                total, plus, minus = totals[at].tolist()
                polar = Fraction(total, max(plus + minus, 1))
                if polar > record and min(plus, minus) >= share * (plus + minus):
                    record, best[:] = polar, searches.states[at]
            advance(min(step, sweeps))
            if is_cut:
                return best, True
    return best, False


def _likely_records(totals: np.ndarray, record: Fraction, min_share: float) -> list[int]:
    """The searches that beat `record`, and that have the share or nearly."""
    total, plus, minus = totals.T
    beats = total * record.denominator > record.numerator * (members := plus + minus)
    return (beats & (np.minimum(plus, minus) + 0.5 > min_share * members)).nonzero()[0].tolist()


def _penalties(polarity: np.ndarray, own: np.ndarray, step: int, sweeps: int) -> np.ndarray:
    """In the closing sweeps they double, until every search meets the share."""
    closing = 2.0 ** (step - sweeps) if step >= sweeps else 0
    return np.maximum(polarity * np.maximum(own, closing), step >= WHOLE_FROM * sweeps)


def _one_edge(graph: SignedGraph, poles: Array) -> Fraction:
    """Set `poles` to a negative edge if there is one. Otherwise they are empty, at a polarity of 0."""
    if not graph.negative_edge_count:
        return Fraction(0)
    edge = int(graph.edges.sign.astype(np.int32).argmin())
    poles[int(graph.edges.source[edge])], poles[int(graph.edges.target[edge])] = 1, -1
    return Fraction(1)


def _starts(
    graph: SignedGraph, matrix: Any, count: int, random: np.random.Generator, deadline: Deadline
) -> Iterator[Array]:
    """As float64. The sums are of whole numbers, so they are the same on both devices."""
    xp, size = graph.device.xp, graph.node_count
    vector = xp.rint(start_vector(graph.device, size, 0) * 2**20)
    for _ in range(POWER_STEPS):  # the shift favours the largest eigenvalue over the most negative
        product = matrix @ vector
        growth = max(round(float(abs(product).max()) / max(float(abs(vector).max()), 1) / 2), 1)
        vector = product + growth * vector
        vector = xp.rint(vector * 2.0 ** (20 - math.frexp(float(abs(vector).max()))[1]))
        if deadline.expired:
            break
    for threshold in THRESHOLDS[: max(count // 2, 1)] * max(count // 32, 1):
        yield xp.sign(vector) * (abs(vector) > threshold * float(abs(vector).max()))
    degree = to_host(graph.degree)
    hubs = np.argsort(-degree, kind="stable")[: count // 4]
    ends = to_host(graph.edges.source[graph.device.put(random.integers(graph.edge_count, size=count))])
    for vertex in [*hubs.tolist(), *ends.tolist()]:
        centre = xp.zeros(size)
        centre[vertex] = 1
        yield matrix @ centre + centre
