"""Canonical forms and groups, against brute force, bliss and known orders."""

import hashlib
import json
import math
import struct

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import harary
from analyses.canonical import oracles
from families import cfi, hadamard, plane
from graphs import make_graph
from harary.algorithms.canonical import forms, ordering
from harary_kernels.isomorphism import labelling

pytestmark = pytest.mark.filterwarnings("ignore::harary.HararyWarning")
SEEDS = st.integers(0, 2**32)
OPTIONS = st.fixed_dictionaries(dict.fromkeys(["switching", "weights", "directed"], st.booleans())) | st.just(
    {"signs": False}
)


def symmetric_rows(random, vertices, orbits):
    """Random rows and their images under a random permutation, so that symmetry is common."""
    image, rows = random.permutation(vertices), []
    for _ in range(orbits):
        ends, value = random.integers(0, vertices, 2), random.choice([1, 1, -1, -1, 2])
        for _ in range(random.choice([1, 60, 60, 60])):
            rows.append((*ends.tolist(), int(value)))
            ends = image[ends]
    return [*dict.fromkeys(rows), (0, 1, 1)][
        : None if random.random() < 0.3 or all(a == b for a, b, _ in rows) else -1
    ]


def shuffled(rows, vertices, random, switched):
    new, side = random.permutation(vertices), random.choice([1, -1 if switched else 1], vertices)
    return [
        (int(new[a]), int(new[b]), int(value * side[a] * side[b])) for a, b, value in random.permutation(rows)
    ]


def plain(graph):
    return [(a, b, 1) for a, b in nx.convert_node_labels_to_integers(graph).edges]


@settings(max_examples=120)
@given(SEEDS, OPTIONS)
def test_the_group_is_that_of_brute_force(device, seed, options):
    random = np.random.default_rng(seed)
    vertices = int(random.integers(2, 6 if options.get("switching") else 7))
    rows = symmetric_rows(random, vertices, random.integers(1, 4))
    result = harary.canonical(make_graph(rows, vertices, device), verify=True, **options)
    links = oracles.links_of(rows, options)
    group, generators = oracles.brute_force(vertices, links, options)[1], oracles.generators_of(result)
    assert all(oracles.mapped(links, *each, options) == links for each in generators)
    assert oracles.closure(vertices, [image for image, _ in generators]) == group
    assert result.summary["group_order"] == str(len(group))
    orbit = result.nodes["orbit"].to_pylist()
    assert all(
        {image[a] for image in group} == {b for b in range(vertices) if orbit[b] == orbit[a]}
        for a in range(vertices)
    )


@settings(max_examples=8)
@given(SEEDS, OPTIONS)
def test_hashes_are_equal_exactly_for_isomorphic_graphs(seed, options):
    random, pairs = np.random.default_rng(seed), set()
    for rows in (symmetric_rows(random, 3, random.integers(1, 3)) for _ in range(30)):
        least = oracles.brute_force(3, oracles.links_of(rows, options), options)[0]
        pairs.add((least, harary.canonical(make_graph(rows, 3), **options).summary["hash"]))
    assert len(pairs) == len(dict(pairs)) == len({each for _, each in pairs})


@settings(max_examples=100)
@given(SEEDS, OPTIONS)
def test_relabelling_and_switching_change_no_form(device, seed, options):
    random = np.random.default_rng(seed)
    vertices = int(random.choice([8, 12, 30, 60]))
    rows, seen = symmetric_rows(random, vertices, random.integers(1, 8)), set()
    for _ in range(3):
        result = harary.canonical(make_graph(rows, vertices, device), **options)
        nodes = result.nodes.sort_by("canonical")
        form = oracles.canonical_graph(result, oracles.links_of(rows, options), options)
        seen.add((form, result.summary["hash"], result.summary["group_order"], *nodes["orbit"].to_pylist()))
        rows = shuffled(rows, vertices, random, options.get("switching"))
    assert len(seen) == 1


def latin_square(random, order):
    """The strongly regular graph of a product of cyclic groups' table, after some exchanges of cycles."""
    table = (np.arange(order)[:, None] + np.arange(order)) % order
    for _ in range(random.integers(0, 4)):
        rows, cycle = random.choice(order, 2, replace=False), [int(random.integers(order))]
        while (column := table[rows[0]].tolist().index(table[rows[1], cycle[-1]])) != cycle[0]:
            cycle.append(column)
        table[np.ix_(rows, cycle)] = table[np.ix_(rows[::-1], cycle)]
        table = table.T
    cells = [(a, b, table[a, b]) for a in range(order) for b in range(order)]
    return nx.Graph((p, q) for p in cells for q in cells if p < q and any(np.equal(p, q)))


