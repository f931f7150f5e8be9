"""Each verifier passes what is right, and fails a result that is wrong in one place."""

import importlib
from dataclasses import replace

import networkx as nx
import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import harary
from analyses.isomorphic.cases import ROOK, SHRIKHANDE, from_networkx, relabelled, vf2, vf2_of_some_switching
from graphs import EVERY_TABLE, make_graph, random_rows
from harary.algorithms.verification import plain_search
from harary.algorithms.verification.plain_search import Plain, PlainSearch
from harary.core.columns import described
from harary.core.options.comparing import IsomorphicOptions
from harary.core.options.reading import ReadOptions
from harary.jobs.registry import ANALYSES

pytestmark = pytest.mark.filterwarnings("ignore::harary.HararyWarning")
SEEDS = st.integers(0, 2**32)


def weighted(seed, vertices=30, rows=80):
    return (
        random_rows(seed, vertices, rows)
        * np.c_[np.ones((rows, 2)), np.random.default_rng(seed).choice([0, 0.1, 1, 3], rows)]
    )


GRAPH = make_graph(weighted(1))
SUBJECTS = {
    "one": [replace(GRAPH, options=ReadOptions(duplicates="first", zeros="positive"))],
    "pair": [GRAPH, relabelled(GRAPH)],
    "many": [[GRAPH, make_graph(weighted(2)), relabelled(GRAPH)]],
}


@pytest.fixture
def spoil(monkeypatch):
    """Makes an analysis give what `change` makes of its findings."""

    def patch(name, change):
        compute = importlib.import_module(f"harary.analyses.{name.replace('-', '_')}.compute")
        run = compute.run
        monkeypatch.setattr(compute, "run", lambda *arguments: change(run(*arguments)))

    return patch


def fails(name, *graphs, match="verification failed", **options):
    with pytest.raises(harary.RunError, match=match):
        function = getattr(harary, name.replace("-", "_"))
        function(*graphs or SUBJECTS[ANALYSES[name].inputs], verify=True, **options)


CHECKED = {
    "balance": "nodes.status nodes.influence edges.tree_share edges.negative_share edges.flipped_share "
    "edges.agreement edges.authority trees.depth trees.frustration trees.majority_size",
    "frustration": "nodes.camp edges.frustrated cycles.nodes cycles.amount",
    "match": "nodes.mate nodes.contracted_to edges.matched",
    "cluster": "nodes.cluster edges.disagrees clusters.size clusters.positive_inside "
    "clusters.negative_outside cluster_cycles.nodes cluster_cycles.amount",
    "triangles": "nodes.triangles nodes.unbalanced_triangles edges.triangles edges.unbalanced_triangles "
    "triads.count",
    "centrality": "nodes.positive_in nodes.negative_out nodes.pn_index nodes.eigenvector nodes.fairness "
    "nodes.goodness",
    "predict": "predictions.sign predictions.probability",
    "poles": "nodes.pole",
    "balanced-subgraph": "nodes.balanced_camp",
    "isomorphic": "mapping.a mapping.b",
    "classes": "classes.class classes.hash",
    "canonical": "nodes.canonical nodes.orbit",
}


@pytest.mark.parametrize(
    "name, place", [(name, place) for name in ANALYSES for place in CHECKED[name].split()]
)
def test_one_wrong_value_in_a_column_is_found(name, place, spoil):
    table, column = place.split(".")

    def change(findings):
        array = described(findings.tables[table], ANALYSES[name].columns[table])[column].to_arrow()
        first, *rest = array.to_pylist()
        wrong = first[:-1] if isinstance(first, list) else next((each for each in rest if each != first), 7)
        findings.tables[table][column] = pa.array([wrong, *rest], array.type)
        return findings

    spoil(name, change)
    fails(name, **EVERY_TABLE.get(name, {}))


