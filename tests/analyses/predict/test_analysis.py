from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import harary
from analyses.predict.oracle import features_by_hand
from commands import harary as command
from commands import table_of
from graphs import make_graph, random_rows
from harary.analyses.predict import compute, examples, model
from harary.analyses.predict.spec import FEATURES

pytest.importorskip("sklearn")
pytestmark = pytest.mark.filterwarnings("ignore::harary.HararyWarning")


@settings(max_examples=12)
@given(st.integers(0, 99), st.sampled_from([6, 70]), st.sampled_from([30, 2500]))
def test_features_are_in_the_pairs_order_and_never_see_their_own_sign(
    device, tmp_path_factory, seed, vertices, count
):
    rows, pairs = random_rows(seed, vertices, count), random_rows(seed + 1, vertices + 2, 25)[:, :2].tolist()
    (file := tmp_path_factory.mktemp("pairs") / "pairs.csv").write_text(
        "from,to\n" + "".join(f"{a},{b}\n" for a, b in pairs)
    )
    table = harary.predict(
        make_graph(rows), pairs=file, device=device.name, verify=True
    ).predictions.to_pylist()
    totals = Counter()
    for a, b, sign in rows.tolist():
        totals[a, b] += sign
    arcs = {(a, b): 1 if total > 0 else -1 for (a, b), total in totals.items() if a != b and total}
    assert [[row["source"], row["target"]] for row in table] == pairs
    assert [[row[name] for name in FEATURES] for row in table] == [
        features_by_hand(arcs, *pair) for pair in pairs
    ]
    assert all(0 < row["probability"] < 1 for row in table)


@pytest.mark.parametrize("both_ways", [False, True])
def test_planted_camps_are_learnt_and_shuffled_signs_are_not(both_ways):
    edges = harary.generate(nodes=600, edges=15_000, noise=0.0).edges
    rows = np.stack([edges[name].to_numpy() for name in ("source", "target", "sign")], axis=1)
    found = []
    for signs in (rows[:, 2], np.random.default_rng(0).permutation(rows[:, 2])):
        own = np.c_[rows[:, :2], signs]
        summary = harary.predict(
            make_graph(np.r_[own, own[:, [1, 0, 2]]] if both_ways else own), holdout=0.2, verify=True
        ).summary
        found.append(summary["auc"])
    assert summary["mutual"] == both_ways and found[0] > 0.95 and found[1] == pytest.approx(0.5, abs=0.04)


def test_random_signs_listed_both_ways_but_for_one_row_are_not_learnt(tmp_path):
    pairs = np.argwhere(np.triu(np.random.default_rng(0).random((300, 300)) < 0.1, 1))
    own = np.c_[pairs, np.random.default_rng(1).choice([-1, 1], len(pairs))]
    graph = make_graph(np.r_[own, own[1:, [1, 0, 2]]])
    result = harary.predict(graph, holdout=0.2, verify=True)
    hidden = {(row["source"], row["target"]) for row in result.predictions.to_pylist()}
    assert {pair[::-1] for pair in hidden} - hidden <= {(own[0, 1], own[0, 0])}
    assert result.summary["auc"] == pytest.approx(0.5, abs=0.06) and not result.summary["mutual"]
    np.savetxt(file := tmp_path / "pairs.csv", own[1:], "%d", ",")
    assert harary.predict(graph, pairs=file, verify=True).summary["auc"] == pytest.approx(0.5, abs=0.06)


def test_the_folds_hide_whole_pairs(monkeypatch):
    seen, rows = [], random_rows(0, 20, 300)
    monkeypatch.setattr(
        compute, "probabilities", lambda *given: seen.append(given[0]) or 0.0 * given[2][:, 0]
    )
    harary.predict(make_graph(rows), holdout=0.2)
    assert seen[0].any() and not seen[0][:, list(FEATURES).index("reverse_sign")].any()


def test_a_missing_tie_is_predicted_from_its_known_reverse(tmp_path):
    pairs = np.argwhere(np.triu(np.random.default_rng(0).random((100, 100)) < 0.2, 1))
    own = np.c_[pairs, np.random.default_rng(1).choice([-1, 1], len(pairs))]
    np.savetxt(file := tmp_path / "pairs.csv", own[:100, [1, 0, 2]], "%d", ",")
    graph = make_graph(np.r_[own, own[100:, [1, 0, 2]]])
    assert harary.predict(graph, pairs=file, verify=True).summary["auc"] > 0.95


