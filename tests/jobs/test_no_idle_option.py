"""An option has its effect or is refused, and what would stop a job does so before any work."""

import pytest
from pydantic import Field

import harary as api
from commands import harary, snapshot, summary_of, table_of
from harary.analyses.match import spec
from harary.core.analysis import Analysis
from harary.jobs.registry import ANALYSES


@pytest.fixture
def names(tmp_path):
    (tmp_path / "names.csv").write_text("id,name\n1,Ann\n")
    return tmp_path / "names.csv"


def test_a_changed_default_does_not_pass_for_the_stored_setting(edges, out, monkeypatch):
    class Later(spec.MatchOptions):
        seed: int = Field(7, description="A later release's default.")

    harary("match", edges, "-o", out)
    monkeypatch.setattr(spec, "options", Later)
    assert "seed was 0, now 7. Give --seed 0 to go on" in harary("match", edges, "-o", out, code=2).stderr
    assert "up to date" in harary("match", edges, "-o", out, "--seed", 0).stderr


@pytest.mark.parametrize(
    "columns, clash",
    [
        ({"nodes": {"status": ""}}, "balance and rival both give the column 'status' of nodes"),
        ({"edges": {"sign": ""}}, "the graph and rival both give the column 'sign' of edges"),
        ({"trees": {"height": ""}}, "balance and rival both give the table 'trees'"),
    ],
)
def test_two_analyses_cannot_give_one_name(columns, clash, edges, out, monkeypatch):
    parts = {"name": "rival", "help": "Clashes.", "options": spec.options, "columns": columns}
    parts["cpu_seconds"] = lambda *_: 0
    monkeypatch.setitem(ANALYSES, "rival", type("Rival", (Analysis,), parts)())
    with pytest.raises(api.UsageError, match=clash):
        api.run({"input": edges, "output": out, "analyses": ["balance", "rival"]})
    harary("balance", edges, "-o", out)
    assert clash in harary("rival", edges, "-o", out, "--overwrite", code=2).stderr


def test_a_key_of_attributes_needs_their_table(edges, out, names, write_edges):
    assert "give that table too" in harary("match", edges, "-o", out, "--attributes-key", "id", code=2).stderr
    config = {"inputs": [edges, {"path": write_edges("b.csv")}], "output": out, "attributes_key": "id"}
    with pytest.raises(api.UsageError, match="give that table too"):
        api.run(config)
    config["inputs"][1]["attributes"] = names
    assert ["name" in each.nodes.column_names for each in api.run(config).results.values()] == [False, True]


def test_attributes_go_when_their_job_is_run_without_them(edges, out, names):
    harary("balance", edges, "-o", out, "--attributes", names, "--export", "csv")
    for _ in range(2):
        harary("match", edges, "-o", out)
        assert "name" in table_of(out, "nodes").column_names
    assert "now left out" in harary("balance", edges, "-o", out, code=2).stderr
    before = table_of(out, "nodes")
    harary("balance", edges, "-o", out, "--overwrite")
    assert (
        table_of(out, "nodes") == before.drop_columns("name") and "Ann" not in (out / "nodes.csv").read_text()
    )
    assert "attributes" not in summary_of(out) | summary_of(out)["analyses"]
    assert "up to date" in harary("balance", edges, "-o", out).stderr


def test_a_comparison_has_no_graphml(edges, out, names):
    assert "no GraphML" in harary("isomorphic", edges, edges, "-o", out, "--export", "graphml", code=2).stderr
    assert not out.exists()
    assert "no GraphML" in harary("isomorphic", edges, edges, "-o", out, "--export", "both").stderr
    assert (out / "mapping.csv").exists()
    with pytest.warns(api.HararyWarning, match="does not use attributes"):
        api.run({"input": edges, "output": out / "classes", "analyses": "classes", "attributes": names})


@pytest.mark.parametrize("name", ["trees.csv", "graph.graphml", "report.html", "trees.parquet"])
def test_a_file_in_the_way_is_found_before_the_input_is_read(name, out, tmp_path, write_config):
    out.mkdir()
    (out / name).write_text("mine")
    (tmp_path / "in.csv").write_text("1,2,1\n" * 100_000 + "2,3,what\n")
    config = write_config("input: in.csv\noutput: out\nexport: both\nreport: true")
    for flags in (["--dry-run"], []):
        assert f"{name} was not written by Harary" in harary("run", config, *flags, code=2).stderr


def test_a_dry_run_says_what_the_output_would_refuse_and_changes_nothing(
    edges, out, write_edges, write_config
):
    config = write_config("input: in.csv\noutput: out\ntrees: 5")
    harary("run", config, "--dry-run")
    assert not out.exists()
    assert "it is a file" in harary("run", config, "--dry-run", "--set", f"output={edges}", code=2).stderr
    harary("run", config)
    before = snapshot(out)
    harary("run", config, "--dry-run")
    assert "trees was 5, now 6" in harary("run", config, "--dry-run", "--set", "trees=6", code=2).stderr
    write_edges("in.csv", seed=1)
    assert "contents differ" in harary("run", config, "--dry-run", code=2).stderr
    harary("run", config, "--dry-run", "--overwrite")
    assert snapshot(out) == before
