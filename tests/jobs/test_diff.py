"""`diff`, against plain sets and SciPy's assignment."""

import tarfile
from collections import Counter
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

import harary as api
from commands import harary, snapshot, summary_of
from graphs import random_rows
from harary.jobs.diffing.changes import COLUMNS
from report.pages import AWKWARD, Report

pytestmark = pytest.mark.filterwarnings("ignore::harary.HararyWarning")


def signs_of(result, keys):
    """By keys and pair. Only a two-mode graph tells its ends apart."""
    pair = tuple if "part" in result.nodes.column_names else frozenset
    return {
        (*map(row.get, keys), pair([row["source"], row["target"]])): row["sign"]
        for row in result.edges.to_pylist()
    }, pair


def vertices_of(table, keys):
    return {(*map(row.get, keys), row.get("part"), row["node"]): row for row in table.to_pylist()}


def most_in_place(pairs):
    """Of vertices given as their old and their new group, under the best pairing of the groups."""
    grouped = [pair for pair in pairs if None not in pair]
    counts = np.zeros((40, 40), int)
    for pair in grouped:
        counts[pair] += 1
    return counts[linear_sum_assignment(counts, maximize=True)].sum() + pairs.count((None, None))


def check(old, new, found, keys=(), groups=()):
    (before, pair), (now, _) = signs_of(old, keys), signs_of(new, keys)
    expected = {key: ("added", None, now[key]) for key in now.keys() - before.keys()}
    expected |= {key: ("removed", before[key], None) for key in before.keys() - now.keys()}
    expected |= {
        key: ("flipped", before[key], now[key]) for key in before.keys() & now if before[key] != now[key]
    }
    rows = found.changed_edges.to_pylist()
    assert len(rows) == len(expected) and expected == {
        (*map(row.get, keys), pair([row["source"], row["target"]])): (
            row["change"],
            row["old_sign"],
            row["new_sign"],
        )
        for row in rows
    }
    counts = Counter(change for change, *_ in expected.values())
    assert all(found.summary[change] == counts[change] for change in ("added", "removed", "flipped"))
    assert found.summary["kept"] == len(now) - counts["added"] - counts["flipped"]

    before, now, listed = (vertices_of(each, keys) for each in (old.nodes, new.nodes, found.changed_nodes))
    for change, expected in (("added", now.keys() - before), ("removed", before.keys() - now)):
        assert {key for key, row in listed.items() if row["change"] == change} == expected
    for group in groups:
        moved = {key for key, row in listed.items() if row[f"{group}_changed"]}
        assert len(moved) == found.summary[f"{group}_changed"]
        for partition in {key[:-2] for key in now}:
            common = [key for key in before.keys() & now if key[:-2] == partition]
            stayed = most_in_place([(before[key][group], now[key][group]) for key in common])
            assert len(set(common) - moved) == stayed
            renumbered = {
                (row[group], listed[key][f"new_{group}"] if key in listed else before[key][group])
                for key, row in now.items()
                if key[:-2] == partition
            }
            assert len(renumbered) == len(dict(renumbered)) == len({number for _, number in renumbered})


def log(seed, text, regions):
    rows = random_rows(seed, 9, 40) + np.array([1, 1, 0]) * (seed % 3)
    ends = rows[:, :2].astype(str) if text else rows[:, :2].astype(["int16", "uint64"][seed % 2])
    columns = {"source": ends[:, 0], "target": ends[:, 1], "sign": rows[:, 2]}
    return pa.table(columns | {"region": np.random.default_rng(seed).choice(regions, len(rows))})


@settings(max_examples=20)
@given(st.integers(0, 9), st.integers(0, 9), st.booleans(), st.booleans(), st.sampled_from([None, "region"]))
def test_it_finds_what_plain_sets_find(one, other, text, bipartite, by):
    name, group = [("cluster", "cluster"), ("frustration", "camp")][(one + other) % 2]
    options = {"text_ids": text, "bipartite": bipartite, "by": by, "columns": "source,target,sign"}
    old = getattr(api, name)(log(one, text, ["b", "c", None]), **options)
    new = getattr(api, name)(log(other, text, ["a", "b", None]), **options)
    found = api.diff(old, new)
    check(old, new, found, [by] if by else [], [group])
    if by:
        table = found.tables["changed_partitions"]
        assert dict(zip(table[by].to_pylist(), table["added"].to_pylist(), strict=True)) == dict.fromkeys(
            table[by].to_pylist(), 0
        ) | Counter(row[by] for row in found.changed_edges.to_pylist() if row["change"] == "added")


