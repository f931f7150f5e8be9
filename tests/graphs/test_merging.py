"""The mean and the sum of a pair's rows, against exact fractions."""

import random
import sys
from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest

from harary.core.options.reading import ReadOptions
from harary.graphs.cleaning import clean, weigh_rows
from harary_kernels.runtime.device import to_host

LARGEST = sys.float_info.max
DRAWS = {
    "ratings": lambda rng: rng.randint(-3, 3),
    "normal": lambda rng: rng.gauss(0, 1),
    "whole and far apart": lambda rng: rng.choice([1, -1]) * rng.choice([1, 3, 2**53, 1e16, 2**64, 1e300]),
    "of any size": lambda rng: rng.uniform(-1, 1) * 2.0 ** rng.randint(-1074, 1000),
    "subnormal": lambda rng: rng.choice([1, 2, 5, 2**52 - 1, 2**52 + 1, rng.getrandbits(52)]) * 5e-324,
    "near ties": lambda rng: rng.choice([1, 1 + 2**-52, 2**-53, 2**-54, 2**-52, 2**-200]),
}


@pytest.fixture
def merged(cleaner):
    """merged(rows, **options): each pair's weight, sign, rows and conflict, and the counts of cleaning."""
    device, _ = cleaner

    def merged(rows, **options):
        chosen, types = ReadOptions.parse(options), (np.int32, np.int32, np.float64)
        columns = (device.put(np.array(*each)) for each in zip(zip(*rows, strict=True), types, strict=True))
        edges, counts = clean(20, weigh_rows(*columns, chosen), chosen)
        listed = zip(*(to_host(column).tolist() for column in edges), strict=True)
        return {(min(u, v), max(u, v)): tuple(rest) for u, v, *rest in listed}, counts

    return merged


def exactly_merged(rows, rule):
    pairs, edges = {}, {}
    for u, v, weight in rows:
        if u != v and weight:
            pairs.setdefault((min(u, v), max(u, v)), []).append(Fraction(weight))
    for pair, weights in pairs.items():
        if total := float(sum(weights) / (len(weights) if rule == "mean" else 1)):
            edges[pair] = total, 1 if total > 0 else -1, len(weights), min(weights) < 0 < max(weights)
    return edges, len(pairs) - len(edges)


@pytest.mark.parametrize("rule", ["mean", "sum"])
@pytest.mark.parametrize("kind", DRAWS)
def test_shuffled_and_flipped_rows_give_the_exact_graph(merged, kind, rule):
    for seed in range(4):
        rng = random.Random(seed)
        vertices = [20, 12, 6, 3][seed]
        rows = [(rng.randrange(vertices), rng.randrange(vertices), DRAWS[kind](rng)) for _ in range(400)]
        expected, cancelled = exactly_merged(rows, rule)
        for _ in range(3):
            edges, counts = merged(rows, duplicates=rule, zeros="drop")
            assert (edges, counts["dropped_pairs"]) == (expected, cancelled)
            rows = [(v, u, w) if rng.random() < 0.5 else (u, v, w) for u, v, w in rng.sample(rows, len(rows))]


@pytest.mark.parametrize(
    ("values", "options", "weight"),
    [
        ([0.1, 0.2, -0.3], {}, None),
        ([0.1, 0.2, -0.3], {"duplicates": "sum"}, None),
        ([0.1, 0.3], {"threshold": 0.2}, None),
        ([100.1, 100.2, 100.6], {"threshold": 100.3}, None),
        ([0.5, 0.25, -0.75 + 2**-45], {}, 2**-45 / 3),
        ([1e16, 1, -1e16], {}, 1 / 3),
        ([1e308, 0.1, -1e308], {"duplicates": "sum"}, 0.1),
        ([LARGEST, LARGEST, -LARGEST], {"duplicates": "sum"}, LARGEST),
        ([LARGEST, LARGEST, LARGEST / 4], {}, float(Fraction(LARGEST) * 3 / 4)),
        ([LARGEST, LARGEST / 2], {}, float(Fraction(LARGEST) * 3 / 4)),
        ([0, -3], {"zeros": "negative"}, -1.5),
        ([0, 0, -3], {"zeros": "positive"}, -1),
        ([0, 0, -3], {"zeros": "drop"}, -3),
        ([0, 0], {"zeros": "positive"}, 0),
    ],
)
def test_what_cancels_and_what_does_not(merged, values, options, weight):
    for order in permutations(values):
        edges, counts = merged([(0, 1, value) for value in order], **{"duplicates": "mean"} | options)
        assert [edge[0] for edge in edges.values()] == ([] if weight is None else [weight])
        assert counts["dropped_pairs"] == (weight is None)


def test_decimals_that_cancel_as_typed_are_dropped(merged):
    rng, rows = random.Random(0), []
    for pair in ((u, v) for u in range(20) for v in range(u)):
        cents = [rng.randint(-9999, 9999) for _ in range(rng.randint(1, 9))]
        rows += [(*pair, each / 100) for each in [*cents, -sum(cents)]]
    edges, counts = merged(rows, duplicates="mean")
    assert (edges, counts["dropped_pairs"]) == ({}, 190)
