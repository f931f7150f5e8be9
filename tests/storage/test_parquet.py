"""Row groups that were encoded apart and joined under one footer, read by three independent readers."""

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from harary.core.tables import arrow, described
from harary.storage import parquet


@pytest.mark.parametrize("rows", [0, 1, 100, 101, 2_050])
def test_any_number_of_row_groups(rows, tmp_path, monkeypatch):
    duckdb, polars = pytest.importorskip("duckdb"), pytest.importorskip("polars")
    rng = np.random.default_rng(rows)
    table = described(
        node=(pa.array([f"v{at}" for at in range(rows)], pa.string()), "Text"),
        nodes=(pa.array([list(range(at % 4)) for at in range(rows)], pa.list_(pa.int64())), "Lists"),
        flag=(rng.random(rows) < 0.5, "Flags"),
        **{
            f"share{at}": (arrow(rng.integers(0, 9, rows) / 8, rng.random(rows) < 0.9), "Nulls")
            for at in range(16)
        },
    )
    monkeypatch.setattr(parquet, "ROW_GROUP", 100)
    file = tmp_path / "table.parquet"
    parquet.write_parquet(table, file)

    assert pq.read_metadata(file).num_row_groups == max(-(-rows // 100), 1)
    assert pq.read_table(file) == table and pq.read_schema(file).field("flag").metadata == {
        b"description": b"Flags"
    }
    assert polars.read_parquet(file).to_dicts() == table.to_pylist()
    assert duckdb.read_parquet(str(file)).fetchall() == [tuple(row.values()) for row in table.to_pylist()]
    assert parquet.written_by_harary(file)