def camps(first):
    """Seven vertices, each a friend of those in its camp and a foe of the others."""
    return [(a, b, 1 if (a in first) == (b in first) else -1) for a in range(7) for b in range(a)]


@pytest.fixture
def folders(tmp_path):
    """Vertex 3 changes camp, so the larger camp, whose number is 0, is now the other one."""
    (names := tmp_path / "names.csv").write_text(f"id,name\n3,{AWKWARD[0]}\n")
    for name, rows in (("old", camps({0, 1, 2, 3})), ("new", [(b, a, s) for a, b, s in camps({0, 1, 2})])):
        np.savetxt(file := tmp_path / f"{name}.csv", rows, "%d", ",")
        config = {"input": file, "output": tmp_path / name, "attributes": names, "trees": 20}
        api.run(config | {"analyses": ["balance", "cluster"]})
    return tmp_path / "old", tmp_path / "new"


def test_one_vertex_moves_and_the_majority_changes(folders, out):
    before = [snapshot(each) for each in folders]
    said = harary("diff", *folders, "-o", out, "--report", "--export", "csv").stdout
    assert "0 ties added, 0 removed and 6 flipped" in said and "1 changed cluster, 6 changed status" in said
    saved = api.load(out)
    rows = vertices_of(saved.changed_nodes, [])
    assert [row["change"] for row in rows.values()] == [*["status"] * 3, "moved", *["status"] * 3]
    assert [rows[None, 3][key] for key in ("name", "old_cluster", "new_cluster")] == [AWKWARD[0], 0, 1]
    assert [rows[None, 0][key] for key in ("old_status", "new_status")] == [1, 0]
    for name in saved.table_names:
        assert all(
            each.metadata[b"description"].decode() == COLUMNS[name][each.name] for each in saved.schema(name)
        )
    page = Report(out)
    assert page.tables["Changed cluster"][-1] == ["3", AWKWARD[0], "0", "1"] and "img" not in page.tags
    assert len((out / "changed_edges.csv").read_text().splitlines()) == 7
    assert [snapshot(each) for each in folders] == before


def test_nothing_changes_between_equal_folders_or_with_the_seed(edges, out, tmp_path):
    old, new = (api.balance(edges, 3000, seed=seed, sampler="random-bfs") for seed in (0, 1))
    assert old.nodes["status"] != new.nodes["status"]
    found = api.diff(old, new, out, report=True, export="csv")
    assert len(found.changed_nodes) == len(found.changed_edges) == found.summary["status_changed"] == 0
    differing = sum(a != b for a, b in zip(old.nodes["status"], new.nodes["status"], strict=True))
    assert api.diff(old, new, status_change=0).summary["status_changed"] == differing
    assert api.write_report(api.diff(old, old), tmp_path / "page").exists()


def test_running_again(folders, out):
    old, new = folders
    harary("diff", old, new, "-o", out, "--report")
    before = snapshot(out)
    assert "up to date" in harary("diff", old, new, "-o", out).stderr and snapshot(out) == before
    assert "--overwrite" in harary("diff", new, old, "-o", out, code=2).stderr
    assert "--overwrite" in harary("match", old.with_suffix(".csv"), "-o", out, code=2).stderr
    assert "status_change was 0.1" in harary("diff", old, new, "-o", out, "--status-change", 0, code=2).stderr
    (out / "changed_edges.parquet").unlink()
    assert "changed_edges.parquet is missing" in harary("diff", old, new, "-o", out, code=2).stderr
    harary("diff", old, old, "-o", out, "--overwrite")
    assert summary_of(out)["diff"]["flipped"] == 0 and "0 flipped" in (out / "report.html").read_text()
    harary("match", old.with_suffix(".csv"), "-o", out, "--overwrite")
    harary("diff", old, new, "-o", out, "--overwrite")
    assert {path.stem for path in snapshot(out)} == {"changed_edges", "changed_nodes", "report", "summary"}
    for inside in (new, old / "diff"):
        assert "does not write into" in harary("diff", old, new, "-o", inside, "--overwrite", code=2).stderr
    assert not (old / "diff").exists()


