"""Projections against dense NumPy, R's backbone and the exact law, and weak ties."""

from fractions import Fraction
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import harary
from harary.algorithms.verification.projection import check_projection
from harary.graphs import projection
from harary_kernels.projection import sdsm
from harary_kernels.runtime.device import CPU, to_host

pytestmark = pytest.mark.filterwarnings("ignore::harary.HararyWarning")
FIXTURE = Path(__file__).parents[1] / "fixtures" / "projection"


def random_votes(seed, members, items, density):
    """Two camps, with uneven degrees in both modes."""
    random = np.random.default_rng(seed)
    lean = np.outer(random.choice([-1, 1], members), random.normal(size=items)) + random.normal(size=items)
    present = random.random((members, items)) < 4 * density * np.outer(*map(random.random, (members, items)))
    return np.where(lean + random.normal(size=lean.shape) > 0, 1, -1) * present


def projected(votes, device, **options):
    """Each cell is a row, so that every member is a vertex."""
    source, target = np.indices(votes.shape).reshape(2, -1)
    rows = pa.table({"source": source, "target": target, "sign": votes.ravel()})
    options = {"project": "source", "sign_map": "0=0"} | options
    return harary.read(rows, device=device.name, **options)


def ties_of(graph, *names):
    columns = graph.to_arrow().to_pydict()
    return list(zip(*(columns[name] for name in ("source", "target", *names)), strict=True))


def agreement_by_fractions(votes, min_common, threshold, min_abs):
    common, net = abs(votes) @ abs(votes).T, votes @ votes.T
    pairs = np.argwhere(np.triu(common >= min_common, 1)).tolist()
    shares = [Fraction(int(net[u, v]), int(common[u, v])) for u, v in pairs]
    threshold = sum(shares) / max(len(shares), 1) if threshold == "mean" else Fraction(threshold)
    return [
        (u, v, pytest.approx(float(share - threshold), abs=1e-15), common[u, v])
        for (u, v), share in zip(pairs, shares, strict=True)
        if share != threshold and abs(share - threshold) >= min_abs
    ]


@given(
    seed=st.integers(0, 2**32),
    shape=st.tuples(st.integers(1, 70), st.integers(1, 12)),
    density=st.sampled_from([0.03, 0.3, 3]),
    min_common=st.integers(1, 3),
    threshold=st.sampled_from([0.0, 0.5, -1.0, "mean", "mean"]),
    min_abs=st.sampled_from([0.0, 0.0, 0.318309]),
    side=st.sampled_from(["source", "target"]),
)
def test_agreement_is_that_of_exact_fractions(
    device, seed, shape, density, min_common, threshold, min_abs, side
):
    votes = random_votes(seed, *shape, density)
    options = {"min_common": min_common, "agreement_threshold": threshold, "min_abs": min_abs}
    graph = projected(votes if side == "source" else votes.T, device, project=side, **options)
    assert ties_of(graph, "weight", "common") == agreement_by_fractions(votes, *options.values())
    assert graph.ids.to_pylist() == list(range(len(votes))) and graph.part is None
    check_projection(graph)


@pytest.mark.parametrize(
    "options",
    [
        {"agreement_threshold": "mean", "min_abs": 0.5},
        {"backbone": "sdsm"},
        {"backbone": "sdsm", "min_common": 0, "significance": 0.2},
    ],
)
def test_members_of_several_tiles_with_short_lists_and_a_long_one(device, options):
    """The dense members are far apart, and most pairs have nothing in common."""
    random, members = np.random.default_rng(0), 9000 if device.name == "gpu" else 1200
    dense = np.sort(random.choice(members, 300, replace=False))
    u, item = np.nonzero(votes := random_votes(1, 300, 500, 0.6))
    source = np.r_[dense[u], np.arange(members).repeat(2)]
    target = np.r_[item, random.integers(500, 1200, 2 * members)]
    rows = pa.table(
        {"u": source, "v": target, "sign": np.r_[votes[u, item], random.choice([-1, 1], 2 * members)]}
    )
    graph = harary.read(rows, device=device.name, project="source", **options)
    assert 0 < graph.negative_edge_count < graph.edge_count
    assert graph.to_arrow() == harary.read(rows, device="cpu", project="source", **options).to_arrow()
    if options.get("min_common") != 0 or device.name == "cpu":
        check_projection(graph)


def test_the_backbone_is_that_of_r(device):
    incidence = np.array([list(map(int, line)) for line in (FIXTURE / "incidence.txt").read_text().split()])
    expected = pyarrow.csv.read_csv(FIXTURE / "backbone.csv").to_pylist()
    graph = projected(incidence, device, backbone="sdsm", min_common=0)
    assert ties_of(graph, "sign", "p_value") == [
        (*list(row.values())[:3], pytest.approx(row["p_value"], rel=1e-4, abs=1e-9)) for row in expected
    ]
    usual = harary.read(
        sparse.csr_array(incidence[:, 1:]), device=device.name, project="source", backbone="sdsm"
    )
    assert ties_of(usual, "sign") == [tuple(row.values())[:3] for row in expected if row["by_default"]]
    assert 0 < usual.negative_edge_count < graph.negative_edge_count < graph.edge_count


