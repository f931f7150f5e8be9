"""What a command does to a folder that already holds something."""

import errno
import json
from pathlib import Path

import pytest

import harary as api
from commands import harary, snapshot, summary_of, table_of
from harary.storage.folder import open_folder


def test_a_folder_has_the_promised_files_and_keys(device, edges, out):
    printed = harary("balance", edges, "-o", out, "--trees", 40, "--device", device.name).stdout
    assert str(out) in printed and "40 trees" in printed
    summary = summary_of(out)
    assert (summary["format_version"], summary["device"]) == (1, device.name)
    assert summary["config"]["analyses"]["balance"]["trees"] == 40
    assert summary["graph"]["edges"] == len(table_of(out, "edges"))
    assert {"read", "balance", "write"} <= summary["timings"].keys()
    assert summary["balance"]["resumed_trees"] == 0 and "harary" in summary["versions"]
    assert table_of(out, "trees")["tree"].to_pylist() == list(range(40))
    for name in ("nodes", "edges", "trees"):
        assert all(field.metadata[b"description"] for field in table_of(out, name).schema)


@pytest.mark.parametrize("again", [[], ["--overwrite"], ["--device", "cpu", "--duplicates", "mean"]])
def test_the_same_command_does_nothing(edges, out, again):
    first = harary("balance", edges, "-o", out).stdout
    before = snapshot(out)
    second = harary("balance", edges, "-o", out, *again)
    assert (second.stdout, snapshot(out)) == (first, before)
    assert "up to date" in second.stderr


@pytest.mark.parametrize(
    "flags, reason",
    [(["--trees", 7], "trees was 1000, now 7"), (["--zeros", "positive"], "zeros was 'drop'")],
)
def test_other_settings_need_overwrite(edges, out, flags, reason):
    harary("balance", edges, "-o", out)
    before = snapshot(out)
    assert reason in harary("balance", edges, "-o", out, *flags, code=2).stderr
    assert snapshot(out) == before
    harary("balance", edges, "-o", out, *flags, "--overwrite")
    assert snapshot(out) != before


def test_another_analysis_adds_its_columns_and_can_be_replaced_alone(edges, out):
    harary("balance", edges, "-o", out, "--trees", 9)
    harary("match", edges, "-o", out)
    mates = table_of(out, "nodes")["mate"]
    assert table_of(out, "nodes")["status"] == api.balance(edges, 9).nodes["status"]
    harary("balance", edges, "-o", out, "--trees", 10, "--overwrite")
    assert table_of(out, "nodes")["mate"] == mates
    assert table_of(out, "nodes")["status"] == api.balance(edges, 10).nodes["status"]
    assert summary_of(out)["config"]["analyses"].keys() == {"balance", "match"}


def test_overwrite_removes_only_what_harary_wrote(edges, write_edges, out):
    harary("balance", edges, "-o", out, "--export", "csv")
    (out / "notes.txt").write_text("mine")
    write_edges("in.csv", seed=1)
    assert "contents differ" in harary("match", edges, "-o", out, code=2).stderr
    harary("match", edges, "-o", out, "--overwrite")
    names = {file.name for file in snapshot(out)}
    assert names == {"nodes.parquet", "edges.parquet", "nodes.csv", "edges.csv", "summary.json", "notes.txt"}
    assert "status" not in table_of(out, "nodes").column_names
    assert "status" not in (out / "nodes.csv").read_text()
    assert "mate" in (out / "nodes.csv").read_text()


@pytest.mark.parametrize("name", ["nodes.parquet", "trees.parquet", "summary.json", "edges.csv"])
def test_a_file_of_the_user_is_never_replaced(edges, out, name):
    out.mkdir()
    (out / name).write_text("{}")
    assert name in harary("balance", edges, "-o", out, "--overwrite", "--export", "csv", code=2).stderr
    assert (out / name).read_text() == "{}"


@pytest.mark.parametrize("name", ["nodes.parquet", "trees.parquet", "summary.json"])
@pytest.mark.parametrize("damage", [Path.unlink, lambda file: file.write_bytes(file.read_bytes()[:50])])
def test_a_damaged_result_is_not_taken_for_complete(edges, out, name, damage):
    harary("balance", edges, "-o", out)
    nodes = table_of(out, "nodes")
    damage(out / name)
    assert "--overwrite" in harary("balance", edges, "-o", out, code=2).stderr
    harary("balance", edges, "-o", out, "--overwrite")
    assert api.load(out).nodes == nodes


def test_old_results_outlive_a_full_disk(edges, out, monkeypatch):
    harary("balance", edges, "-o", out)
    before = snapshot(out)

    def fail(table, path, *others):
        path.write_bytes(b"PAR1")
        raise OSError(errno.ENOSPC, "full")

    monkeypatch.setattr("harary.storage.tables.write_parquet", fail)
    assert "No space left" in harary("balance", edges, "-o", out, "--trees", 3, "--overwrite", code=4).stderr
    assert snapshot(out) == before


@pytest.mark.parametrize("moves", range(4))
def test_a_job_that_dies_while_moving_files_is_finished_by_the_next(edges, out, monkeypatch, moves):
    harary("balance", edges, "-o", out)
    replace, left = Path.replace, iter(range(moves))

    def dying(source, target):
        if Path(target).parent == out and next(left, None) is None:
            raise KeyboardInterrupt
        return replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", dying)
        harary("balance", edges, "-o", out, "--trees", 3, "--overwrite", code=130)
    assert not (out / "summary.json").exists()
    assert "up to date" in harary("balance", edges, "-o", out, "--trees", 3).stderr
    assert api.load(out).nodes == api.balance(edges, 3).nodes


def test_two_jobs_cannot_write_one_folder(edges, out):
    with open_folder(out):
        assert "another job" in harary("balance", edges, "-o", out, code=2).stderr
    harary("balance", edges, "-o", out)


def test_the_output_is_checked_before_the_input_and_a_failure_leaves_no_folder(edges, out):
    assert "it is a file" in harary("balance", "absent.csv", "-o", edges, code=2).stderr
    assert "absent.csv" in harary("balance", "absent.csv", "-o", out, code=2).stderr
    assert not out.exists()


def test_a_newer_format_is_refused_by_name(edges, out):
    harary("balance", edges, "-o", out)
    (out / "summary.json").write_text(json.dumps(summary_of(out) | {"format_version": 99}))
    with pytest.raises(api.InputError, match="format version 99"):
        api.load(out)


@pytest.mark.parametrize("name", ["balance", "match"])
def test_verifying_a_stored_result_does_not_compute_it_again(name, edges, out, monkeypatch):
    harary(name, edges, "-o", out)
    before = [table_of(out, table) for table in ("nodes", "edges")]
    monkeypatch.setattr(f"harary.analyses.{name}.compute.run", None)
    harary(name, edges, "-o", out, "--verify", "--device", "cpu")
    assert summary_of(out)["analyses"][name]["verified"]["library"] == "scipy"
    assert [table_of(out, table) for table in ("nodes", "edges")] == before
