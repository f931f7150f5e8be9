"""A canonical order of the vertices, a hash of the graph in that order, and the graph's symmetries."""

from typing import Any

import numpy as np

from harary_kernels.runtime.device import to_host

from ...algorithms.canonical.forms import Forms, find_forms, subject_of
from ...algorithms.canonical.order_of_group import in_words
from ...algorithms.isomorphism.comparing import equivalence
from ...algorithms.isomorphism.grouping import run_starts
from ...core.analysis import Context, Findings
from ...core.columns import Column
from ...core.comparison import EXIT_CODES
from ...core.deadline import Deadline, TimeLimit
from ...core.graph import SignedGraph
from ...core.many import ManyFindings, ManyGraphs
from ...core.options.comparing import IsomorphicOptions


def cpu_seconds(edges: int, options: IsomorphicOptions) -> float:
    return 3e-7 * edges


def run(graph: SignedGraph, options: IsomorphicOptions, context: Context) -> Findings:
    forms = find_forms(*subject_of(graph, options), options, TimeLimit(options.time_limit))
    tables, _, figures = _tables(graph, forms, np.array([0, graph.node_count]))
    summary = {name: values.tolist()[0] for name, values in figures.items()}
    if summary["decided"]:
        return Findings(f"{symmetries(summary, options)} Its hash is {summary['hash']}.", summary, tables)
    unknown = graph.device.xp.zeros(graph.node_count, bool)
    tables["nodes"] = {name: Column(values, valid=unknown) for name, values in tables["nodes"].items()}
    headline = f"Undecided: the time limit of {options.time_limit:g} s ran out before the form was found."
    return Findings(
        headline, dict.fromkeys(summary) | {"decided": False}, tables, exit_code=EXIT_CODES["undecided"]
    )


def run_many(graphs: ManyGraphs, options: IsomorphicOptions) -> ManyFindings | None:
    """Weights and labels are numbered within one graph, and a time limit is each graph's own."""
    if options.weights or options.labels or options.time_limit is not None:
        return None
    member, legend = subject_of(graphs.union, options)
    forms = find_forms(member._replace(sizes=np.diff(graphs.vertex_starts)), legend, options, Deadline(None))
    tables, starts, figures = _tables(graphs.union, forms, graphs.vertex_starts)
    return ManyFindings(tables, {"generators": starts}, figures, figures["decided"])


def symmetries(summary: dict[str, Any], options: IsomorphicOptions) -> str:
    if summary["group_order"] == "1":
        return f"The graph has no symmetry{equivalence(options)}."
    orbits = f"{summary['orbits']:,} orbit{'s' * (summary['orbits'] != 1)}"
    return (
        f"The graph has {in_words(summary['group_order'])} symmetries{equivalence(options)}, with {orbits}."
    )


def _tables(
    graph: SignedGraph, forms: Forms, vertex_starts: np.ndarray
) -> tuple[dict[str, dict[str, Any]], np.ndarray, dict[str, np.ndarray]]:
    """The tables, where each graph's generators start, and each graph's figures."""
    number, vertex, image = forms.generators
    owner = np.searchsorted(vertex_starts, vertex, "right") - 1
    starts = np.searchsorted(owner, np.arange(len(vertex_starts)))
    before = np.r_[0, np.cumsum(run_starts(number))]
    nodes = {"canonical": forms.rank, "orbit": forms.orbit}
    generators = {
        "generator": (before[1:] - 1 - before[starts[owner]]).astype(np.int32),
        "node": Column(vertex, ids=graph.ids),
        "image": Column(image, ids=graph.ids),
    }
    if graph.part is not None:
        generators["part"] = graph.part[vertex]
    if forms.flipped is not None:
        nodes["canonical_flipped"], generators["flipped"] = forms.flipped, forms.generator_flips
    figures = {
        "decided": np.array([each is not None for each in forms.hashes]),
        "hash": np.array(forms.hashes, object),
        "group_order": np.array(forms.orders, object),
        "orbits": np.maximum.reduceat(to_host(forms.orbit), vertex_starts[:-1]).astype(np.int64) + 1,
        "generators": np.diff(before[starts]),
    }
    return {"nodes": nodes, "generators": generators}, starts, figures
