"""`harary graphbplus`: graphB+'s input rules and output file, for scripts that were written against it."""

from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pyarrow as pa
from pyarrow import csv

from harary_kernels.runtime.compiling import announce_first_use
from harary_kernels.runtime.device import to_host

from ..analyses.balance import compute as balance
from ..analyses.balance.spec import BalanceOptions
from ..core.analysis import Context
from ..core.arrays import arrow
from ..core.errors import UsageError
from ..core.messages import note
from ..core.options.reading import ReadOptions
from ..core.options.running import RunOptions
from ..core.paths import Location
from ..execution.sampling import open_sampling
from ..graphs.graphbplus import read_graphbplus
from ..graphs.summary import cleaning_line
from ..io import Source
from ..storage.files import check_writable, replacing
from .devices import device_for, move_to_gpu_if_deep

NODE_HEADER = b"original node ID, percentage node was in agreeable majority\n"
EDGE_HEADER = (
    b"source node ID, destination node ID, percentage edge was in tree, percentage edge was negative\n"
)


def run_graphbplus(source: Location, trees: int, target: Path, running: RunOptions) -> None:
    options = BalanceOptions.parse({"trees": trees})
    if target.exists() and not running.overwrite and not _is_an_output(target):
        raise UsageError(f"{target} exists, and is not an output of graphB+. Use --overwrite to replace it.")
    if target.exists() and isinstance(source, Path) and source.exists() and target.samefile(source):
        raise UsageError(f"{target} is the input. Choose another output file.")
    check_writable(target)
    with Source(source) as opened:
        graph = read_graphbplus(
            source, opened, device_for([opened], {"balance": options}, running.device, ReadOptions())
        )
    note(cleaning_line(graph))
    if running.device == "auto":
        graph = move_to_gpu_if_deep(graph, {"balance": options})
    announce_first_use(graph.device, "balance")

    scope = balance.balanced_scope(graph, options)
    problem, order = balance.build_problem(scope, options)
    with open_sampling(problem, Context()) as sampling:
        counts = {name: to_host(values) for name, values in sampling.draw(trees).counts.items()}

    ids = graph.ids_of(order)
    low, high = np.sort([to_host(problem.source), to_host(problem.target)], axis=0)
    edges = np.argsort(low.astype(np.int64) << 32 | high)
    shares = [_percentages(counts[name][edges], trees) for name in ("in_tree", "negative")]
    with replacing(target) as draft, draft.open("wb") as file:
        _write_rows(file, NODE_HEADER, [ids, _percentages(counts["majority"], trees)])
        _write_rows(file, EDGE_HEADER, [ids.take(arrow(low[edges])), ids.take(arrow(high[edges])), *shares])


def _is_an_output(path: Path) -> bool:
    """Whether `path` is graphB+'s or this command's output, or is empty, as `mktemp` leaves a file."""
    if path.is_file():
        with suppress(OSError), path.open("rb") as file:
            return file.read(len(NODE_HEADER) - 1) in (b"", NODE_HEADER[:-1])
    return False


def _percentages(counts: np.ndarray, trees: int) -> pa.Array:
    """Each count as C's printf gives it to one decimal. Each distinct count is formatted once."""
    coded = arrow(counts).dictionary_encode()
    texts = [f"{100.0 * count / trees:.1f}" for count in coded.dictionary.to_pylist()]
    return pa.array(texts).take(coded.indices)


def _write_rows(file: BinaryIO, header: bytes, columns: list[pa.Array]) -> None:
    file.write(header)
    table = pa.Table.from_arrays(columns, [str(at) for at in range(len(columns))])
    csv.write_csv(table, file, csv.WriteOptions(include_header=False, quoting_style="none"))
