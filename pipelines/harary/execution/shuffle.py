"""Sends rows to their buckets with Dask's peer-to-peer shuffle, in frames of cuDF or of pandas.

A frame of cuDF holds the rows themselves. One of pandas holds *parcels*: all that one table has for one
bucket, as a compressed Arrow stream. Dask sorts and copies each frame several times, which then costs little.
"""

import importlib
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import dask
import numpy as np
import pyarrow as pa
from distributed import Client, Future, futures_of

from ..core.arrays import numbers_of, whole
from ..core.devices import gpu_problem, import_problem
from ..graphs.routing import BUCKET, CELL, POSITION, sorted_by
from .spill import evaluate, evaluate_and_spill

PARCELS = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)


def has_dask_cudf() -> bool:
    return not (gpu_problem() or import_problem("dask_cudf"))


def shuffle(
    client: Client,
    tables: Sequence[tuple[Callable[..., pa.Table], list[Future]]],
    schema: pa.Schema,
    count: int,
    on_gpus: bool,
) -> list[Future]:
    """A future for each bucket. Each of the `tables` is a function and the futures of its inputs."""
    import dask.dataframe as dd

    # Dask gives each worker a range of outputs. Neighbouring buckets are needed at once, so spread them.
    outputs = np.argsort(np.argsort(np.arange(count) * 0.618033988749895 % 1)).astype(np.int32)
    as_frame, as_table = (_to_cudf, _from_cudf) if on_gpus else (_to_parcels, _from_parcels)
    route = partial(_routed, partial(as_frame, outputs))
    frames = [dask.delayed(partial(route, function), "route")(*inputs) for function, inputs in tables]
    empty, kept = as_frame(outputs, schema.empty_table()), schema.remove(schema.get_field_index(BUCKET))
    spilled = (
        dd.from_delayed(frames, empty, verify_meta=False)
        .set_index(BUCKET, divisions=list(range(count + 1)), shuffle_method="p2p")
        .map_partitions(
            partial(evaluate_and_spill, partial(as_table, kept)), meta=empty, enforce_metadata=False
        )
    )
    buckets = {each.key[1]: each for each in futures_of(client.persist(spilled))}
    return [buckets[each] for each in outputs.tolist()]


def _routed(as_frame: Callable[[pa.Table], Any], function: Callable[..., pa.Table], *inputs: Any) -> Any:
    return as_frame(evaluate(function, *inputs))


def _to_cudf(outputs: np.ndarray, rows: pa.Table) -> Any:
    importlib.import_module("dask_cudf")
    rows = rows.set_column(rows.schema.get_field_index(BUCKET), BUCKET, pa.array(outputs).take(rows[BUCKET]))
    return importlib.import_module("cudf").DataFrame.from_arrow(rows)


def _from_cudf(schema: pa.Schema, frame: Any) -> pa.Table:
    order = [name for name in (CELL, POSITION) if name in schema.names]
    return frame.sort_values(order).to_arrow(preserve_index=False).select(schema.names).cast(schema)


def _to_parcels(outputs: np.ndarray, rows: pa.Table) -> Any:
    rows = sorted_by(BUCKET, rows)
    bucket = numbers_of(whole(rows[BUCKET]))
    starts, stream, ends = np.flatnonzero(np.diff(bucket, prepend=-1)), pa.BufferOutputStream(), [0]
    kept = rows.drop_columns(BUCKET).combine_chunks()
    for start, stop in pairwise([*starts.tolist(), len(rows)]):
        with pa.ipc.new_stream(stream, kept.schema, options=PARCELS) as writer:
            writer.write_table(kept[start:stop])
        ends.append(stream.tell())
    buffers = [None, pa.py_buffer(np.array(ends)), stream.getvalue()]
    parcels = {
        BUCKET: outputs[bucket[starts]],
        POSITION: numbers_of(whole(kept[POSITION]))[starts],
        "rows": pa.Array.from_buffers(pa.large_binary(), len(starts), buffers),
    }
    as_bytes = {pa.large_binary(): importlib.import_module("pandas").ArrowDtype(pa.large_binary())}
    return pa.table(parcels).to_pandas(use_threads=False, types_mapper=as_bytes.get)


def _from_parcels(schema: pa.Schema, frame: Any) -> pa.Table:
    parcels = pa.array(frame["rows"])
    in_turn = (parcels[at].as_buffer() for at in np.argsort(frame[POSITION].to_numpy()).tolist())
    alone = pa.ipc.IpcReadOptions(use_threads=False)
    batches = (batch for each in in_turn for batch in pa.ipc.open_stream(each, options=alone))
    rows = pa.Table.from_batches(batches, schema).combine_chunks()
    return sorted_by(CELL, rows) if CELL in schema.names else rows
