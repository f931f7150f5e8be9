"""A Hive folder whose keys are the job's: each file is read by itself, and only if it has changed."""

import os
import shutil

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import harary
from harary.io.open import StoredFile
from harary.storage.memo import MEMO

pytestmark = pytest.mark.filterwarnings("ignore::harary.HararyWarning")


def write(lake, region, month, seed, more=""):
    chance, file = np.random.default_rng(seed), lake / f"region={region}" / f"2020-{month:02}.csv"
    rows = np.c_[chance.integers(10, 30, (40, 2)), chance.integers(1, 10, (40, 2))]
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(
        "source,target,weight,day\n"
        + "".join(f"{a},{b},{c},2020-{month:02}-0{d}\n" for a, b, c, d in rows)
        + more
    )
    return file


@pytest.fixture
def lake(tmp_path):
    for seed, (region, month) in enumerate([("north", 1), ("north", 2), ("south", 1), ("7", 3)]):
        write(tmp_path / "lake", region, month, seed, "1,2,what,2020-01-01\n" * (seed == 2))
    return tmp_path / "lake"


@pytest.fixture
def run(lake, tmp_path, monkeypatch):
    """run(**options): the files that a job opens. Its tables must be those of one pass through the lake."""
    opened, open_file = set(), StoredFile._open
    monkeypatch.setattr(
        StoredFile, "_open", lambda file: opened.add(file.name.split("region=")[1]) or open_file(file)
    )

    def run(**options):
        options = {"by": "region", "threshold": 4.5, "bad_rows": "skip"} | options
        expected = harary.balance(lake, 4, **options)
        opened.clear()
        found = harary.balance(lake, 4, output=tmp_path / "out", **options)
        assert (found.nodes, found.edges, found.tables) == (expected.nodes, expected.edges, expected.tables)
        for key in ("input", "graph"):
            assert found._saved.summary[key] == expected._saved.summary[key]
        return sorted(opened)

    return run


def test_a_rerun_reads_only_the_files_of_partitions_that_have_changed(lake, run):
    assert len(run()) == 4 and run() == []
    write(lake, "east", 1, 9)
    assert run() == ["east/2020-01.csv"]
    write(lake, "north", 3, 10)
    assert run() == [f"north/2020-0{month}.csv" for month in (1, 2, 3)]
    assert len(run(overwrite=True)) == 6


def test_a_new_month_leaves_the_files_of_earlier_windows_unread(lake, run):
    run(time="day", window="1mo")
    write(lake, "north", 3, 10)
    assert run(time="day", window="1mo") == ["north/2020-03.csv"]


def test_a_change_that_keeps_the_size_and_the_time_is_noticed(lake, run):
    run()
    before = (file := lake / "region=7" / "2020-03.csv").stat()
    assert write(lake, "7", 3, 99).stat().st_size == before.st_size
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert run() == ["7/2020-03.csv"]


def test_a_text_id_in_a_new_file_changes_every_partition(lake, run):
    run()
    write(lake, "west", 1, 5, "Ann,Bob,1,2020-01-01\n")
    assert len(run()) == 5


def test_a_damaged_memo_only_costs_reading(lake, run, tmp_path):
    run(row_map=True)
    data = (memo := tmp_path / "out" / MEMO).read_bytes()
    memo.write_bytes(data[:200] + bytes(50) + data[250:])
    assert len(run(row_map=True)) == 4


def test_parquet_files_keep_their_types(lake, run):
    shutil.rmtree(lake)
    for region in (1, 2):
        (folder := lake / f"region={region}").mkdir(parents=True)
        ends = {
            end: pa.array([1, 2, 3 + region], pa.int32())[::step]
            for end, step in [("source", 1), ("target", -1)]
        }
        pq.write_table(pa.table(ends | {"weight": [1, 9, 9]}), folder / "part-0.parquet")
    assert len(run()) == 2 and run() == []
