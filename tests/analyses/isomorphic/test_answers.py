"""Answers, witnesses and reasons, against NetworkX's VF2 and against graphs whose answer is known."""

import time

import networkx as nx
import numpy as np
import pytest

from analyses.isomorphic.cases import (
    ROOK,
    SHRIKHANDE,
    assert_maps,
    cfi,
    compare,
    coned,
    from_networkx,
    relabelled,
    rows_of,
    vf2,
    vf2_of_some_switching,
)
from graphs import make_graph
from harary.core.comparison import UndecidedError
from harary.core.deadline import Deadline
from harary.core.errors import UsageError
from harary.core.options.comparing import IsomorphicOptions
from harary_kernels.isomorphism import search
from harary_kernels.runtime.device import GPU

PRESERVED = [
    {},
    {"signs": False},
    {"weights": True},
    {"directed": True},
    {"signs": False, "weights": True, "directed": True},
]


def near_copies(seed, most_vertices, switched=False):
    """Two graphs with much symmetry, loops and conflicts, that differ in at most one detail."""
    rng = np.random.default_rng(seed)
    vertices = int(rng.integers(2, most_vertices + 1))
    rows = [
        np.c_[np.arange(vertices), rng.permutation(vertices), np.full(vertices, rng.choice([-2, -1, 1, 2]))]
        for _ in range(rng.integers(1, 4))
    ]
    rows = np.concatenate(rows)[: None if seed % 2 else vertices + 1]
    changed, (one, other) = rows.copy(), rng.integers(0, len(rows), 2)
    match seed % 5:
        case 0:
            changed[[one, other], 1] = rows[[other, one], 1]
        case 1:
            changed[[one, other], 2] = rows[[other, one], 2]
        case 2:
            changed[one, :2] = rows[one, 1::-1]
    return make_graph(rows, vertices), relabelled(make_graph(changed, vertices), seed, switched)


@pytest.mark.parametrize("preserved", PRESERVED, ids=str)
def test_agrees_with_vf2(device, preserved):
    answers = []
    for seed in range(60):
        a, b = near_copies(seed, 12)
        verdict = compare(a, b, device, **preserved)
        assert bool(verdict) == vf2(a, b, **preserved), seed
        if verdict:
            assert_maps(verdict, a, b, **preserved)
        answers.append(verdict.answer)
    assert min(answers.count("yes"), answers.count("no")) >= 5


@pytest.mark.parametrize("preserved", [{}, {"weights": True, "directed": True}], ids=str)
def test_switching_agrees_with_vf2_over_all_switchings(device, preserved):
    answers = []
    for seed in range(50):
        a, b = near_copies(seed, 7, switched=True)
        verdict = compare(a, b, device, switching=True, **preserved)
        assert bool(verdict) == vf2_of_some_switching(a, b, **preserved), seed
        if verdict:
            assert_maps(verdict, a, b, **preserved)
        answers.append(verdict.answer)
    assert min(answers.count("yes"), answers.count("no")) >= 5


def test_labels_agree_with_vf2(device, tmp_path):
    paths, answers = (tmp_path / "a.csv", tmp_path / "b.csv"), []
    for seed in range(40):
        a, b = near_copies(5 * seed + 3, 6)
        rng = np.random.default_rng(seed)
        labels = [rng.permutation(["red", "blue", *["grey"] * (a.node_count - 2)]).tolist() for _ in paths]
        for path, column in zip(paths, labels, strict=True):
            path.write_text(
                "node,label\n" + "".join(f"{node},{label}\n" for node, label in enumerate(column))
            )
        verdict = compare(a, b, device, labels=paths)
        assert bool(verdict) == vf2(a, b, labels), seed
        if verdict:
            assert [labels[1][image] for image in verdict.mapping["b"].to_pylist()] == labels[0]
        answers.append(verdict.answer)
    assert min(answers.count("yes"), answers.count("no")) >= 5


SYMMETRIC = {
    "one vertex": lambda: nx.empty_graph(1),
    "isolated vertices": lambda: nx.empty_graph(70),
    "petersen": nx.petersen_graph,
    "4-cube": lambda: nx.hypercube_graph(4),
    "binary tree": lambda: nx.balanced_tree(2, 9),
    "random tree": lambda: nx.random_labeled_tree(500, seed=1),
    "long path": lambda: nx.path_graph(5000),
    "star": lambda: nx.star_graph(3000),
    "clique": lambda: nx.complete_graph(40),
    "grid": lambda: nx.grid_2d_graph(40, 40),
    "equal components": lambda: nx.disjoint_union_all([nx.cycle_graph(3), nx.cycle_graph(6)] * 50),
    "ring of cliques": lambda: nx.ring_of_cliques(30, 5),
    "rigid and regular": lambda: nx.random_regular_graph(3, 700, seed=1),
    "cfi": lambda: cfi(nx.random_regular_graph(3, 60, seed=1), twisted=True),
    "nested lookalikes": lambda: coned(*[SHRIKHANDE, ROOK] * 6),
}