def gadgets(random):
    """Regular graphs that refinement cannot tell apart, hung on a ring."""
    graph, count = nx.Graph(), int(random.integers(2, 5))
    for index in range(count):
        gadget = nx.random_regular_graph(2, 9, int(random.integers(4)))
        graph.add_edges_from(((index, a), (index, b)) for a, b in gadget.edges)
        graph.add_edges_from([*((index, (index, a)) for a in gadget), (index, (index + 1) % count)])
    return graph


HARD = {
    "latin": lambda random: latin_square(random, int(random.choice([4, 6, 8]))),
    "cfi": lambda random: cfi(
        nx.random_regular_graph(3, 2 * int(random.integers(2, 12)), random), random.random() < 0.5
    ),
    "ladder": lambda random: cfi(nx.circular_ladder_graph(int(random.integers(3, 9))), random.random() < 0.5),
    "cubic": lambda random: nx.random_regular_graph(3, 2 * int(random.integers(3, 9)), random),
    "cycles": lambda random: nx.complement(nx.random_regular_graph(2, 16, random)),
    "product": lambda random: nx.cartesian_product(*(nx.random_regular_graph(2, 7, random) for _ in "ab")),
    "gadgets": gadgets,
}


@pytest.mark.parametrize("family", HARD)
@settings(max_examples=20)
@given(SEEDS)
def test_hard_graphs_get_one_hash_and_the_group_that_bliss_finds(family, seed):
    igraph, random = pytest.importorskip("igraph"), np.random.default_rng(seed)
    rows = plain(HARD[family](random))
    vertices = int(np.max(rows)) + 1
    found = [harary.canonical(shuffled(rows, vertices, random, False), verify=True).summary for _ in range(2)]
    bliss = igraph.Graph([row[:2] for row in rows])
    moves = [pair for image in bliss.automorphism_group() for pair in enumerate(image)]
    assert found[0]["hash"] == found[1]["hash"] and found[0]["group_order"] == str(
        bliss.count_automorphisms()
    )
    assert found[0]["orbits"] == len(igraph.Graph(vertices, moves).connected_components())


@pytest.mark.parametrize(
    "graph, order, orbits",
    [
        (nx.petersen_graph(), 120, 1),
        (nx.karate_club_graph(), 480, 27),
        (nx.hypercube_graph(10), 3_715_891_200, 1),
        (hadamard(11), 2 * 190_080, 1),
        (hadamard(103), 4 * 546_312, 1),
        (plane(7), 2 * 5_630_688, 1),
        (nx.balanced_tree(2, 9), 2**511, 10),
        (nx.disjoint_union_all([nx.cycle_graph(size) for size in (3, 4, 3, 6, 3)]), 6**3 * 6 * 8 * 12, 3),
    ],
    ids=lambda value: str(value)[:24],
)
def test_known_groups(device, graph, order, orbits):
    summary = harary.canonical(plain(graph), device=device.name, verify=True).summary
    assert (summary["group_order"], summary["orbits"]) == (str(order), orbits)


def test_published_collections(shared, device):
    folder = shared / "data" / "isomorphism"
    table = harary.classes(folder / "graph8c.g6", hash=True, device=device.name).classes
    orders = table["group_order"].to_pylist()
    assert (len(table["hash"].unique()), orders.count("1")) == (11_117, 3_552)
    assert oracles.labelled_graphs(8, orders) == 251_548_592
    assert harary.classes(folder / "sr16622.g6", hash=True).classes["group_order"].to_pylist() == [
        "1152",
        "192",
    ]
    assert harary.canonical(folder / "cfi-200_plain.dimacs").summary["group_order"] == str(2**101)


@pytest.mark.parametrize("hubs", [1, 2])
def test_twins_cost_two_rows_each_and_their_order_is_exact(hubs):
    """Two hubs are alike, so there the search finds the twins. Python's own `str` refuses so many digits."""
    rows = [(0, 1, -1)] * (hubs - 1) + [(leaf % hubs, leaf + hubs, 1) for leaf in range(2000 * hubs)]
    result, order = harary.canonical(rows, verify=True), math.factorial(2000) ** hubs * hubs
    assert len(result.generators) <= 3 * len(rows) + hubs and "times 10^" in result.headline
    text = result.summary["group_order"]
    assert sum(int(digit) * 10**power for power, digit in enumerate(text[::-1]) if digit != "0") == order


PINNED = {
    "petersen": "v1:d0f1ee1dc0ac9557",
    "karate": "v1:f476323c94110bb0",
    "grid": "v1:101c2dc2254fe74d",
    "frucht": "v1:974da0140595533c",
    "hadamard": "v1:f1cfe3f8b84e0695",
    "cfi": "v1:1bfbba7aa170162f",
    "ladder": "v1:d1c2b7c75d8aaa76",
    "rivals": "v1:350b8ba197607b2e",
    "ring": "v1:a2f475f494834950",
    "switching": "v1:d0ff097e5cbab709",
    "anchored": "v1:7bc2b71bcbd145b0",
    "everything": "v1:1019b5ee0bc6dafd",
    "bipartite": "v1:3d3c7830c7808eaa",
}


