"""What holds for one graph holds for partitions too: reruns, warnings and exit codes."""

import logging

import numpy as np
import pytest

import harary as api
from commands import harary, snapshot, summary_of, table_of
from graphs import random_rows
from harary.algorithms.verification import checks
from harary.core import messages

WAYS = pytest.mark.parametrize("split", [[], ["--by", "g"]], ids=["whole", "partitions"])


@pytest.fixture
def log(tmp_path):
    def write(groups="ab"):
        lines = [
            f"{u},{v},{sign},{group}\n"
            for group in groups
            for u, v, sign in random_rows(ord(group), 25, 120).tolist()
        ]
        (tmp_path / "log.csv").write_text("source,target,sign,g\n" + "".join(lines))
        return tmp_path / "log.csv"

    return write


@WAYS
def test_canonical_takes_labels_and_notices_their_change(tmp_path, out, split):
    edges, labels = tmp_path / "e.csv", tmp_path / "lab.csv"
    edges.write_text("source,target,sign,g\n1,2,1,x\n2,3,1,x\n")
    command = ["canonical", edges, "--labels", labels, "-o", out, *split]
    labels.write_text("node,label\n1,a\n2,b\n3,a\n")
    harary(*command)
    assert len(set(table_of(out, "nodes")["orbit"].to_pylist())) == 2
    labels.write_text("node,label\n1,a\n2,b\n3,c\n")
    assert "the labels differ" in harary(*command, code=2).stderr
    harary(*command, "--overwrite")
    assert len(set(table_of(out, "nodes")["orbit"].to_pylist())) == 3


@WAYS
def test_another_job_leaves_the_predictions_of_a_file_that_has_changed(log, tmp_path, out, split):
    pytest.importorskip("sklearn")
    pairs, file = tmp_path / "p.csv", log()
    predict = ["predict", file, "--pairs", pairs, "-o", out, *split]
    pairs.write_text("source,target\n1,2\n")
    harary(*predict)
    predictions = table_of(out, "predictions")
    pairs.write_text("source,target\n3,4\n5,6\n")
    harary("triangles", file, "-o", out, *split)
    assert table_of(out, "predictions") == predictions
    assert "the pairs differ" in harary(*predict, code=2).stderr
    pairs.write_text("source,target\n1,2\n")
    assert "up to date" in harary(*predict).stderr and table_of(out, "predictions") == predictions


def test_new_partitions_never_mix_two_files_of_pairs(log, tmp_path, out):
    pytest.importorskip("sklearn")
    pairs, other = tmp_path / "p.csv", ["triangles", log(), "-o", out, "--by", "g"]
    pairs.write_text("source,target\n1,2\n")
    harary("predict", log(), "--pairs", pairs, "-o", out, "--by", "g")
    pairs.write_text("source,target\n3,4\n")
    log("abc")
    assert "predict that new partitions cannot get: the pairs differ" in harary(*other, code=2).stderr
    harary(*other, "--overwrite")
    assert table_of(out, "predictions")["source"].to_pylist() == [3] * 3
    assert "up to date" in harary("predict", log("abc"), "--pairs", pairs, "-o", out, "--by", "g").stderr


@WAYS
def test_another_job_leaves_attributes_whose_file_has_gone(log, tmp_path, out, split):
    (names := tmp_path / "names.csv").write_text("id,name\n1,Ann\n")
    harary("match", log(), "-o", out, "--attributes", names, *split)
    before = table_of(out, "nodes")["name"]
    names.unlink()
    harary("triangles", log(), "-o", out, *split)
    assert table_of(out, "nodes")["name"] == before and "Ann" in before.to_pylist()


@WAYS
@pytest.mark.parametrize("name, code", [("canonical", 3), ("poles", 0)])
def test_a_time_limit_is_never_hidden(tmp_path, out, split, name, code):
    rings = (f"{v},{(v + 1) % 60},-1,{group}\n" for group in "ab" for v in range(60))
    (file := tmp_path / "rings.csv").write_text("source,target,sign,g\n" + "".join(rings))
    for _ in range(2):
        said = harary(name, file, "-o", out, "--time-limit", 1e-9, *split, code=code).stderr
        assert f"The time limit cut {name} short" in said
        assert ("2 of 2 (g = a; g = b)" in said) == bool(split)
    assert summary_of(out)["analyses"][name]["exit_code"] == code


@pytest.mark.parametrize(
    "sweep, warns", [("seed: [0, 1]", 1), ("duplicates: [null, sum]", 1), ("duplicates: [last, sum]", 0)]
)
def test_a_sweep_warns_of_conflicting_rows_unless_it_names_every_rule(tmp_path, write_config, sweep, warns):
    (tmp_path / "in.csv").write_text("1,2,1\n2,1,-2\n2,3,1\n")
    config = write_config(f"input: in.csv\noutput: out\nanalyses: match\nsweep: {{{sweep}}}")
    assert harary("run", config).stderr.count("Pairs with rows of both signs: 1.") == warns


def test_partitions_that_have_gone_are_named_in_every_run(log, out):
    harary("match", log("abc"), "-o", out, "--by", "g")
    for _ in range(3):
        assert (
            "no longer has: 2 of 3 (g = a; g = c)" in harary("match", log("b"), "-o", out, "--by", "g").stderr
        )


