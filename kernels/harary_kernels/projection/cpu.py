"""The Numba twin of `projection.cu`."""

import numpy as np

from ..runtime.jit import in_threads, inlined, serial
from . import HALF_BITS, HIGH, KEPT, LOW, PAIRS, ROUNDING, Incidence, Rule, Ties

STEPS_PER_TASK = 2**24
SPARSE = 16  # a member that meets less than this share's inverse of the later ones sorts those that it met


def project(
    incidence: Incidence, rule: Rule, members: np.ndarray, totals: np.ndarray, firsts: np.ndarray, ties: Ties
) -> None:
    steps = int((incidence.stops - incidence.places).sum()) * len(members) // len(totals)
    steps += 0 if rule.min_common else int((incidence.ends[members] - members).sum())
    tasks = min(steps // max(STEPS_PER_TASK, 16 * len(totals)) + 2, len(members))
    in_threads(
        lambda task: _project(incidence, rule, members[task::tasks].copy(), totals, firsts, ties),
        range(tasks),
        steps // max(tasks, 1),
    )


@inlined
def _weight(rule: Rule, u: int, v: int, agreements: int, share: float) -> float:
    if rule.is_backbone:
        cell = rule.line[u] + rule.kind[v]
        return float(int(agreements >= rule.many[cell]) - int(agreements <= rule.few[cell]))
    weight = share - rule.threshold[u]
    return weight if abs(weight) > ROUNDING and abs(weight) >= rule.min_abs else 0.0


@serial
def _project(
    incidence: Incidence, rule: Rule, members: np.ndarray, totals: np.ndarray, firsts: np.ndarray, ties: Ties
) -> None:
    """`counts[2 * v]` has the agreements of the member at hand with `v`, and the next its disagreements."""
    lists, counts = incidence.lists, np.zeros(2 * len(totals), np.int32)
    met = np.empty(len(totals) // SPARSE + 1, np.int32)
    for u in members:
        entries = range(incidence.offsets[u], incidence.offsets[u + 1])
        later, steps = incidence.ends[u] - u - 1, 0
        for entry in entries:
            steps += incidence.stops[entry] - incidence.places[entry] - 1
        is_sparse = rule.min_common > 0 and steps * SPARSE < later
        later = 0 if is_sparse else later
        for entry in entries:
            place = incidence.places[entry]
            own, others = lists[place] & np.uint32(1), lists[place + 1 : incidence.stops[entry]]
            if is_sparse:
                for other in others:
                    met[later] = other >> 1
                    later += counts[other] + counts[other ^ 1] == 0
                    counts[other ^ own] += 1
            else:
                for other in others:
                    counts[other ^ own] += 1
        if is_sparse and len(firsts):
            met[:later].sort()
        kept = pairs = high = low = 0
        for index in range(later):
            v = met[index] if is_sparse else u + 1 + index
            agreements, common = counts[2 * v], counts[2 * v] + counts[2 * v + 1]
            counts[2 * v] = counts[2 * v + 1] = 0
            if common < rule.min_common:
                continue
            share = (2 * agreements - common) / max(common, 1)
            fixed = int(share * 2.0 ** (2 * HALF_BITS))
            pairs, high, low = pairs + 1, high + (fixed >> HALF_BITS), low + (fixed & 2**HALF_BITS - 1)
            weight = _weight(rule, u, v, agreements, share)
            if len(firsts) and weight != 0:
                tie = firsts[u] + kept
                ties.source[tie], ties.target[tie], ties.weight[tie] = u, v, weight
                ties.sign[tie], ties.common[tie] = 1 if weight > 0 else -1, common
                ties.agreements[tie] = agreements
            kept += weight != 0
        totals[u, KEPT], totals[u, PAIRS], totals[u, HIGH], totals[u, LOW] = kept, pairs, high, low
