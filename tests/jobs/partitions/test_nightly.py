"""Running a split job again, after changes, failures and kills."""

import pytest

import harary as api
from commands import harary, snapshot, summary_of, table_of
from harary.analyses.match import compute
from harary.jobs import steps
from harary.storage.step_results import SAVED_STEPS

TRIANGLE = "{0},1,2,1\n{0},2,3,1\n{0},3,{1},-1\n"


@pytest.fixture
def log(tmp_path):
    def write(**corners):
        rows = "".join(
            TRIANGLE.format(*each) if each[1] else f"{each[0]},1,1,1\n" for each in corners.items()
        )
        (tmp_path / "log.csv").write_text(f"team,source,target,sign\n{rows}")
        return tmp_path / "log.csv"

    return write


@pytest.fixture
def run(tmp_path, out):
    def command(*flags, name="balance", code=0):
        return harary(name, tmp_path / "log.csv", "-o", out, "--by", "team", *flags, code=code).stderr

    return command


def teams(out, table="nodes"):
    return sorted(set(table_of(out, table)["team"].to_pylist()))


def is_as_if_new(out, file, *names):
    config = {
        "input": file,
        "output": out.with_name("new"),
        "by": "team",
        "analyses": list(names),
        "overwrite": True,
    }
    new = api.run(config).results["input"]
    return all(
        table_of(out, name).select(new.table(name).column_names) == new.table(name)
        for name in ("nodes", "edges", "trees", "overview")
    )


def test_only_new_and_changed_partitions_are_computed(log, run, out):
    log(b=1, d=4)
    assert "to compute: 2" in run()
    before = snapshot(out)
    assert "up to date" in run() and snapshot(out) == before
    file = log(a=7, b=1, c=8, d=5)
    assert "to compute: 3" in run() and is_as_if_new(out, file, "balance")
    assert "trees was 1000, now 5" in run("--trees", 5, code=2)
    assert "by was 'team', now unset" in harary("balance", file, "-o", out, code=2).stderr


def test_partitions_that_have_gone_are_marked_until_overwrite_removes_them(log, run, out):
    log(a=1, b=4)
    run()
    file = log(b=4, c=5)
    assert "no longer has: 1" in run() and teams(out) == ["a", "b", "c"]
    assert table_of(out, "overview").select(["team", "gone"]).to_pylist()[-1] == {"team": "a", "gone": True}
    assert "they lack match" in run(name="match", code=2)
    assert "to compute: 0" in run("--overwrite") and is_as_if_new(out, file, "balance")


def test_another_file_does_not_replace_results_unasked(log, run, out):
    other = log(a=4).rename(out.with_name("other.csv"))
    log(a=1)
    run()
    assert "results of another input" in harary("balance", other, "-o", out, "--by", "team", code=2).stderr


def test_analyses_of_other_jobs_are_kept_up_to_date(log, run, out):
    log(a=1, b=4)
    run("--row-map")
    run(name="match")
    file = log(a=1, b=4, c=5)
    assert "to compute: 1" in run(name="match") and is_as_if_new(out, file, "balance", "match")
    assert table_of(out, "rows")["row"].to_pylist() == list(range(9))
    assert "to compute: 3" in run("--verify") and summary_of(out)["analyses"]["balance"]["verified"]
    assert "up to date" in run("--verify")


def test_a_failed_partition_is_listed_and_leaves_no_stale_rows(log, run, out):
    log(a=1, b=4, c=5)
    run("--report")
    log(a=1, b=None, c=6)
    for _ in range(2):
        assert "1 of 3 partitions failed:\n  team = b: " in run(code=4)
    assert all(teams(out, table) == ["a", "c"] for table in ("nodes", "edges", "trees"))
    assert table_of(out, "overview")["failed"].to_pylist() == [False, True, False]
    assert "no edge is left" in (out / "report.html").read_text()
    log(a=None, b=None, c=None)
    assert "3 of 3 partitions failed" in run(code=4) and not len(table_of(out, "nodes"))
    file = log(a=1, b=4, c=5)
    run()
    assert is_as_if_new(out, file, "balance")


def test_a_repeated_pair_fails_only_its_partition_and_names_its_lines(log, run, out):
    log(a=1, b=2, c=5)
    assert "team = b: " in (said := run("--duplicates", "error", code=4))
    assert "line 7: repeats the pair of" in said and "line 6" in said and teams(out) == ["a", "c"]


@pytest.mark.parametrize("damaged", [False, True])
def test_a_job_that_is_stopped_resumes(log, run, out, monkeypatch, damaged):
    file, seen, match = log(a=1, b=4, c=5, d=6), [], compute.run

    def run_until_the_third(graph, *rest):
        seen.append(graph)
        if len(seen) == 3:
            raise SystemExit(137)
        return match(graph, *rest)

    monkeypatch.setattr(steps, "SECONDS_BETWEEN_SAVES", 0)
    monkeypatch.setattr(compute, "run", run_until_the_third)
    with pytest.raises(SystemExit):
        api.match(file, by="team", output=out)
    for part in (out / SAVED_STEPS).iterdir() if damaged else ():
        part.write_bytes(part.read_bytes()[:-40] + bytes([255] * 40))
    said = run(name="match")
    assert ("is damaged" in said, len(seen)) == (damaged, 7 if damaged else 5) and not (
        out / SAVED_STEPS
    ).exists()
    assert table_of(out, "nodes") == api.match(file, by="team").nodes


def test_a_damaged_table_is_refused_and_then_repaired(log, run, out):
    file = log(a=1, b=4)
    run()
    (out / "trees.parquet").write_bytes((out / "edges.parquet").read_bytes())
    assert "trees.parquet is changed" in run(code=2)
    run("--overwrite")
    assert is_as_if_new(out, file, "balance")
