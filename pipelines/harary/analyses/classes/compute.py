"""Which of many graphs are the same up to relabelling."""

from typing import Any

import numpy as np
import pyarrow as pa

from harary_kernels.runtime.device import to_host

from ...algorithms.isomorphism.comparing import compare, cpu_seconds, equivalence
from ...algorithms.isomorphism.grouping import ranks
from ...algorithms.isomorphism.members import sizes_in
from ...core.analysis import Context, Findings
from ...core.arrays import arrow, filled, text_array
from ...core.comparison import EXIT_CODES
from ...core.deadline import Deadline, TimeLimit
from ...core.graph import SignedGraph
from .spec import ClassesOptions

__all__ = ["cpu_seconds", "run"]


def run(graphs: list[SignedGraph], options: ClassesOptions, context: Context) -> Findings:
    _, found, seconds = compare(graphs, options)
    decided = ~to_host(found.undecided)
    number = np.zeros(len(decided), np.int32)
    number[decided] = ranks(to_host(found.witness.model)[decided])
    counts = [len(sizes_in(graph)) for graph in graphs]
    file = text_array([graph.origin.name for graph in graphs]).cast(pa.string())
    columns: dict[str, Any] = {
        "file": file.take(arrow(np.repeat(np.arange(len(counts)), counts))),
        "index": np.concatenate([np.arange(count) for count in counts]),
        "class": arrow(number, decided),
    }
    sizes = np.bincount(number[decided])
    summary = {
        "graphs": len(decided),
        "classes": len(sizes),
        "largest_class": int(sizes.max(initial=0)),
        "undecided": int((~decided).sum()),
    }
    headline = f"Classes{equivalence(options)}: {len(sizes):,}, among {decided.sum():,} graphs."
    if options.hash:
        deadline = TimeLimit(None if options.time_limit is None else max(options.time_limit - seconds, 0))
        columns |= _hash_columns(graphs, options, deadline)
        summary["undecided"] = int((~decided | filled(columns["hash"].is_null())).sum())
        seconds += deadline.elapsed
    if summary["undecided"]:
        headline += (
            f" Undecided when time ran out: {summary['undecided']:,} {'' if options.hash else 'more '}graphs."
        )
    exit_code = EXIT_CODES["undecided" if summary["undecided"] else "yes"]
    return Findings(headline, summary, {"classes": columns}, {"classes": seconds}, exit_code)


def _hash_columns(
    graphs: list[SignedGraph], options: ClassesOptions, deadline: Deadline
) -> dict[str, pa.Array]:
    from ...algorithms.canonical.forms import find_forms, subject_of

    hashes, orders = [], []
    for index, graph in enumerate(graphs):
        own = options.model_copy(update={"labels": options.labels[index : index + 1]})
        forms = find_forms(*subject_of(graph, own), own, deadline)
        hashes += forms.hashes
        orders += forms.orders
    return {"hash": pa.array(hashes, pa.string()), "group_order": pa.array(orders, pa.string())}
