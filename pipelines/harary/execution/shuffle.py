"""Sends rows to their buckets with Dask's peer-to-peer shuffle, in frames of cuDF or of pandas."""

import importlib
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import dask
import numpy as np
import pyarrow as pa
from distributed import Client, Future

from ..core.arrays import TEXT
from ..core.devices import gpu_problem, import_problem
from ..graphs.routing import BUCKET
from .spill import evaluate, evaluate_and_spill


def has_dask_cudf() -> bool:
    return not (gpu_problem() or import_problem("dask_cudf"))


def shuffle(
    client: Client,
    tables: Sequence[tuple[Callable[..., pa.Table], list[Future]]],
    schema: pa.Schema,
    count: int,
    order: list[str],
    on_gpus: bool,
) -> list[Future]:
    """A future for each bucket. Each of the `tables` is a function and the futures of its inputs."""
    import dask.dataframe as dd

    # Dask gives each worker a range of outputs. Neighbouring buckets are needed at once, so spread them.
    outputs = np.argsort(np.argsort(np.arange(count) * 0.618033988749895 % 1)).astype(np.int32)
    as_frame = partial(_as_frame, outputs, on_gpus)
    frames = [dask.delayed(partial(as_frame, function), "route")(*inputs) for function, inputs in tables]
    rows = dd.from_delayed(frames, as_frame(schema.empty_table), verify_meta=False)
    shuffled = rows.set_index(BUCKET, divisions=list(range(count + 1)), shuffle_method="p2p").to_delayed()
    kept = schema.remove(schema.get_field_index(BUCKET))
    spill = dask.delayed(partial(evaluate_and_spill, partial(_in_order, kept, order)), "bucket")
    return list(client.compute([spill(shuffled[each]) for each in outputs.tolist()]))


def _as_frame(outputs: np.ndarray, on_gpu: bool, function: Callable[..., pa.Table], *inputs: Any) -> Any:
    table = evaluate(function, *inputs)
    table = table.set_column(
        table.schema.get_field_index(BUCKET), BUCKET, pa.array(outputs).take(table[BUCKET])
    )
    if on_gpu:
        importlib.import_module("dask_cudf")
        return importlib.import_module("cudf").DataFrame.from_arrow(table)
    text = importlib.import_module("pandas").StringDtype("pyarrow")
    return table.to_pandas(split_blocks=True, use_threads=False, types_mapper={TEXT: text}.get)


def _in_order(schema: pa.Schema, order: list[str], frame: Any) -> pa.Table:
    if hasattr(frame, "to_pylibcudf"):
        return frame.sort_values(order).to_arrow(preserve_index=False).select(schema.names).cast(schema)
    rows = pa.Table.from_pandas(frame, schema, preserve_index=False, nthreads=1).replace_schema_metadata()
    return rows.take(np.lexsort([frame[name].to_numpy() for name in reversed(order)]))