@pytest.mark.parametrize("switching", [False, True])
@pytest.mark.parametrize("name", SYMMETRIC)
def test_a_relabelled_copy_is_found(device, name, switching):
    a = from_networkx(SYMMETRIC[name]())
    b = relabelled(a, switched=switching)
    assert_maps(compare(a, b, device, switching=switching), a, b)


def cfi_pair(base):
    return cfi(base, twisted=False), cfi(base, twisted=True)


LOOKALIKES = {
    "cfi of a random graph": lambda: cfi_pair(nx.random_regular_graph(3, 60, seed=1)),
    "cfi of a ladder": lambda: cfi_pair(nx.circular_ladder_graph(30)),
    "nested": lambda: (coned(*[SHRIKHANDE] * 6, *[ROOK] * 6), coned(*[SHRIKHANDE] * 7, *[ROOK] * 5)),
    "regular": lambda: (nx.random_regular_graph(3, 700, seed=1), nx.random_regular_graph(3, 700, seed=2)),
}


@pytest.mark.parametrize("name", LOOKALIKES)
def test_only_the_search_tells_lookalikes_apart(device, name):
    a, b = map(from_networkx, LOOKALIKES[name]())
    for verdict in compare(a, relabelled(b), device), compare(b, relabelled(a), device):
        assert (verdict.answer, verdict.reason, verdict.exit_code) == ("no", "search exhausted", 1)
        assert verdict.mapping is None


@pytest.mark.parametrize(
    ("a", "b", "reason", "words"),
    [
        (nx.path_graph(4), nx.star_graph(3), "degrees differ", "0 against 1 vertices of degree 3"),
        (nx.empty_graph(4), nx.empty_graph(5), "degrees differ", "4 against 5 vertices"),
        (nx.cycle_graph(6), nx.disjoint_union(*[nx.cycle_graph(3)] * 2), "refinement differs", "refinement"),
        (SHRIKHANDE, ROOK, "refinement differs", "refinement"),
    ],
)
def test_a_no_names_its_reason(device, a, b, reason, words):
    verdict = compare(from_networkx(a), from_networkx(b), device)
    assert not verdict
    assert verdict.reason == reason
    assert words in verdict.headline


def test_the_time_limit_leaves_the_answer_open(device):
    a, b = map(from_networkx, LOOKALIKES["cfi of a ladder"]())
    verdict = compare(a, b, device, time_limit=1e-9)
    assert (verdict.answer, verdict.reason, verdict.exit_code) == ("undecided", "time limit", 3)
    assert verdict.tables == {}
    with pytest.raises(UndecidedError, match="time limit"):
        bool(verdict)


def test_the_time_limit_stops_a_search_that_has_begun(monkeypatch):
    def search_until_stopped(components, matches, stop):
        monkeypatch.setattr(Deadline, "expired", True)
        while not stop[0]:
            time.sleep(0.01)

    search.load()
    monkeypatch.setattr(search, "match_components", search_until_stopped)
    petersen = from_networkx(nx.petersen_graph())
    assert compare(petersen, petersen, time_limit=1000).answer == "undecided"


def test_switching_flips_as_few_vertices_as_it_can(device):
    a = from_networkx(nx.random_labeled_tree(60, seed=2))
    rows = rows_of(a)
    hub = int(np.argmax(a.degree))
    rows[(rows[:, :2] == hub).any(axis=1), 2] = -1
    verdict = compare(a, make_graph(rows), device, switching=True)
    assert np.flatnonzero(verdict.mapping["flipped"]).tolist() == [hub]
    assert not compare(a, make_graph(rows), device)


def test_switching_cannot_ignore_signs():
    with pytest.raises(UsageError, match="switching flips signs"):
        IsomorphicOptions.parse({"switching": True, "signs": False})


@pytest.mark.gpu
@pytest.mark.parametrize("name", SYMMETRIC)
def test_both_devices_give_one_mapping(name):
    a = from_networkx(SYMMETRIC[name]())
    b = relabelled(a, switched=True)
    assert compare(a, b, GPU, switching=True).mapping == compare(a, b, switching=True).mapping