def test_the_rule_never_changes(device):
    """Users store these hashes. A search that chooses another leaf needs a new rule beside this one."""
    ring = [(index, (index + 1) % 12, (-1) ** (index % 3 == 0) * (1 + index % 2)) for index in range(12)]
    cases = {
        "petersen": (plain(nx.petersen_graph()), {}),
        "karate": (plain(nx.karate_club_graph()), {}),
        "grid": (plain(nx.grid_2d_graph(30, 20)), {}),
        "frucht": (plain(nx.frucht_graph()), {}),
        "hadamard": (plain(hadamard(19)), {"signs": False}),
        "cfi": (plain(cfi(nx.frucht_graph(), twisted=True)), {}),
        "ladder": (plain(cfi(nx.circular_ladder_graph(7))), {}),
        "rivals": (plain(nx.complement(nx.disjoint_union_all(map(nx.cycle_graph, [3, 4, 5, 6])))), {}),
        "ring": (ring, {}),
        "switching": (ring, {"switching": True}),
        "anchored": ([*ring, (0, 5, -1), (0, 12, 1), (3, 3, -1)], {"switching": True}),
        "everything": (ring, {"switching": True, "weights": True, "directed": True}),
        "bipartite": (ring, {"bipartite": True}),
    }
    found = {
        name: harary.canonical(rows, device=device.name, **options).summary["hash"]
        for name, (rows, options) in cases.items()
    }
    assert {name: each[:19] for name, each in found.items()} == PINNED


def test_the_hash_is_of_the_documented_bytes(tmp_path):
    (labels := tmp_path / "labels.csv").write_text("node,label\n2,é\n0,b\n")
    result = harary.canonical([(0, 1, -0.5), (1, 2, 3)], weights=True, labels=[labels])
    rank = result.nodes["canonical"].to_pylist()
    links = sorted([(*sorted(rank[:2]), 1), (*sorted(rank[1:]), 2)])
    header = {"switching": False, "signs": True, "weights": True, "directed": False, "nodes": 3, "links": 2}
    header |= {"labels": ["b", "é"], "values": [(0.5).hex(), (3.0).hex()]}
    numbers = [[2, 0, 4][rank.index(place)] for place in range(3)] + [
        each for column in zip(*links, strict=True) for each in column
    ]
    written = json.dumps(header, sort_keys=True).encode() + struct.pack("<9i", *numbers)
    assert result.summary["hash"] == "v1:" + hashlib.sha256(written).hexdigest()


def test_a_search_that_runs_out_of_room_starts_again_with_more(monkeypatch):
    rows = plain(
        nx.disjoint_union_all([nx.petersen_graph(), cfi(nx.circular_ladder_graph(30)), nx.cycle_graph(7)])
    )
    expected = harary.canonical(rows)
    monkeypatch.setattr(labelling, "FIRST_CAPACITY", 10 - 8 * 600)
    found = harary.canonical(rows)
    assert (found.summary, found.nodes, found.generators) == (
        expected.summary,
        expected.nodes,
        expected.generators,
    )


def test_components_that_threads_share_out_give_the_same_tables(monkeypatch):
    shapes = [nx.gnm_random_graph(7, 8, seed) for seed in range(1500)]
    rows = plain(nx.disjoint_union_all(shapes))
    shared_out = harary.canonical(rows, verify=True)
    monkeypatch.setattr(labelling, "COMPONENTS_FOR_THREADS", math.inf)
    in_turn = harary.canonical(rows)
    assert (shared_out.nodes, shared_out.generators) == (in_turn.nodes, in_turn.generators)
    assert shared_out.summary["hash"] == in_turn.summary["hash"] and in_turn.summary["generators"] > 1000


def test_colliding_hashes_give_another_attempt_and_never_a_false_symmetry(monkeypatch):
    """With all arcs weighing the same, the search takes a directed ring for an undirected one."""
    lay_out, colliding, ring = ordering.lay_out, {0}, [(index, (index + 1) % 5, 1) for index in range(5)]

    def collide(graph, component, count, seed, by_hash):
        components, place = lay_out(graph, component, count, seed, by_hash)
        return components._replace(
            weights=np.ones_like(components.weights)
        ) if seed in colliding else components, place

    monkeypatch.setattr(ordering, "lay_out", collide)
    assert harary.canonical(ring, directed=True).summary["group_order"] == "5"
    colliding.update(range(forms.ATTEMPTS))
    with pytest.raises(harary.RunError, match="failed its check"):
        harary.canonical(ring, directed=True)
