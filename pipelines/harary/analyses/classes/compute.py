"""Which of many graphs are the same up to relabelling."""

import numpy as np
import pyarrow as pa

from harary_kernels.runtime.device import to_host

from ...core.analysis import Context, Findings
from ...core.arrays import arrow, text_array
from ...core.graph import SignedGraph
from ..isomorphic.comparing import compare, equivalence
from ..isomorphic.comparison import EXIT_CODES
from ..isomorphic.compute import cpu_seconds
from ..isomorphic.grouping import ranks
from ..isomorphic.members import sizes_in
from ..isomorphic.spec import IsomorphicOptions

__all__ = ["cpu_seconds", "run"]


def run(graphs: list[SignedGraph], options: IsomorphicOptions, context: Context) -> Findings:
    _, found, seconds = compare(graphs, options)
    decided = ~to_host(found.undecided)
    number = np.zeros(len(decided), np.int32)
    number[decided] = ranks(to_host(found.witness.model)[decided])
    counts = [len(sizes_in(graph)) for graph in graphs]
    file = text_array([graph.origin.name for graph in graphs]).cast(pa.string())
    columns = {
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
    if summary["undecided"]:
        headline += f" Undecided when time ran out: {summary['undecided']:,} more graphs."
    exit_code = EXIT_CODES["undecided" if summary["undecided"] else "yes"]
    return Findings(headline, summary, {"classes": columns}, {"classes": seconds}, exit_code)
