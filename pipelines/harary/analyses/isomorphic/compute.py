"""Whether two graphs are the same up to relabelling."""

from typing import Any

import numpy as np

from harary_kernels.runtime.device import to_host

from ...algorithms.isomorphism.batch import GraphBatch
from ...algorithms.isomorphism.classification import Classification
from ...algorithms.isomorphism.comparing import compare, cpu_seconds, equivalence
from ...algorithms.isomorphism.grouping import sum_by
from ...algorithms.isomorphism.witness import Witness
from ...core.analysis import Context, Findings
from ...core.columns import Column
from ...core.comparison import EXIT_CODES, Answer, Reason
from ...core.graph import SignedGraph
from ...core.options.comparing import IsomorphicOptions

__all__ = ["cpu_seconds", "run"]


def run(graphs: list[SignedGraph], options: IsomorphicOptions, context: Context) -> Findings:
    batch, found, seconds = compare(graphs, options)
    answer, reason, headline = _judge(batch, found, options)
    summary: dict[str, Any] = {
        "answer": answer,
        "reason": reason,
        "nodes": [graph.node_count for graph in graphs],
        "links": np.diff(to_host(batch.first_link)).tolist(),
    }
    tables = {"mapping": _mapping(graphs[0], graphs[1], found.witness)} if answer == "yes" else {}
    if answer == "yes" and found.witness.flipped is not None:
        summary["flipped"] = int(found.witness.flipped.sum())
        headline += f" Vertices flipped: {summary['flipped']:,}."
    return Findings(headline, summary, tables, {"isomorphic": seconds}, EXIT_CODES[answer])


def _judge(
    batch: GraphBatch, found: Classification, options: IsomorphicOptions
) -> tuple[Answer, Reason, str]:
    witness, undecided, exhausted = found
    same = f"isomorphic{equivalence(options)}"
    if undecided.any():
        limit = f"{options.time_limit:g} s"
        return "undecided", "time limit", f"Undecided whether {same}: the time limit of {limit} ran out."
    if int(witness.model[1]) == 0:
        return "yes", "mapping checked", f"Yes, {same}. The mapping is checked edge by edge."
    if difference := _degree_difference(batch):
        return "no", "degrees differ", f"No, not {same}: degrees differ ({difference})."
    reason: Reason = "search exhausted" if exhausted else "refinement differs"
    return "no", reason, f"No, not {same}: {reason}."


def _degree_difference(batch: GraphBatch) -> str | None:
    """How the numbers of links at the vertices of two graphs differ, if they do."""
    xp, vertices, boundary = batch.device.xp, len(batch.owner), int(batch.first[1])
    if 2 * boundary != vertices:
        return f"{boundary:,} against {vertices - boundary:,} vertices"
    one = xp.ones_like(batch.links.source)
    degree = sum_by(batch.links.source, one, vertices) + sum_by(batch.links.target, one, vertices)
    a, b = (np.bincount(to_host(each), minlength=int(degree.max()) + 1) for each in degree.reshape(2, -1))
    differing = np.flatnonzero(a != b)
    if len(differing) == 0:
        return None
    return f"{a[differing[-1]]:,} against {b[differing[-1]]:,} vertices of degree {differing[-1]:,}"


def _mapping(a: SignedGraph, b: SignedGraph, witness: Witness) -> dict[str, Any]:
    image = np.empty(a.node_count, np.int32)
    image[to_host(witness.image[a.node_count :])] = np.arange(a.node_count, dtype=np.int32)
    columns = {"a": a.ids, "b": Column(image, ids=b.ids)}
    if a.part is not None:
        columns["part"] = a.part
    if witness.flipped is not None:
        columns["flipped"] = to_host(witness.flipped[a.node_count :])[image]
    return columns
