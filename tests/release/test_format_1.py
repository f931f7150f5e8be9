"""Folders of format version 1, which every later release must open. Never write the fixtures again."""

import html
import json
import shutil
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import harary as api
from commands import harary, snapshot, summary_of

FIXTURE = Path(__file__).parents[1] / "fixtures" / "format-1" / "complete"
TABLES = json.loads((FIXTURE / "tables.json").read_text())


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(FIXTURE, tmp_path / "stored")


def test_it_opens_whole(stored):
    results = api.load(stored / "results")
    assert {name: results.table(name).to_pydict() for name in results.table_names} == TABLES
    assert results.summary["balance"]["trees"] == 20
    assert api.write_report(stored / "results").stat().st_size > 0


def test_its_job_is_recognised_as_complete(stored):
    before = snapshot(stored)
    assert "up to date" in harary("run", stored / "job.yaml").stderr
    assert snapshot(stored) == before


def test_one_analysis_can_be_replaced_while_the_others_stay(stored):
    harary("balance", stored / "edges.csv", "-o", stored / "results", "--trees", 5, "--overwrite")
    results = api.load(stored / "results")
    assert len(results.trees) == 5 and results.cycles.to_pydict() == TABLES["cycles"]
    assert results.nodes["cluster"].to_pylist() == TABLES["nodes"]["cluster"]


@pytest.fixture
def batch(tmp_path, monkeypatch):
    """Two inputs with every analysis, attributes, skipped rows and CSV exports."""
    monkeypatch.chdir(shutil.copytree(FIXTURE.with_name("batch"), tmp_path / "batch"))
    return Path("results")


def tables_in(folder):
    return {file.relative_to(folder): pq.read_table(file) for file in folder.rglob("*.parquet")}


@pytest.mark.parametrize("name", [".", "a", "b"])
def test_each_folder_of_a_batch_opens_whole(batch, name):
    results = api.load(batch / name)
    assert all(
        results.table(each) == pq.read_table(batch / name / f"{each}.parquet") for each in results.table_names
    )
    page = html.unescape(api.write_report(batch / name).read_text())
    assert {".": "Yes, isomorphic", "a": "Ann Lee", "b": "Which factions"}[name] in page


def test_a_batch_is_recognised_as_complete(batch):
    before = snapshot(batch)
    assert "computed" in harary("run", "job.yaml", "--set", "verify=false").stderr
    assert {file.name for file, now in snapshot(batch).items() if now != before[file]} == {"overview.parquet"}


@pytest.mark.filterwarnings("ignore::harary.HararyWarning")
def test_the_same_job_still_gives_the_same_files(batch, device):
    again = Path("again")
    assert not api.run("job.yaml", {"output": "again", "device": device.name}).failures
    stored, computed = tables_in(batch), tables_in(again)
    assert stored.keys() == computed.keys()
    for name in stored.keys() - {Path("overview.parquet")}:
        assert computed[name] == stored[name], name
        assert [each.metadata for each in computed[name].schema] == [
            each.metadata for each in stored[name].schema
        ]
        assert (again / name).with_suffix(".csv").read_bytes() == (batch / name).with_suffix(
            ".csv"
        ).read_bytes()
    for name in (".", "a", "b"):
        old, new = (summary_of(folder / name)["analyses"] for folder in (batch, again))
        assert {step: each["fingerprint"] for step, each in new.items()} == {
            step: each["fingerprint"] for step, each in old.items()
        }
