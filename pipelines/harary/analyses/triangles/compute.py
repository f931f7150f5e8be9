"""The census of signed triangles (Cartwright and Harary, Psychological Review 63, 1956)."""

from typing import Any

import numpy as np

from harary_kernels.graph.connectivity import count_degrees
from harary_kernels.runtime.batches import batch_size
from harary_kernels.runtime.threads import thread_count
from harary_kernels.triangles import count_in_samples, orient, take_census

from ...algorithms.nulls import NullProblem, compared, in_words
from ...core.analysis import Context, Findings
from ...core.columns import Column
from ...core.graph import SignedGraph
from ...execution.tally import Tally
from .spec import TriangleOptions
from .triads import triad_table
from .walks import walk_balance


def cpu_seconds(edges: int, options: TriangleOptions) -> float:
    return edges * (3e-7 * (1 + 2 * options.directed) + 2e-9 * options.null / thread_count())


def run(graph: SignedGraph, options: TriangleOptions, context: Context) -> Findings:
    edges = graph.edges
    census = take_census(orient(graph.degree, edges.source, edges.target, edges.sign))
    total, balanced = sum(census.by_negatives), sum(census.by_negatives[::2])
    summary: dict[str, Any] = {
        "total": total,
        "by_negatives": census.by_negatives,
        "balanced_share": balanced / total if total else None,
    }
    summary |= walk_balance(graph)
    tables: dict[str, dict[str, Any]] = {
        name: {"triangles": counts[:, 0].copy(), "unbalanced_triangles": counts[:, 1].copy()}
        for name, counts in (("nodes", census.at_vertices), ("edges", census.at_edges))
    }
    headline = (
        f"{balanced:,} of {total:,} triangles are balanced ({balanced / total:.1%})"
        if total
        else "There is no triangle"
    )
    if options.directed:
        tables["triads"] = triad_table(graph)
    if options.null:
        summary["null"], tables["triangles_null"] = _by_chance(graph, total, balanced, options, context)
        headline += f", against {in_words(summary['null'], '{:.1%}'.format)}" if total else ""
    return Findings(f"{headline}.", summary, tables)


class SampleCounter:
    """The engine that counts the triangles of each sample."""

    def __init__(self, problem: NullProblem) -> None:
        degree, edges = count_degrees(problem.vertices, problem.source, problem.target), len(problem.source)
        self._graph = orient(degree, problem.source, problem.target, problem.sign)
        self._model, self._seed = problem.model, problem.seed
        self.batch = batch_size(problem.device, edges, edges // 8 + 1)

    def run(self, samples: range) -> Tally:
        counts = count_in_samples(self._graph, self._model.draw(self._seed, samples), len(samples))
        return Tally({}, {samples: {f"with_{at + 1}_negative": each for at, each in enumerate(counts)}})


def null_problem(graph: SignedGraph, options: TriangleOptions) -> NullProblem:
    return NullProblem.of(
        graph.node_count, graph.edges.source, graph.edges.target, graph.edges.sign, options, SampleCounter
    )


def _by_chance(
    graph: SignedGraph, total: int, balanced: int, options: TriangleOptions, context: Context
) -> tuple[dict[str, Any], dict[str, Any]]:
    rows = null_problem(graph, options).draw(options.null, context)
    one, two, three = (rows[f"with_{count}_negative"].astype(np.int64) for count in (1, 2, 3))
    even = total - one - three
    table = {
        "sample": rows["sample"],
        "balanced_share": Column(even, valid=np.full(len(even), total > 0), divisor=max(total, 1)),
    }
    table |= {f"with_{count}_negative": each for count, each in enumerate((even - two, one, two, three))}
    null = compared(balanced / max(total, 1), even / max(total, 1), even >= balanced, options)
    return null | ({} if total else dict.fromkeys(("observed", "mean", "sd", "p"))), table