def plain_chances(matrix):
    """The configuration model by iterated scaling of every row and column."""
    x, y = np.ones((len(matrix), 1)), np.ones(matrix.shape[1])
    for _ in range(1000):
        x = matrix.sum(axis=1, keepdims=True) / (y / (1 + x * y)).sum(axis=1, keepdims=True)
        y = matrix.sum(axis=0) / (x / (1 + x * y)).sum(axis=0)
    return x * y / (1 + x * y)


def test_with_signs_the_p_values_are_near_the_exact_tails(device):
    votes = random_votes(2, 24, 200, 2)
    matrix = np.c_[votes > 0, votes < 0].astype(int)
    chances, pairs = plain_chances(matrix), np.argwhere(np.triu(abs(votes) @ abs(votes).T, 1))
    law = np.eye(1, 201).repeat(len(pairs), axis=0)
    for both in (chances[pairs[:, 0]] * chances[pairs[:, 1]]).T[:, :, None]:
        law = law * (1 - both) + np.roll(law, 1, axis=1) * both
    found = {
        tie[:2]: tie[2:] for tie in ties_of(projected(votes, device, backbone="sdsm"), "sign", "p_value")
    }
    assert {sign for sign, _ in found.values()} == {-1, 1}
    for (u, v), own in zip(pairs.tolist(), law, strict=True):
        shared = matrix[u] @ matrix[v]
        tail, sign = min((own[: shared + 1].sum(), -1), (own[shared:].sum(), 1))
        if (u, v) in found:
            assert found[u, v] == (sign, pytest.approx(2 * tail, abs=0.005))
        else:
            assert 2 * tail > 0.045


@given(
    seed=st.integers(0, 2**32),
    shape=st.tuples(st.integers(1, 40), st.integers(1, 40)),
    noise=st.sampled_from([0, 0.02, 0.3, 5]),
    significance=st.sampled_from([1e-4, 0.05, 0.9]),
)
def test_the_model_has_the_degrees_also_where_they_force_cells(device, seed, shape, noise, significance):
    random = np.random.default_rng(seed)
    nested = np.add.outer(*map(random.random, shape)) + noise * random.normal(size=shape)
    matrix = (nested > np.quantile(nested, random.random())).astype(int)
    model = sdsm.fit_model(matrix.sum(axis=1), matrix.sum(axis=0))
    chances = model.chances[np.unique(matrix.sum(axis=0), return_inverse=True)[1]][:, model.kind].T
    for axis in (0, 1):
        assert chances.sum(axis) == pytest.approx(matrix.sum(axis), rel=1e-9)
    graph = projected(matrix, device, backbone="sdsm", min_common=0, significance=significance)
    assert noise or ((chances == matrix).all() and not graph.edge_count)
    check_projection(graph)


@pytest.mark.parametrize("column", ["weight", "target", "common", "p_value", "missing"])
def test_the_check_finds_a_wrong_projection(column):
    graph = projected(random_votes(2, 24, 200, 2), CPU, backbone="sdsm")
    if column == "missing":
        object.__setattr__(graph, "options", graph.options.model_copy(update={"significance": 0.2}))
    else:
        getattr(graph.edges if column in graph.edges._fields else graph.projection, column)[-1] += 1
    with pytest.raises(harary.RunError, match="verification failed"):
        check_projection(graph)


def test_a_projection_that_cannot_fit_is_refused_from_a_sample(device, monkeypatch):
    counted, tally = [], projection.tally
    monkeypatch.setattr(projection, "tally", lambda *given: counted.append(len(given[2])) or tally(*given))
    rows = pa.table({"source": np.arange(100_000), "target": np.zeros(100_000, int)})
    with pytest.raises(
        harary.InputError, match=r"about 4,\d+,000,000 edges.*--min-common, --min-abs or --backbone"
    ):
        harary.read(rows, device=device.name, project="source")
    assert counted == [projection.SAMPLED_MEMBERS]
    monkeypatch.setattr(projection, "room_on", lambda _: 2**20)
    with pytest.raises(harary.InputError, match=r"has 1,999,000 edges, and the .PU's memory holds"):
        harary.read(rows[:2000], device=device.name, project="source")
    assert harary.read(rows[:2000], device=device.name, project="source", min_common=2).edge_count == 0


def test_weak_ties_go_after_merging_and_take_their_rows_along(read_text):
    text = "a,b,0.9\nb,a,-0.7\nb,c,-0.25\nc,d,0.1\nd,c,0.5\na,d,0.2\na,a,-0.1\nb,b,-1\n"
    for zeros in ("drop", "positive"):
        graph = read_text(text, min_abs=0.25, zeros=zeros)
        assert ties_of(graph, "weight") == [("b", "c", -0.25), ("c", "d", 0.3)]
        assert to_host(graph.rows.sign).tolist() == [0, 0, -1, 1, 1, 0, 0, -1]
        assert (graph.node_count, graph.origin.counts["dropped_pairs"]) == (4, 2)


def test_weak_ties_of_a_correlation_matrix(device):
    matrix = np.corrcoef(np.random.default_rng(0).normal(size=(30, 20)))
    found = harary.read(matrix, min_abs=0.2, device=device.name).to_scipy().toarray()
    assert found == pytest.approx(np.where(abs(matrix) < 0.2, 0, matrix - np.diag(np.diag(matrix))))
