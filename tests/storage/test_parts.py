"""With `--parts` a table is a folder of files, which everything that takes a result takes too."""

import shutil

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import harary as api
from commands import harary
from graphs import random_rows
from harary.core.columns import concatenated, deferred, from_arrow, to_arrow
from harary.storage import commits, tables


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(tables, "PART_ROWS", 40)


@pytest.fixture
def edges(tmp_path):
    rows = np.c_[random_rows(1, 60, 300), np.arange(300) % 3]
    np.savetxt(path := tmp_path / "in.csv", rows, "%d", ",", header="source,target,sign,k", comments="")
    return path


def tables_in(folder):
    saved = api.load(folder)
    return {name: saved.table(name) for name in saved.table_names}


@pytest.mark.parametrize("split", [[], ["--by", "k"]], ids=["one graph", "by"])
def test_parts_in_the_order_of_their_names_are_the_usual_table(edges, tmp_path, split, device):
    whole, parts, flags = (
        tmp_path / "whole",
        tmp_path / "parts",
        [*split, "--device", device.name, "--export", "csv"],
    )
    harary("balance", edges, "-o", whole, "--trees", 9, *flags)
    harary("balance", edges, "-o", parts, "--trees", 9, *flags, "--parts")
    assert len(list((parts / "edges.parquet").iterdir())) > 3 and tables_in(parts) == tables_in(whole)
    for name, table in tables_in(whole).items():
        assert pa.concat_tables(map(pq.read_table, sorted((parts / f"{name}.parquet").iterdir()))) == table
        assert (
            pa.Table.from_batches(api.load(parts).batches(name))
            == table
            == pq.read_table(parts / f"{name}.parquet")
        )
        assert (parts / f"{name}.csv").read_bytes() == (whole / f"{name}.csv").read_bytes()
    counted = duckdb.sql(f"select count(*) from '{parts}/edges.parquet/*.parquet'").fetchall()
    assert counted == [(len(api.load(whole).edges),)]
    assert [api.load(each).summary["format_version"] for each in (whole, parts)] == [1, 2]


def test_a_rerun_changes_the_layout_without_computing_and_adds_to_either(edges, tmp_path, monkeypatch):
    command = ["balance", edges, "-o", out := tmp_path / "out", "--by", "k", "--trees", 9]
    harary(*command)
    before = tables_in(out)
    monkeypatch.setattr("harary.analyses.balance.compute.run_many", None)
    for flags in (["--parts"], [], ["--parts"]):
        harary(*command, *flags)
        assert (out / "nodes.parquet").is_dir() == bool(flags) and tables_in(out) == before
    assert "up to date" in harary(*command, "--parts").stderr
    harary("match", edges, "-o", out, "--by", "k", "--parts", "--report")
    assert api.load(out).nodes.select(before["nodes"].column_names) == before["nodes"]
    assert "mate" in api.load(out).nodes.column_names and (out / "report.html").exists()


def test_a_folder_in_parts_is_an_input_but_not_of_its_own_job(edges, tmp_path):
    harary("match", edges, "-o", out := tmp_path / "out", "--parts")
    assert api.read(out).to_arrow().select([0, 1, 2]) == api.load(out).edges.select([0, 1, 2])
    assert (
        "is an input, and also a result" in harary("match", out / "edges.parquet", "-o", out, code=2).stderr
    )


@pytest.mark.parametrize("harm", ["missing", "changed", "added"])
def test_a_damaged_part_is_noticed_and_repaired(edges, tmp_path, harm):
    harary(*(command := ["match", edges, "-o", out := tmp_path / "out", "--parts"]))
    before, (first, second, *_) = tables_in(out), sorted((out / "edges.parquet").iterdir())
    second.unlink() if harm == "missing" else shutil.copy(
        first, second if harm == "changed" else first.with_stem("part-000099")
    )
    with pytest.raises(api.InputError, match="part-0000"):
        api.load(out).check("edges")
    assert "edges.parquet is changed" in harary(*command, code=2).stderr
    harary(*command, "--overwrite")
    assert tables_in(out) == before and not first.with_stem("part-000099").exists()


def test_a_file_that_a_user_has_put_among_the_parts_stays(edges, tmp_path):
    harary(*(command := ["match", edges, "-o", out := tmp_path / "out", "--parts"]))
    (notes := out / "edges.parquet" / "notes.txt").write_text("mine")
    for lost in (False, True):
        if lost:
            (out / "summary.json").unlink()
        assert "not written by Harary" in harary(*command, "--seed", 1, "--overwrite", code=2).stderr
    assert notes.read_text() == "mine"


@pytest.mark.parametrize("removed", [0, 1])
def test_the_next_job_finishes_a_move_of_parts(edges, tmp_path, monkeypatch, removed):
    harary("match", edges, "-o", out := tmp_path / "out", "--parts")
    command, remove, calls = (
        ["match", edges, "--parts", "--zeros", "positive", "--overwrite", "-o"],
        commits.remove,
        [],
    )

    def remove_or_fail(path):
        calls.append(path)
        return remove(path) if len(calls) <= removed else path.joinpath("absent").read_bytes()

    with monkeypatch.context() as patch:
        patch.setattr(commits, "remove", remove_or_fail)
        harary(*command, out, code=4)
    assert "up to date" in harary(*command, out).stderr
    harary(*command, tmp_path / "undisturbed")
    assert tables_in(out) == tables_in(tmp_path / "undisturbed")


@pytest.mark.parametrize("seed", range(5))
def test_any_slice_of_deferred_tables_is_that_of_the_whole(seed):
    chance = np.random.default_rng(seed)
    parts = [
        pa.table(
            {
                "a": np.arange(rows) + 0.5 * (at % 2) if at % 2 else np.arange(rows),
                **({"b": ["x"] * rows} if at % 3 and rows else {}),
            }
        )
        for at, rows in enumerate(chance.integers(0, 5, 12).tolist())
    ]
    lazy = concatenated(
        [
            deferred(each.schema, [(lambda own=each: own, len(each))]) if at % 4 else from_arrow(each)
            for at, each in enumerate(parts)
        ]
    )
    whole = pa.concat_tables(parts, promote_options="permissive")
    for start, stop in np.sort(chance.integers(0, len(whole) + 3, (30, 2))).tolist():
        assert (
            to_arrow({name: each[start:stop] for name, each in lazy.items()}).to_pydict()
            == whole[start:stop].to_pydict()
        )
