"""Checks of a frustration result that use none of the product's code."""

import math
from collections import defaultdict
from fractions import Fraction

import numpy as np


def brute_force(vertices, source, target, coupling):
    """The least total cost of frustrated edges, over all states."""
    states = np.arange(2 ** max(vertices - 1, 0))
    costs = np.zeros(len(states))
    for a, b, value in zip(source, target, coupling, strict=True):
        costs += abs(value) * ((states >> a ^ states >> b) & 1 != (value < 0))
    return costs.min()


def check_result(result, weighted=False):
    """Recompute both bounds from the tables alone, the lower one in exact arithmetic."""
    summary, nodes = result.summary, result.nodes.to_pylist()
    far_part = int("part" in result.nodes.column_names)
    camp = {(node["node"], node.get("part", 0)): node["camp"] for node in nodes}
    sign, cost, frustrated = {}, {}, []
    for edge in result.edges.to_pylist():
        a, b = (edge["source"], 0), (edge["target"], far_part)
        if edge["frustrated"] is None:
            assert camp[a] is None and camp[b] is None
            continue
        pair = frozenset((a, b))
        sign[pair], cost[pair] = edge["sign"], abs(edge["weight"]) if weighted else 1
        assert {camp[a], camp[b]} <= {0, 1}
        assert edge["frustrated"] == ((camp[a] != camp[b]) != (edge["sign"] < 0))
        frustrated += [cost[pair]] * edge["frustrated"]
    assert summary["upper"] == math.fsum(frustrated)
    assert summary["frustrated_edges"] == len(frustrated)

    load, total = defaultdict(Fraction), Fraction()
    for cycle in result.cycles.to_pylist():
        ring = list(zip(cycle["nodes"], cycle.get("parts", [0] * len(cycle["nodes"])), strict=True))
        pairs = [frozenset(pair) for pair in zip(ring, ring[1:] + ring[:1], strict=True)]
        assert len(set(ring)) == len(ring) >= 3 and cycle["amount"] > 0
        assert math.prod(sign[pair] for pair in pairs) == -1
        total += Fraction(cycle["amount"])
        for pair in pairs:
            load[pair] += Fraction(cycle["amount"])
    assert all(load[pair] <= cost[pair] for pair in load)
    assert summary["cycle_amount"] == total == sum(result.cycles["amount"].to_pylist())
    certified = float(total) if weighted else math.ceil(total)
    assert summary["exact_gain"] == summary["lower"] - certified >= 0
    assert summary["lower"] <= summary["upper"]
    assert summary["optimal"] is (summary["lower"] == summary["upper"])
