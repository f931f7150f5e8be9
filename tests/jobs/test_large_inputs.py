"""What only a large input meets, with the thresholds lowered."""

import hashlib
import time

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import harary
from commands import table_of
from graphs import random_rows
from harary.core import memory
from harary.graphs import spilling
from harary.graphs.reading import read_graph
from harary.io import source
from harary.io.open import streams
from harary_kernels.runtime.device import CPU


def test_reading_ahead_changes_neither_the_estimate_nor_the_rows_nor_the_checksum(tmp_path, monkeypatch):
    monkeypatch.setattr(streams, "KEPT_BYTES", 2**18)
    monkeypatch.setattr(streams, "BYTES_AT_ONCE", 2**16)
    monkeypatch.setattr(source, "SAMPLED_BYTES", 2**16)
    np.savetxt(tmp_path / "in.csv", random_rows(0, 10**5, 60_000), "%d", ",")
    plain = harary.read(tmp_path / "in.csv", device="cpu", duplicates="first")
    with source.Source(tmp_path / "in.csv") as ahead:
        ahead.read_ahead()
        time.sleep(0.3)
        assert ahead.estimate_rows() == pytest.approx(60_000, rel=0.05)
        graph = read_graph(ahead, plain.options, CPU)
    assert graph.to_arrow() == plain.to_arrow()
    assert graph.origin.checksum == "sha256:" + hashlib.sha256((tmp_path / "in.csv").read_bytes()).hexdigest()


def test_a_graph_that_cannot_fit_is_refused_before_it_is_read(device, tmp_path, monkeypatch):
    ends = np.arange(3_000_000)
    pq.write_table(pa.table({"source": ends, "target": ends + 1}), tmp_path / "in.parquet")
    monkeypatch.setattr(memory, "room_on", lambda _: 2**20)
    monkeypatch.setattr(source, "parse", None)
    with pytest.raises(
        harary.RunError, match=r"needs at least 83.0 MiB of .*memory, and 1.0 MiB are free. Use"
    ):
        harary.balance(tmp_path / "in.parquet", device=device.name)


@pytest.mark.gpu
def test_a_crowded_gpu_gives_the_same_tables(tmp_path, monkeypatch):
    np.savetxt(tmp_path / "in.csv", random_rows(0, 40, 200), "%d", ",")
    job = {"input": {"path": str(tmp_path / "in.csv"), "duplicates": "first"}, "verify": True}
    job["analyses"] = {"balance": {"trees": 70}, "match": {}, "cluster": {}}
    harary.run(job | {"output": str(tmp_path / "cpu"), "device": "cpu"})
    monkeypatch.setattr(spilling, "CROWDED_SHARE", 0)
    harary.run(job | {"output": str(tmp_path / "gpu"), "device": "gpu"})
    for name in ("nodes", "edges"):
        assert table_of(tmp_path / "gpu", name) == table_of(tmp_path / "cpu", name)
