"""Tables written a slice at a time from either device, and read by three independent readers."""

import errno
import resource
import signal

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from harary.core.columns import Column
from harary.storage import parquet, tables
from harary_kernels.runtime.device import CPU, GPU

ON_LIBCUDF = pytest.param(GPU, marks=pytest.mark.gpu("pylibcudf"), id="libcudf")


def columns_and_table(rows, device, ids):
    rng = np.random.default_rng(rows)
    vertex, count = rng.integers(0, len(ids), rows, np.int32), rng.integers(0, 9, rows, np.uint32)
    valid, sign = rng.random(rows) < 0.9, rng.choice(np.int8([-1, 1]), rows)
    columns = {
        "mate": Column(device.put(vertex), "Ids", device.put(valid), ids=ids),
        "share": Column(device.put(count), "Shares", device.put(valid), divisor=7),
        "own": Column(device.put(count), "Each with its divisor", divisor=device.put(count + 3)),
        "flag": Column(device.put(sign > 0), "Flags"),
        "sign": Column(device.put(sign), "Signs"),
        "name": Column(pa.array([f"v{at}" for at in range(rows)], pa.string()), "On the host"),
    }
    expected = [
        ids.take(pa.array(vertex, mask=~valid)),
        pa.array(count / 7, mask=~valid),
        count / (count + 3),
        sign > 0,
        sign,
        columns["name"].values,
    ]
    return columns, pa.table(expected, list(columns))


@pytest.fixture
def small_slices(monkeypatch):
    for name, rows in (("ROW_GROUP", 5000), ("GPU_SLICE", 10_000), ("ROWS_FOR_LIBCUDF", 0)):
        monkeypatch.setattr(parquet, name, rows)


@pytest.mark.parametrize("device", [CPU, ON_LIBCUDF])
@pytest.mark.parametrize(
    "ids", [pa.array([-(2**63), 7, 2**53 + 1]), pa.array(["é", "", "007"], pa.large_string())]
)
@pytest.mark.parametrize("rows", [0, 1, 5000, 5001, 25_000])
def test_any_number_of_rows(rows, ids, device, tmp_path, small_slices):
    (columns, table), file = columns_and_table(rows, device, ids), tmp_path / "table.parquet"
    parquet.write_parquet(columns, file, device=device)

    assert pq.read_table(file) == table and parquet.written_by_harary(file)
    described = [field.metadata[b"description"].decode() for field in pq.read_schema(file)]
    assert described == [column.description for column in columns.values()]
    assert ("cudf" in pq.read_metadata(file).created_by.lower()) == (device == GPU and rows > 0)
    duckdb, polars = pytest.importorskip("duckdb"), pytest.importorskip("polars")
    assert polars.read_parquet(file).to_dicts() == table.to_pylist()
    assert duckdb.read_parquet(str(file)).fetchall() == [tuple(row.values()) for row in table.to_pylist()]


@pytest.mark.parametrize("device", [CPU, ON_LIBCUDF])
def test_the_bounds_of_windows_stay_in_utc(device, tmp_path, small_slices):
    moments, file = pa.array([-1, 0, 2**50], pa.timestamp("us", "UTC")), tmp_path / "table.parquet"
    codes = np.arange(12_000, dtype=np.int32) % 3
    columns = {"start": Column(codes, ids=moments), "end": Column(moments.take(codes))}
    parquet.write_parquet(columns, file, device=device)

    assert pq.read_table(file) == pa.table(dict.fromkeys(columns, moments.take(codes)))
    assert all("isAdjustedToUTC=true" in str(each.logical_type) for each in pq.read_metadata(file).schema)
    assert ("cudf" in pq.read_metadata(file).created_by.lower()) == (device == GPU)


@pytest.mark.parametrize("device", [CPU, ON_LIBCUDF])
def test_a_write_that_fails_is_an_error(device, tmp_path, small_slices):
    columns, _ = columns_and_table(25_000, device, pa.array([1, 2]))
    parquet.write_parquet(columns, tmp_path / "whole.parquet", device=device)
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, ((tmp_path / "whole.parquet").stat().st_size // 2, limits[1]))
    try:
        with pytest.raises(OSError) as caught:
            parquet.write_parquet(columns, tmp_path / "cut.parquet", device=device)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert caught.value.errno == errno.EFBIG or "too large" in str(caught.value)


@pytest.mark.gpu("pylibcudf")
def test_parts_share_the_ids_on_the_gpu(tmp_path, small_slices, monkeypatch):
    from harary.core import libcudf

    ids, sent, send = pa.array([3, 5, 8]), [], libcudf._from_arrow
    monkeypatch.setattr(libcudf, "_from_arrow", lambda values: sent.append(values is ids) or send(values))
    monkeypatch.setattr(tables, "PART_ROWS", 1000)
    columns, table = columns_and_table(25_000, GPU, ids)
    tables.write_tables({"edges": columns}, tmp_path, tables.Layout(parts=True, device=GPU))

    assert pq.read_table(tmp_path / "edges.parquet") == table
    assert 1 <= sum(sent) <= tables.GPU_WRITERS
