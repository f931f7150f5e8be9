"""Checks a yes by its mapping, and a no by a second search."""

from typing import Any

import numpy as np

from ...algorithms.verification.checks import column, expect, vertices_of
from ...algorithms.verification.plain_search import Plain, PlainSearch, searched
from ...core.analysis import Findings
from ...core.graph import SignedGraph
from ...core.options.comparing import IsomorphicOptions


def verify(graphs: list[SignedGraph], findings: Findings, options: IsomorphicOptions) -> dict[str, Any]:
    answer = findings.summary["answer"]
    if answer == "undecided":
        return {"method": "none, as there is no answer to check"}
    plain = Plain.of(graphs, options)
    if answer == "no":
        found = PlainSearch(plain).isomorphic(0, 1)
        expect("the answer", not found)
        return searched(unconfirmed=int(found is None))
    table = findings.tables["mapping"]
    part = column(findings, "mapping", "part") if "part" in table else None
    a, b = (
        vertices_of(graph, table[name].to_arrow(), part) for graph, name in zip(graphs, "ab", strict=True)
    )
    expect("the vertices of the mapping", a, np.arange(graphs[0].node_count))
    if options.switching:
        b = ((2 * b + column(findings, "mapping", "flipped"))[:, None] ^ [0, 1]).ravel()
    expect("the mapping", plain.maps(b + plain.first[1]))
    return {"method": "the table's mapping applied to every row"}
