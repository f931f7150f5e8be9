"""A projection in every way of running a job: in partitions, in a sweep, again, and under each analysis."""

import warnings

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pytest

import harary as api
from commands import harary, summary_of, table_of

pytestmark = pytest.mark.filterwarnings("ignore::harary.HararyWarning")


@pytest.fixture(scope="module")
def votes():
    """Members and bills share numbers. Some votes are repeated, and one chamber has a single member."""
    random, rows = np.random.default_rng(0), 3000
    member, bill, chamber = (random.integers(0, count, rows) for count in (14, 60, 3))
    vote = np.where((member % 2 == bill % 2) | (bill % 3 == 0), 1, -1) * random.choice(
        [1] * 8 + [0, -1], rows
    )
    chamber = np.where((member == 3) & (bill < 5), 3, chamber)
    return pa.table({"source": member, "target": bill, "sign": vote, "chamber": chamber})


@pytest.fixture
def file(votes, tmp_path):
    pyarrow.csv.write_csv(votes, tmp_path / "votes.csv")
    return tmp_path / "votes.csv"


@pytest.mark.parametrize(
    "options",
    [
        {"project": "source", "agreement_threshold": "mean", "min_common": 20},
        {"project": "target", "min_abs": 0.5},
        {"project": "source", "backbone": "sdsm", "min_common": 0},
    ],
)
def test_each_partition_equals_a_job_on_its_rows(votes, device, options):
    together = api.triangles(votes, by="chamber", device=device.name, verify=True, **options)
    assert together.edges.num_rows > 20
    for figures in together.overview.to_pylist():
        is_own = pc.field("chamber") == figures["chamber"]
        alone = api.triangles(votes.filter(is_own), device="cpu", **options)
        for name in ("nodes", "edges"):
            assert getattr(together, name).filter(is_own).drop_columns("chamber") == getattr(alone, name)
        conflicts = api.read(votes.filter(is_own), bipartite=True, device="cpu").edges.conflict.sum()
        expected = alone.graph.summary | {"rows": len(votes.filter(is_own)), "conflicting_pairs": conflicts}
        if "agreement_threshold" in options:
            expected["subtracted"] = alone.graph.origin.detected["mean_agreement"]
        assert {name: figures[name] for name in expected} == expected


@pytest.mark.parametrize("name", ["frustration", "triangles"])
def test_an_analysis_of_rows_sees_the_ties(name, votes, device):
    graph = api.read(votes, project="source", agreement_threshold="mean", device=device.name)
    plain = api.read(graph.to_networkx(), device=device.name)
    found, expected = (getattr(api, name)(each, directed=True, verify=True) for each in (graph, plain))
    assert found.nodes == expected.nodes
    assert api.canonical(graph).summary == api.canonical(plain).summary


def test_centrality_takes_a_tie_both_ways(votes, device):
    found = api.centrality(
        votes, project="source", agreement_threshold="mean", device=device.name, verify=True
    )
    both = pa.concat_tables(
        found.edges.select([*ends, "weight"]).rename_columns(["u", "v", "weight"])
        for ends in (("source", "target"), ("target", "source"))
    )
    expected = api.centrality(both, device="cpu").nodes
    for name in ("positive_in", "negative_out", "fairness", "goodness"):  # a GPU adds floats in any order
        assert found.nodes[name].to_pylist() == pytest.approx(expected[name].to_pylist(), abs=1e-12)


def test_a_folder_has_the_projection_and_knows_its_settings(file, out, tmp_path):
    (tmp_path / "names.csv").write_text("id,name\n1,Ann\n")
    words = ["match", file, "-o", out, "--project", "source", "--backbone", "sdsm", "--verify"]
    words += ["--attributes", tmp_path / "names.csv", "--export", "both"]
    harary(*words)
    assert table_of(out, "nodes")["name"].to_pylist() == [None, "Ann", *[None] * 12]
    assert all("p_value" in (out / name).read_text() for name in ("edges.csv", "graph.graphml"))
    assert "sparse product" in summary_of(out)["analyses"]["match"]["verified"]["projection"]
    assert "up to date" in harary(*words).stderr
    assert "significance was 0.05, now 0.1" in harary(*words, "--significance", 0.1, code=2).stderr


def test_rows_in_memory_count_although_their_ties_are_the_same(out):
    api.match([(1, 1, 1), (2, 1, -1)], project="source", output=out)
    with pytest.raises(api.UsageError, match="overwrite"):
        api.match([(1, 1, 1), (2, 1, -1), (1, 2, 1), (2, 2, -1)], project="source", output=out)


def test_a_sweep_takes_numbers_and_the_mean(file, out):
    config = {"input": file, "output": out, "project": "source", "analyses": "match"}
    api.run(config | {"sweep": {"agreement_threshold": [0.25, "mean"], "min_abs": [0, 0.3]}})
    edges = table_of(out, "edges")
    own = edges.filter((pc.field("agreement_threshold") == "mean") & (pc.field("min_abs") == 0.3))
    alone = api.match(file, project="source", agreement_threshold="mean", min_abs=0.3).edges
    assert own.drop_columns(["agreement_threshold", "min_abs"]) == alone


@pytest.mark.parametrize("by", [None, "chamber"])
def test_few_negative_ties_get_a_warning(votes, by):
    for threshold, expected in ((-0.9, 1), ("mean", 0)):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            api.match(votes, project="source", agreement_threshold=threshold, by=by)
        assert (
            sum("--agreement-threshold mean or --backbone" in str(each.message) for each in caught)
            == expected
        )


def test_a_weak_pair_in_the_row_map():
    rows = api.match([(1, 2, 0.1), (2, 3, -0.5), (1, 3, 0.0)], min_abs=0.2, row_map=True).rows
    assert rows["fate"].to_pylist() == ["dropped_pair", "edge", "dropped_zero"]


@pytest.mark.parametrize(
    "words, cause",
    [
        ("match --min-common 2", "needs project"),
        ("match --project source --no-bipartite", "two-mode"),
        ("match --project source --significance 0.1", "needs backbone"),
        ("match --project source --min-common 0", "needs backbone"),
        ("match --project source --backbone sdsm --min-abs 0.1", "no effect on a backbone"),
        ("match --project source --agreement-threshold median", "from -1 to 1, or mean"),
        ("match --project source --row-map", "part of many"),
    ],
)
def test_what_has_no_meaning_is_refused(words, cause, file, out):
    name, *flags = words.split()
    assert cause in harary(name, file, "-o", out, *flags, code=2).stderr
