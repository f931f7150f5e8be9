"""The Numba twin of `poles.cu`. A thread takes whole searches."""

from functools import partial

import numpy as np

from ...graph.csr import Csr
from ...runtime.hashing import draw, mix64
from ...runtime.jit import in_place, in_threads, serial
from ...runtime.noise import exponential
from . import RATIO_BITS, SCALE, Searches, Sweep

Fraction = tuple[int, int]
_MOST_NOISE = 25  # times the temperature
_VERTICES_PER_TASK = 2**13


def sweep(csr: Csr, searches: Searches, own: Sweep) -> None:
    step = max(_VERTICES_PER_TASK // csr.vertices, 1)
    some = partial(_sweep_some, csr, searches, own, step)
    in_threads(some, range(0, searches.number, step), work=step * csr.vertices // 8)


@in_place
def _sweep_some(csr: Csr, searches: Searches, own: Sweep, count: int, first: int) -> None:
    for search in range(first, min(first + count, searches.number)):
        _sweep(csr, searches, own, search)


@serial
def _reaches(one: Fraction, other: Fraction) -> bool:
    return float(one[0]) * other[1] >= float(other[0]) * one[1]


@serial
def _polarity(total: int, plus: int, minus: int, ratio: int, penalty: int) -> Fraction:
    larger, smaller = max(plus, minus), min(plus, minus)
    share = larger * ratio
    needed = (
        SCALE * ((share + (1 << RATIO_BITS) - 1) >> RATIO_BITS)
        if penalty
        else share // ((1 << RATIO_BITS) // SCALE)
    )
    lacking = max(needed - SCALE * smaller, 0)
    return SCALE * total - lacking // SCALE * penalty, max(SCALE * (larger + smaller) + lacking, SCALE)


@in_place
def _sweep(csr: Csr, searches: Searches, own: Sweep, search: int) -> None:
    states, fields, totals = searches.states[search], searches.fields[search], searches.totals[search]
    key, ratio, penalty, temperature = (
        draw(own.key, search),
        searches.ratio,
        own.penalties[search],
        own.temperatures[search],
    )
    vertex = 0
    while vertex < len(states):
        total, plus, minus = totals[0], totals[1], totals[2]
        now = _polarity(total, plus, minus, ratio, penalty)
        joined = (
            _polarity(total, plus + 1, minus, ratio, penalty),
            _polarity(total, plus, minus + 1, ratio, penalty),
        )
        # An outsider whose field is below these could not join with any noise, so it needs no draw.
        floor = (now[0] - _MOST_NOISE * temperature - SCALE) / now[1]
        least_up, least_down = (
            (floor * joined[0][1] - joined[0][0]) / (2 * SCALE),
            (floor * joined[1][1] - joined[1][0]) / (2 * SCALE),
        )
        to = before = field = 0
        while vertex < len(states) and to == before:
            before, field, vertex = int(states[vertex]), fields[vertex], vertex + 1
            to = before
            if before or field >= least_up or -field >= least_down:
                high, low = int(before != 1), -int(before != -1)
                rest = plus - (before > 0), minus - (before < 0)
                up = _polarity(total + 2 * (high - before) * field, rest[0] + high, rest[1], ratio, penalty)
                down = _polarity(total + 2 * (low - before) * field, rest[0], rest[1] - low, ratio, penalty)
                is_up, noise = (
                    _reaches(up, down),
                    int(temperature * exponential(mix64(key ^ np.uint64(vertex - 1)), 0)),
                )
                if _reaches(up if is_up else down, (now[0] - noise, now[1])):
                    to = high if is_up else low
        if to != before:
            states[vertex - 1], totals[0] = to, total + 2 * (to - before) * field
            totals[1], totals[2] = plus + (to > 0) - (before > 0), minus + (to < 0) - (before < 0)
            for arc in range(csr.offsets[vertex - 1], csr.offsets[vertex]):
                fields[csr.heads[arc]] += (to - before) * searches.signs[arc]