@WAYS
@pytest.mark.parametrize("name", ["edges.csv", "report.html"])
def test_a_changed_export_or_report_is_neither_passed_nor_replaced_unasked(log, out, split, name):
    command = ["match", log(), "-o", out, "--export", "csv", "--report", *split]
    harary(*command)
    whole = (out / name).read_bytes()
    (out / name).write_bytes(whole + b"mine")
    before = snapshot(out)
    for again in (
        command,
        ["triangles", log(), "-o", out, *split],
        ["report" if "html" in name else "export", out],
    ):
        assert name in harary(*again, code=2).stderr and snapshot(out) == before
    assert "up to date" in harary(*command, "--overwrite").stderr
    assert not (out / name).read_bytes().endswith(b"mine")
    (out / name).unlink()
    harary(*command)
    assert (out / name).exists()


def test_planning_many_windows_shows_progress(monkeypatch, caplog):
    monkeypatch.setattr(messages, "SECONDS_BETWEEN_LINES", 0)
    rows = {"source": np.arange(5), "target": np.arange(5) + 1, "when": 10**9 + 86_400 * np.arange(5)}
    with caplog.at_level(logging.INFO, "harary"):
        api.match(rows, time="when", window="1d")
    stages = list(dict.fromkeys(line.partition(":")[0] for line in caplog.messages))
    assert stages[stages.index("Partitions") :][:4] == [
        "Partitions",
        "Hashing partitions",
        "Planning",
        "Partitions to compute",
    ]


@WAYS
def test_ratings_without_a_negative_value_stop_the_analyses_that_need_signs(tmp_path, out, split):
    (file := tmp_path / "in.csv").write_text("source,target,rating,g\n1,2,5,a\n2,3,1,a\n3,1,4,a\n")
    for name in ("frustration", "balance", "cluster", "triangles", "centrality", "poles"):
        assert "Give --threshold 3" in harary(name, file, "-o", out, *split, code=2).stderr
    for name in ("match", "canonical"):
        harary(name, file, "-o", out, *split)
    harary("frustration", file, "-o", out, "--threshold", 0, *split)
    assert not any(table_of(out, "edges")["frustrated"].to_pylist())


def test_one_negative_value_anywhere_gives_all_partitions_signs():
    log = {"source": [1, 2, 1], "target": [2, 3, 2], "rating": [5, 1, -1], "g": ["a", "a", "b"]}
    assert api.frustration(log, by="g").overview["failed"].to_pylist() == [False, False]


@WAYS
def test_canonical_keeps_repeated_rows_in_a_folder_whose_edges_took_the_first(log, out, split):
    """A rule would merge them and change its hashes, so it cannot name the folder's."""
    first = ["--duplicates", "first", "-o", out, *split]
    harary("match", log(), *first)
    harary("canonical", log(), "-o", out, *split)
    file = log("abc" if split else "ab")
    harary("triangles", file, *first)
    kept, merged = (
        api.canonical(file, by="g" if split else None, duplicates=rule) for rule in (None, "first")
    )
    if split:
        assert (
            table_of(out, "overview")["canonical_hash"]
            == kept.overview["canonical_hash"]
            != merged.overview["canonical_hash"]
        )
    else:
        assert summary_of(out)["canonical"]["hash"] == kept.summary["hash"] != merged.summary["hash"]
    assert "it kept repeated rows" in harary("canonical", file, *first, code=2).stderr


def test_verifying_stored_partitions_checks_their_components_too(log, out, monkeypatch):
    harary("match", log(), "-o", out, "--by", "g")
    checked, check = [], checks.check_components
    monkeypatch.setattr(
        checks, "check_components", lambda graph: checked.append(graph.node_count) or check(graph)
    )
    harary("match", log(), "-o", out, "--by", "g", "--verify")
    assert sum(checked) == len(table_of(out, "nodes"))


def test_a_partition_that_has_gone_keeps_its_attributes(tmp_path, out):
    (names := tmp_path / "names.csv").write_text("id,name\n1,Ann\n3,Cy\n")
    for rows in ("1,2,1,a\n3,4,1,b\n", "1,2,-1,a\n"):
        (file := tmp_path / "log.csv").write_text(f"source,target,sign,g\n{rows}")
        harary("match", file, "-o", out, "--by", "g", "--attributes", names)
        assert table_of(out, "nodes")["name"].to_pylist() == ["Ann", None, "Cy", None]


def test_attributes_tell_the_parts_of_partitions_apart(tmp_path):
    (names := tmp_path / "names.csv").write_text("id,part,name\n1,0,viewer\n1,1,film\n")
    log = {"source": [1, 2], "target": [1, 1], "sign": [1, -1], "g": ["a", "b"]}
    nodes = api.match(log, by="g", bipartite=True, attributes=names).nodes
    assert nodes["name"].to_pylist() == ["viewer", "film", None, "film"]


@WAYS
def test_users_and_films_with_the_same_numbers_are_not_joined_unasked(tmp_path, split):
    def nodes(rows, *flags, code=0):
        (file := tmp_path / "in.csv").write_text(f"userId,movieId,sign,g\n{rows}")
        said = harary("match", file, "-o", tmp_path / "out", "--overwrite", *split, *flags, code=code).stderr
        return said if code else len(table_of(tmp_path / "out", "nodes"))

    shared = "1,2,1,a\n2,3,-1,a\n"
    assert "Give --bipartite to part them" in nodes(shared, code=2)
    assert [nodes(shared, "--bipartite"), nodes(shared, "--no-bipartite")] == [4, 3]
    assert nodes("1,8,1,a\n2,9,-1,a\n") == 4
