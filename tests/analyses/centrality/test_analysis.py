import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import csv

import harary
from graphs import make_graph, random_rows
from harary.algorithms import eigenvector

pytestmark = pytest.mark.filterwarnings("ignore::harary.HararyWarning")


def centrality(rows, device):
    return harary.centrality(make_graph(rows), device=device.name, verify=True)


def signs_of(rows):
    graph = make_graph(rows)
    matrix = np.zeros((graph.node_count, graph.node_count))
    matrix[graph.edges[:2]] = graph.edges.sign
    return matrix + matrix.T


@given(
    st.builds(random_rows, st.integers(0, 99), st.sampled_from([3, 12, 450]), st.sampled_from([5, 40, 1500]))
)
def test_against_dense_algebra(device, rows):
    result, signs = centrality(rows, device), signs_of(rows)
    size, values = len(signs), np.linalg.eigvalsh(signs)
    if size > 2:
        index = np.linalg.solve(np.eye(size) - np.where(signs < 0, -2, signs) / (2 * size - 2), np.ones(size))
        assert result.nodes["pn_index"].to_numpy() == pytest.approx(index, abs=1e-9)
    leading, vector = values[abs(values) > abs(values).max() - 1e-9], result.nodes["eigenvector"].to_numpy()
    assert result.summary == {
        "eigenvalue": pytest.approx(leading.max()),
        "eigenvalue_tie": len(leading) > 1,
        "converged": True,
    }
    assert signs @ vector == pytest.approx(
        leading.max() * vector, abs=1e-7
    ) and vector.max() == pytest.approx(1)


def test_fairness_and_goodness_follow_the_papers_loop(device):
    rows = random_rows(1, 20, 50) * np.c_[np.ones((50, 2), int), np.arange(50) % 10 + 1]
    fairness, goodness = {a: 1.0 for a, _, _ in rows}, {}
    for _ in range(60):
        goodness = {v: np.mean([fairness[a] * w / 10 for a, b, w in rows if b == v]) for _, v, _ in rows}
        fairness = {
            u: 1 - np.mean([abs(w / 10 - goodness[b]) / 2 for a, b, w in rows if a == u]) for u in fairness
        }
    for row in centrality(rows, device).nodes.to_pylist():
        assert (row["fairness"], row["goodness"]) == pytest.approx(
            (fairness.get(row["node"]), goodness.get(row["node"]))
        )
        assert row["negative_in"] == sum(b == row["node"] and w < 0 for _, b, w in rows)


@pytest.mark.parametrize("shape", ["star", "twins", "bipartite"])
def test_a_tie_is_reported_and_the_positive_eigenvalue_taken(device, shape):
    half = random_rows(2, 300, 1500, negative=0.1)
    rows = {
        "star": np.array([(0, leaf, -1) for leaf in range(1, 901)]),
        "twins": np.r_[half, half + np.array([300, 300, 0])],
        "bipartite": half + np.array([0, 300, 0]),
    }[shape]
    with pytest.warns(harary.HararyWarning, match="same magnitude"):
        summary = centrality(rows, device).summary
    assert summary["eigenvalue_tie"] and summary["eigenvalue"] == pytest.approx(
        np.linalg.eigvalsh(signs_of(rows))[-1]
    )


@pytest.mark.parametrize("vertices, copies", [(4, 2), (12, 3), (12, 100), (450, 3)])
@pytest.mark.parametrize("seed", range(3))
def test_equal_components_get_the_values_that_each_would_get_alone(device, vertices, copies, seed):
    random = np.random.default_rng(seed)
    path = np.c_[np.arange(vertices - 1), np.arange(1, vertices), np.ones(vertices - 1, int)]
    one = np.r_[[[0, 2, 1]], path, random_rows(seed, vertices, 3 * vertices)]
    numbers = random.permutation(vertices * copies).reshape(copies, vertices)
    lesser = [[numbers.size, numbers.size + 1, -1]]
    rows = np.concatenate([*(np.c_[own[one[:, :2]], one[:, 2]] for own in numbers), lesser])
    alone = centrality(one, device).nodes["eigenvector"].to_numpy()
    found = centrality(rows, device).nodes["eigenvector"].to_numpy()
    assert found[numbers] == pytest.approx(np.tile(alone, (copies, 1)), abs=1e-6) and not found[-2:].any()


def test_equal_components_with_a_repeated_eigenvalue_of_their_own_get_equal_values(device):
    rows = [(4 * copy + at, 4 * copy + (at + 1) % 4, at or -1) for copy in range(150) for at in range(4)]
    found = centrality(rows, device).nodes["eigenvector"].to_numpy().reshape(-1, 4)
    assert (found == found[0]).all()


def test_a_failure_to_converge_is_reported(device, monkeypatch):
    monkeypatch.setattr(eigenvector, "MOST_PRODUCTS", 20)
    with pytest.warns(harary.HararyWarning, match="did not converge"):
        result = centrality([(at, at + 1, 1) for at in range(3000)], device)
    assert result.summary["eigenvalue"] is None and result.nodes["eigenvector"].null_count == 3001


@pytest.mark.parametrize("name", ["tribes", "avatar"])
def test_signnets_values(shared, device, name):
    nodes = harary.centrality(
        shared / "expected" / "signnet" / f"{name}_edges.csv", device=device.name
    ).to_pandas()
    expected = (
        csv.read_csv(shared / "expected" / "signnet" / f"{name}_nodes.csv")
        .to_pandas()
        .set_index("id")
        .loc[nodes["node"]]
    )
    assert (nodes["positive_in"] + nodes["positive_out"]).tolist() == expected["pos"].tolist()
    assert (nodes["negative_in"] + nodes["negative_out"]).tolist() == expected["neg"].tolist()
    assert nodes["pn_index"].tolist() == pytest.approx(expected["pn"].tolist(), abs=1e-10)
    sign = np.sign(expected["eigen"].iloc[expected["eigen"].abs().argmax()])
    assert nodes["eigenvector"].tolist() == pytest.approx((sign * expected["eigen"]).tolist(), abs=1e-8)
