"""Checks each graph against the first of its class, and those firsts against each other."""

from itertools import chain, combinations
from typing import Any

import numpy as np

from ...algorithms.verification.checks import column, expect
from ...algorithms.verification.plain_search import Plain, PlainSearch, searched
from ...core.analysis import Findings
from ...core.arrays import NO_VALUE
from ...core.graph import SignedGraph
from .spec import ClassesOptions


def verify(graphs: list[SignedGraph], findings: Findings, options: ClassesOptions) -> dict[str, Any]:
    search, number = PlainSearch(Plain.of(graphs, options)), column(findings, "classes", "class")
    invariant, decided = search.invariants(), np.flatnonzero(number != NO_VALUE)
    _, first, own = np.unique(number[decided], return_index=True, return_inverse=True)
    firsts, models = decided[first], decided[first[own]]
    expect("the number of classes", findings.summary["classes"], len(firsts))
    expect("the graphs of a class", invariant[decided], invariant[models])
    if options.hash:
        hashes = findings.tables["classes"]["hash"].to_arrow().to_pylist()
        known = {(number[graph], hashes[graph]) for graph in decided if hashes[graph]}
        expect(
            "the hashes of the classes",
            all(len(set(each)) == len(known) for each in zip(*known, strict=True)),
        )

    firsts = firsts[np.argsort(invariant[firsts])]
    alike = np.split(firsts, np.flatnonzero(np.diff(invariant[firsts])) + 1)
    unconfirmed = len(decided) - len(firsts) + sum(len(each) * (len(each) - 1) // 2 for each in alike)
    members = ((a, b) for a, b in zip(models, decided, strict=True) if a != b)
    for a, b in chain(members, *(combinations(each, 2) for each in alike if len(each) > 1)):
        if (found := search.isomorphic(int(a), int(b))) is None:
            break
        expect(f"the classes of graphs {a} and {b}", number[a] == number[b], found)
        unconfirmed -= 1
    return searched(unconfirmed)
