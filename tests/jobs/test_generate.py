import networkx as nx
import numpy as np
import pyarrow.csv
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

import harary
from harary.core.errors import UsageError


def columns(generated):
    source, target, sign = (column.to_numpy() for column in generated.edges.columns)
    return source, target, sign, generated.truth["faction"].to_numpy()


@st.composite
def requests(draw):
    nodes = draw(st.integers(2, 30))
    return {
        "nodes": nodes,
        "edges": draw(st.integers(nodes - 1, nodes * (nodes - 1) // 2)),
        "factions": draw(st.integers(1, nodes)),
        "noise": draw(st.floats(0, 1)),
        "skew": draw(st.sampled_from([0, 0.6, 0.9])),
        "imbalance": draw(st.sampled_from([1, 2, 1000])),
        "seed": draw(st.integers(0, 2**63 - 1)),
    }


@given(requests())
def test_every_possible_request_is_met_exactly(request):
    source, target, sign, faction = columns(harary.generate(**request))
    graph = nx.Graph(zip(source, target, strict=True))
    assert len(source) == graph.number_of_edges() == request["edges"]
    assert sorted(graph) == list(range(request["nodes"]))
    assert (source < target).all() and nx.is_connected(graph)
    assert all(
        nx.is_connected(graph.subgraph(np.flatnonzero(faction == k))) for k in range(request["factions"])
    )
    planted = np.where(faction[source] == faction[target], 1, -1)
    assert (sign != planted).sum() == round(request["noise"] * request["edges"])


def test_shares_and_sizes_are_as_asked():
    generated = harary.generate(nodes=7003, edges=150_000, factions=3, imbalance=4, between=0.4, noise=0)
    *_, sign, faction = columns(generated)
    assert (sign < 0).sum() == 60_000
    assert np.bincount(faction).tolist() == [4001, 2001, 1001]


def test_skew_makes_hubs_and_ids_hide_the_truth():
    def degrees(skew):
        source, target, _, faction = columns(harary.generate(nodes=10_000, skew=skew))
        return np.bincount(np.r_[source, target]), faction

    (even, _), (skewed, faction) = degrees(0), degrees(0.6)
    assert even.max() < 3 * np.median(even) and skewed.max() > 50 * np.median(skewed)
    assert abs(np.corrcoef(np.arange(10_000), faction)[0, 1]) < 0.05


def test_only_the_seed_changes_the_graph():
    assert harary.generate(seed=5) == harary.generate(seed=5)
    assert harary.generate(seed=5).edges != harary.generate(seed=6).edges


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"nodes": 10, "edges": 46}, "at most 45 edges"),
        ({"nodes": 10, "edges": 8}, "need 9 edges"),
        ({"nodes": 3, "factions": 4}, "cannot form 4 factions"),
        ({"factions": 1, "between": 0.5}, "0 to 0"),
        ({"nodes": 10, "edges": 45, "imbalance": 1, "between": 0.1}, "25 to 25"),
        ({"noise": 1.5}, "noise"),
    ],
)
def test_impossible_requests_are_explained(options, words):
    with pytest.raises(UsageError, match=words):
        harary.generate(**options)


@pytest.mark.parametrize(("suffix", "read"), [("csv", pyarrow.csv.read_csv), ("parquet", pq.read_table)])
def test_files_hold_the_graph_and_the_truth(tmp_path, suffix, read):
    generated = harary.generate(nodes=50)
    edges, truth = generated.write(tmp_path / "new" / f"g.{suffix}")
    assert truth.name == f"g.truth.{suffix}"
    assert read(edges).to_pydict() == generated.edges.to_pydict()
    assert read(truth).to_pydict() == generated.truth.to_pydict()


@pytest.mark.parametrize("existing", ["g.csv", "g.truth.csv"])
def test_nothing_is_replaced_without_overwrite(tmp_path, existing):
    (tmp_path / existing).write_text("mine")
    generated = harary.generate(nodes=5)
    with pytest.raises(UsageError, match="--overwrite"):
        generated.write(tmp_path / "g.csv")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {existing: "mine"}
    generated.write(tmp_path / "g.csv", overwrite=True)
    assert (tmp_path / existing).read_text() != "mine"


@pytest.mark.parametrize(
    ("name", "words"), [("g.xlsx", "must end in"), ("file/g.csv", "cannot make the folder")]
)
def test_a_path_that_cannot_be_used_is_explained(tmp_path, name, words):
    (tmp_path / "file").touch()
    with pytest.raises(UsageError, match=words):
        harary.generate(nodes=5).write(tmp_path / name)
