"""A damaged result is never taken as whole, and `--overwrite` repairs it."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import harary as api
from commands import harary, summary_of
from graphs import random_rows
from harary.io.open import streams
from harary.storage.checksums import UNSEALED

pytestmark = pytest.mark.filterwarnings("ignore::harary.HararyWarning")
FLAGS = ["--trees", 20, "--export", "both"]
FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1" / "complete"


def save_rows(path, seed=0, rows=60):
    np.savetxt(path, random_rows(seed, 25, rows), "%d", ",")
    return path


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    harary("balance", save_rows(folder / "in.csv"), "-o", folder / "out", *FLAGS)
    return folder


@pytest.fixture
def out(whole, tmp_path):
    return shutil.copytree(whole / "out", tmp_path / "out")


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.glob("[!.]*") if file.name != "summary.json"}


def flip(file, bit):
    data = bytearray(file.read_bytes())
    data[bit // 8] ^= 1 << bit % 8
    file.write_bytes(data)


def test_no_flipped_bit_loads(out):
    file = out / "nodes.parquet"
    for bit in np.random.default_rng(0).integers(8 * file.stat().st_size, size=73).tolist():
        flip(file, bit)
        with pytest.raises(api.InputError, match=r"nodes\.parquet: this table is damaged"):
            api.load(out).table("nodes", ["status"])
        flip(file, bit)
    assert len(api.load(out).nodes) == 25


@pytest.mark.parametrize("name", ["nodes", "edges", "trees"])
def test_a_flipped_bit_stops_every_use_until_it_is_repaired(whole, out, name):
    flip(out / f"{name}.parquet", 400)
    balance = ["balance", whole / "in.csv", "-o", out, *FLAGS]
    for command in (balance, [*balance, "--verify"], ["match", whole / "in.csv", "-o", out]):
        assert f"{name}.parquet is changed. Use --overwrite" in harary(*command, code=2).stderr
    assert "damaged" in harary("export", out, "-o", out.with_name("copy"), code=2).stderr
    if name == "edges":
        assert "damaged" in harary("match", out, "-o", out.with_name("next"), code=2).stderr
    harary(*balance, "--overwrite")
    assert contents(out) == contents(whole / "out")


def without_each_key(value, depth):
    for key in value if isinstance(value, dict) and depth else ():
        yield {other: each for other, each in value.items() if other != key}
        yield from (value | {key: less} for less in without_each_key(value[key], depth - 1))


def test_a_summary_that_lacks_any_key_is_refused_and_repaired(whole, out):
    summary = summary_of(out)
    damaged = [
        each
        for each in without_each_key(summary, 2)
        if all(each.get(key) == summary.get(key) for key in UNSEALED)
    ]
    assert len(damaged) > 50
    for each in damaged:
        (out / "summary.json").write_text(json.dumps(each))
        with pytest.raises(api.InputError, match=r"summary\.json"):
            api.load(out)
        harary("balance", whole / "in.csv", "-o", out, "--trees", 20, "--overwrite")
        assert contents(out) == contents(whole / "out") and api.load(out).summary.keys() == summary.keys()


def edges_against(result, column):
    """The count of positive edges between the groups of a column, and of negative edges within them."""
    group = dict(zip(*result.nodes.select(["node", column]).to_pydict().values(), strict=True))
    edges = result.edges.to_pylist()
    return sum((group[edge["source"]] == group[edge["target"]]) == (edge["sign"] < 0) for edge in edges)


def test_a_summary_of_release_0_1_that_lacks_a_key_is_repaired(tmp_path):
    folder = shutil.copytree(FORMAT_1, tmp_path / "stored")
    summary, nodes = summary_of(folder / "results"), api.load(folder / "results").nodes
    records = [
        summary | {"analyses": less} for less in without_each_key(summary["analyses"], 2) if "balance" in less
    ]
    for each in [*without_each_key(summary, 1), *records[:9]]:
        shutil.copytree(FORMAT_1, folder, dirs_exist_ok=True)
        (folder / "results" / "summary.json").write_text(json.dumps(each))
        harary("run", folder / "job.yaml", "--overwrite")
        repaired = api.load(folder / "results")
        # Several splits are optimal, and a new search need not choose the stored one.
        settled = nodes.drop_columns(["camp", "cluster"])
        assert repaired.nodes.select(settled.column_names) == settled
        assert edges_against(repaired, "cluster") == summary["cluster"]["disagreements"]
        frustrated = edges_against(repaired, "camp")
        assert frustrated == summary["frustration"]["lower"] == 4


@pytest.mark.parametrize("damage", [Path.unlink, lambda file: file.write_bytes(file.read_bytes()[:-200])])
def test_another_graph_replaces_every_file_of_a_lost_summary_and_no_other(whole, out, damage):
    harary("report", out)
    damage(out / "summary.json")
    (out / "cycles.csv").write_text("mine,too\n")
    harary("match", save_rows(out.with_name("other.csv"), 1), "-o", out, "--overwrite")
    assert contents(out).keys() == {"cycles.csv", "report.html", "graph.graphml"} | {
        f"{table}.{kind}" for table in ("nodes", "edges") for kind in ("csv", "parquet")
    }
    assert all(b"status" not in contents(out)[name] for name in ("nodes.csv", "graph.graphml"))


def test_a_changed_export_stays_until_overwrite(whole, out):
    (out / "nodes.csv").write_text("node,degree\n")
    assert "nodes.csv is changed" in harary("balance", whole / "in.csv", "-o", out, *FLAGS, code=2).stderr
    assert (out / "nodes.csv").read_text() == "node,degree\n"
    harary("balance", whole / "in.csv", "-o", out, *FLAGS, "--overwrite")
    assert contents(out) == contents(whole / "out")


@pytest.mark.parametrize("released", [False, True])
def test_a_loaded_folder_never_mixes_two_results(whole, out, released):
    if released:
        shutil.rmtree(out)
        shutil.copytree(FORMAT_1 / "results", out)
    saved = api.load(out)
    nodes = saved.nodes
    harary("balance", save_rows(out.with_name("other.csv"), 1), "-o", out, "--trees", 20, "--overwrite")
    assert saved.nodes == nodes
    with pytest.raises(api.InputError, match="written again after it was loaded"):
        saved.table("edges")


@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.parametrize("at_read", [1, 2, 3])
def test_an_input_replaced_during_the_read_never_gets_the_other_checksum(
    tmp_path, monkeypatch, in_place, at_read
):
    file, newer = save_rows(tmp_path / "in.csv", 0, 30_000), save_rows(tmp_path / "newer.csv", 1, 31_000)
    old, reads, passing = api.read(file), iter(range(1, 99)), streams.StoredFile._fetch

    def replacing(stored, offset, size):
        data = passing(stored, offset, size)
        if next(reads) == at_read:
            file.write_bytes(newer.read_bytes()) if in_place else newer.replace(file)
        return data

    monkeypatch.setattr(streams.StoredFile, "_fetch", replacing)
    if in_place:
        with pytest.raises(api.InputError):
            api.match(file, output=tmp_path / "out")
    else:
        assert api.match(file, output=tmp_path / "out").graph.to_arrow() == old.to_arrow()
        assert summary_of(tmp_path / "out")["input"]["checksum"] == old.origin.checksum


def test_attributes_replaced_during_the_job_are_not_stored(whole, tmp_path, monkeypatch):
    from harary.analyses.match import compute

    names, run = tmp_path / "names.csv", compute.run
    names.write_text("id,name\n1,Ann\n")
    monkeypatch.setattr(compute, "run", lambda *given: names.write_text("id,name\n1,Bo\n") and run(*given))
    with pytest.raises(api.RunError, match="changed while it was read"):
        api.match(whole / "in.csv", output=tmp_path / "out", attributes=names)