@pytest.mark.parametrize(
    "place",
    [
        "frustration.upper",
        "frustration.lower",
        "frustration.frustrated_edges",
        "match.pairs",
        "match.weight",
        "cluster.clusters",
        "cluster.disagreements",
        "classes.classes",
    ],
)
def test_a_wrong_figure_is_found(place, spoil):
    name, key = place.split(".")
    spoil(
        name, lambda findings: replace(findings, summary=findings.summary | {key: findings.summary[key] - 1})
    )
    fails(name)


@pytest.mark.parametrize("rule", ["greedy", "rama"])
def test_a_matching_by_another_rule_is_found(rule, monkeypatch):
    monkeypatch.setattr(f"harary.analyses.match.compute.{rule}_matching", lambda *_: np.int32([1, 0, 3, 2]))
    fails("match", [(0, 1, 1), (1, 2, 5), (2, 3, 1)], rule=rule)


@pytest.mark.parametrize("labels, step", [([0, 0, 0, 3, 3, 3], "merging"), ([0, 0, 2, 2, 2, 2], "moving")])
def test_clusters_that_one_step_improves_are_found(labels, step, monkeypatch):
    from harary.algorithms.multicut import solver

    monkeypatch.setattr(solver, "solve", lambda *_: solver.Solution(np.int32(labels), 1, False))
    fails("cluster", [(a, b, 1) for a, b in nx.barbell_graph(3, 0).edges], match=step)


def test_a_wrong_no_is_found(spoil):
    spoil("isomorphic", lambda findings: replace(findings, summary={"answer": "no"}))
    fails("isomorphic")


@pytest.mark.parametrize("number", [[0, 0, 0], [0, 1, 2]])
def test_classes_that_refinement_cannot_tell_apart_are_searched(number, spoil):
    graphs = [from_networkx(ROOK), from_networkx(SHRIKHANDE), relabelled(from_networkx(ROOK))]
    assert harary.classes(graphs, verify=True).summary["classes"] == 2
    wrong = {"tables": {"classes": {"class": np.array(number)}}, "summary": {"classes": len(set(number))}}
    spoil("classes", lambda findings: replace(findings, **wrong))
    fails("classes", graphs, match="the classes of graphs")


def test_a_check_that_runs_out_of_its_budget_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(plain_search, "FREE_VISITS", 0)
    with pytest.warns(harary.HararyWarning, match="did not confirm: 1"):
        harary.isomorphic(from_networkx(ROOK), from_networkx(SHRIKHANDE), verify=True, output=tmp_path)
    assert harary.load(tmp_path).summary["analyses"]["isomorphic"]["verified"]["unconfirmed"] == 1


@given(SEEDS, st.fixed_dictionaries(dict.fromkeys(["switching", "weights", "directed"], st.booleans())))
def test_the_second_search_agrees_with_networkx(seed, options):
    a = make_graph(weighted(seed, 5, 6), 5)
    rows = np.c_[a.rows[:3]]
    rows[0] = rows[0, [1, 0, 2]] * [1, 1, -1]
    for b in (relabelled(a, seed, switched=seed % 2), relabelled(make_graph(rows, 5), seed)):
        preserved = {key: options[key] for key in ("weights", "directed")}
        expected = (vf2_of_some_switching if options["switching"] else vf2)(a, b, **preserved)
        assert PlainSearch(Plain.of([a, b], IsomorphicOptions(**options))).isomorphic(0, 1) == expected
        assert bool(harary.isomorphic(a, b, verify=True, **options)) == expected


@given(SEEDS, st.sampled_from(["largest", "all"]), st.booleans())
def test_right_results_pass(seed, components, bipartite):
    graph = harary.read(weighted(seed, 25, 40), bipartite=bipartite, zeros=["positive", "negative"][seed % 2])
    for name, options in [
        ("balance", {"trees": 9, "sampler": "mst", "majority": "larger-side"}),
        ("frustration", {"weighted": True}),
        ("match", {"rule": "rama", "mean_factor": 0.5}),
        ("match", {}),
        ("cluster", {"weighted": True}),
    ]:
        assert "verify" in getattr(harary, name)(graph, verify=True, components=components, **options).timings