@pytest.mark.parametrize(
    "text, line",
    [
        ("source,target,sign\n1,2,1\n3,4,x\n4,5,-1\n", 3),
        ("source,target,sign\n1,2,1\n3,4,\n4,5,-1\n", 3),
        ("source,target,sign\n1,2,maybe\n", 2),
        ("a,b,mood\n1,2,1\n3,4,x\n4,5,-1\n", 3),
        ("1,2,1\n3,4,x\n4,5,-1\n", 2),
    ],
)
def test_a_bad_sign_among_the_pairs_is_an_error(tmp_path, text, line):
    (file := tmp_path / "pairs.csv").write_text(text)
    with pytest.raises(harary.InputError, match=f"pairs.csv, line {line}: "):
        harary.predict(make_graph(random_rows(0, 20, 200)), pairs=file)


def test_the_model_starts_no_openmp_threads(monkeypatch):
    from sklearn.ensemble import HistGradientBoostingClassifier as Model
    from threadpoolctl import threadpool_info, threadpool_limits

    pools, fit = [], Model.fit
    monkeypatch.setattr(Model, "fit", lambda *given: pools.extend(threadpool_info()) or fit(*given))
    with threadpool_limits(2, "openmp"):
        harary.predict(make_graph(random_rows(0, 20, 200)), holdout=0.2)
    assert {pool["num_threads"] for pool in pools if pool["user_api"] == "openmp"} == {1}


def test_two_models_of_a_sample_are_calibrated_and_the_same_on_any_number_of_threads(monkeypatch):
    monkeypatch.setattr(examples, "MOST_OF_A_SIGN", 1500)
    monkeypatch.setattr(model, "ROWS_FOR_HALVES", 2000)
    monkeypatch.setitem(model._OF_A_HALF, "max_iter", 5)
    graph, found = make_graph(random_rows(0, 900, 15_000, negative=0.15)), []
    for threads in "13":
        monkeypatch.setenv("NUMBA_NUM_THREADS", threads)
        found.append(harary.predict(graph, holdout=0.2))
    assert found[0].predictions == found[1].predictions
    assert found[0].summary["examples"] == pytest.approx(3000, rel=0.05)
    assert np.mean(found[0].predictions["probability"]) == pytest.approx(0.85, abs=0.02)


def test_the_ties_of_a_projection_go_both_ways():
    camps = np.random.default_rng(0).choice([-1, 1], 30)
    votes = [(voter, 100 + bill, camps[voter] * (-1) ** bill) for voter in range(30) for bill in range(4)]
    summary = harary.predict(votes, project="source", holdout=0.2, verify=True).summary
    assert summary["mutual"] and summary["pairs"] == 2 * 87 and summary["auc"] > 0.95


def test_unknown_and_text_vertices_other_columns_and_a_changed_file(tmp_path):
    (tmp_path / "in.csv").write_text("".join(f"{a},{b},{sign}\n" for a, b, sign in random_rows(0, 20, 200)))
    (pairs := tmp_path / "pairs.csv").write_text("Source;Target;note\n3;4;hello\nAnn;3;new\n")
    words = "predict", tmp_path / "in.csv", "-o", tmp_path / "out", "--pairs", pairs
    assert "the graph lacks: 1 of 2" in command(*words, "--verify", "--report").stderr
    first, second = table_of(tmp_path / "out", "predictions").to_pylist()
    assert first["source_positive_out"] > 0 == second["source_positive_out"] and second["source"] == "Ann"
    pairs.write_text("1,2\n")
    assert "the pairs differ" in command(*words, code=2).stderr
    assert "either pairs" in command(*words[:4], code=2).stderr


@pytest.mark.parametrize("name, least", [("alpha", 0.92), ("otc", 0.94)])
def test_bitcoin(shared, name, least):
    assert (
        harary.predict(shared / "data" / "signed" / f"soc-sign-bitcoin{name}.csv.gz", holdout=0.2).summary[
            "auc"
        ]
        >= least
    )
