"""Puts a classification into words and tables."""

from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from harary_kernels.runtime.device import to_host

from ...core.arrays import text_array
from ...core.tables import arrow, described
from .batch import GraphBatch
from .classification import Classification
from .comparison import EXIT_CODES, Answer, Classes, Reason, Verdict
from .grouping import ranks, sum_by
from .inputs import Input
from .options import IsomorphicOptions


class Findings(NamedTuple):
    inputs: list[Input]
    options: IsomorphicOptions
    batch: GraphBatch
    classification: Classification
    read_seconds: float
    seconds: float


def verdict_of(findings: Findings) -> Verdict:
    answer, reason, headline = _judge(findings)
    first_link = to_host(findings.batch.first_link)
    summary: dict[str, Any] = {
        "answer": answer,
        "reason": reason,
        "nodes": [each.graph.node_count for each in findings.inputs],
        "links": np.diff(first_link).tolist(),
    }
    tables = {"mapping": _mapping(findings)} if answer == "yes" else {}
    flipped = findings.classification.witness.flipped
    if answer == "yes" and flipped is not None:
        summary["flipped"] = int(flipped.sum())
        headline += f" Vertices flipped: {summary['flipped']:,}."
    timings = {"read": findings.read_seconds, "isomorphic": findings.seconds}
    return Verdict(headline, summary, tables, timings, findings.batch.device, EXIT_CODES[answer])


def classes_of(findings: Findings) -> Classes:
    decided = ~to_host(findings.classification.undecided)
    number = np.zeros(len(decided), np.int32)
    number[decided] = ranks(to_host(findings.classification.witness.model)[decided])
    counts = [len(each.sizes) for each in findings.inputs]
    file = text_array([each.name for each in findings.inputs]).cast(pa.string())
    columns = {
        "file": (
            file.take(arrow(np.repeat(np.arange(len(counts)), counts))),
            "The input that holds the graph",
        ),
        "index": (np.concatenate([np.arange(count) for count in counts]), "Its place in that input, from 0"),
        "class": (arrow(number, decided), "Its class, from 0 in order of appearance; null if time ran out"),
    }
    sizes = np.bincount(number[decided])
    summary = {
        "graphs": len(decided),
        "classes": len(sizes),
        "largest_class": int(sizes.max(initial=0)),
        "undecided": int((~decided).sum()),
    }
    headline = f"Classes{_equivalence(findings.options)}: {len(sizes):,}, among {decided.sum():,} graphs."
    if summary["undecided"]:
        headline += f" Undecided when time ran out: {summary['undecided']:,} more graphs."
    timings = {"read": findings.read_seconds, "classes": findings.seconds}
    exit_code = EXIT_CODES["undecided" if summary["undecided"] else "yes"]
    tables = {"classes": described(**columns)}
    return Classes(headline, summary, tables, timings, findings.batch.device, exit_code)


def _judge(findings: Findings) -> tuple[Answer, Reason, str]:
    witness, undecided, exhausted = findings.classification
    same = f"isomorphic{_equivalence(findings.options)}"
    if undecided.any():
        limit = f"{findings.options.time_limit:g} s"
        return "undecided", "time limit", f"Undecided whether {same}: the time limit of {limit} ran out."
    if int(witness.model[1]) == 0:
        return "yes", "mapping checked", f"Yes, {same}. The mapping is checked edge by edge."
    if difference := _degree_difference(findings.batch):
        return "no", "degrees differ", f"No, not {same}: degrees differ ({difference})."
    reason: Reason = "search exhausted" if exhausted else "refinement differs"
    return "no", reason, f"No, not {same}: {reason}."


def _equivalence(options: IsomorphicOptions) -> str:
    preserved = [name for name in ("signs", "weights", "labels") if getattr(options, name)]
    preserved += ["direction"] if options.directed else []
    kept = ", ".join(preserved).replace("signs", "signs up to switching" if options.switching else "signs")
    return f" (keeping {kept})" if kept else " (ignoring signs)"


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


def _mapping(findings: Findings) -> pa.Table:
    (a, b), witness = (each.graph for each in findings.inputs), findings.classification.witness
    image = np.empty(a.node_count, np.int32)
    image[to_host(witness.image[a.node_count :])] = np.arange(a.node_count, dtype=np.int32)
    columns = {"a": (a.ids, "A vertex of the first graph"), "b": (b.ids_of(image), "Its image in the second")}
    if a.part is not None:
        columns["part"] = (a.part, "0 for two source ids, 1 for two target ids")
    if witness.flipped is not None:
        flipped = to_host(witness.flipped[a.node_count :])[image]
        columns["flipped"] = (flipped, "Whether all signs at the vertex are flipped")
    return described(**columns)