def test_tables_in_parts(out, tmp_path, monkeypatch):
    monkeypatch.setattr("harary.storage.tables.PART_ROWS", 7)
    for seed in (0, 1):
        api.cluster(log(seed, True, ["a", "b"]), by="region", output=tmp_path / str(seed), parts=True)
    old, new = api.load(tmp_path / "0"), api.load(tmp_path / "1")
    for parts in (True, False):
        check(old, new, api.diff(old, new, out, parts=parts, report=True), ["region"], ["cluster"])
        assert (out / "changed_edges.parquet").is_dir() == parts


@pytest.mark.parametrize(
    "words, message",
    [
        ("match --text-ids", "ids of different types: old holds integer ids, and new text ids"),
        ("match --bipartite", "different kinds: old holds a one-mode graph, and new a two-mode graph"),
        ("match --project source", "and new a projection on the sources"),
        ("match --by region", "different kinds: old holds one graph, and new partitions by region"),
        ("triangles", "different kinds: old holds match, and new triangles"),
        ("isomorphic log.csv", "it holds isomorphic, not a graph"),
    ],
)
def test_folders_that_cannot_be_compared(words, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("log.csv").write_text("source,target,sign,region\n1,2,1,a\n3,2,-1,a\n")
    harary("match", "log.csv", "-o", "old")
    harary(*words.split(), "log.csv", "-o", "new")
    assert message in harary("diff", "old", "new", "-o", "out", code=2).stderr
    assert not Path("out").exists()


def test_keys_of_other_types_failed_partitions_and_graphs_without_edges():
    def match(*rows):
        columns = dict(zip(["source", "target", "sign", "change"], zip(*rows, strict=True), strict=True))
        return api.match(pa.table(columns), by="change", duplicates="error", components="all")

    old = match((1, 2, 1, 7), (1, 2, -1, 8), (5, 5, 1, 9))
    with pytest.raises(api.UsageError, match="keys of different types"):
        api.diff(old, match((1, 2, 1, "a")))
    new = match((1, 2, 1, 7), (2, 1, 1, 7), (2, 1, 1, 8))
    with pytest.warns(api.HararyWarning, match="failed in one of the folders: 1"):
        found = api.diff(old, new)
    assert found.changed_edges.select(["key_change", "change"]).to_pylist() == [
        {"key_change": 8, "change": "flipped"}
    ]
    assert found.summary["nodes_removed"] == 1
    alone = api.canonical([(5, 5, 1)])
    assert api.diff(alone, alone).summary["kept"] == 0


@pytest.mark.parametrize(
    "job, options",
    [
        ("9f45021/whole", {}),
        ("ade38a3/whole", {}),
        ("9f45021/by", {"by": "region"}),
        ("9f45021/window", {"time": "time", "window": "1y"}),
    ],
)
def test_a_folder_of_a_release_beside_one_of_today(job, options, tmp_path, out):
    release, name = job.split("/")
    with tarfile.open(Path(__file__).parents[1] / "fixtures" / "releases" / f"{release}.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    api.frustration(tmp_path / "log.csv", columns="source,target,rating", output=tmp_path / "new", **options)
    old, new = api.load(tmp_path / name), api.load(tmp_path / "new")
    found = api.diff(old, new, out, report=True)
    check(old, new, found, old.summary.get("partitions", {}).get("keys", []), ["camp"])
    assert found.summary["kept"] and "only one of the folders has it" in found.summary["warnings"][0]
    assert api.diff(old, old).summary["status_changed" if name != "window" else "moved"] == 0
    with pytest.raises(api.InputError, match="several inputs"):
        api.diff(tmp_path / "batch", new)
