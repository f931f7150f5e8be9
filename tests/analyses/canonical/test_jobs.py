"""`canonical` as users run it: with labels, out of time, over partitions, and through `classes`."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest

import harary
from analyses.canonical.test_forms import latin_square, plain, shuffled, symmetric_rows
from commands import harary as command
from commands import summary_of, table_of
from harary.algorithms.isomorphism import searching
from harary.analyses.canonical import compute

quiet = pytest.mark.filterwarnings("ignore::harary.HararyWarning")
PETERSEN = plain(nx.petersen_graph())


def hash_of(rows, **options):
    return harary.canonical(rows, **options).summary["hash"]


@quiet
def test_labels_and_weights_count_by_their_values(tmp_path):
    def labelled(*lines):
        (file := tmp_path / "labels.csv").write_text("\n".join(["node,label", *lines]))
        return hash_of([(0, 1, 1), (1, 2, 1)], labels=[file])

    assert labelled("0,a", "2,b") == labelled("0,b", "2,a") != labelled("0,a", "2,c")
    assert hash_of([(0, 1, 2), (1, 2, 3)], weights=True) != hash_of([(0, 1, 2), (1, 2, 4)], weights=True)
    with pytest.raises(harary.UsageError, match="one table"):
        harary.canonical(PETERSEN, labels=[tmp_path / "labels.csv"] * 2)


@quiet
@pytest.mark.parametrize("seed", range(4))
def test_the_group_and_orbits_under_labels_are_those_of_networkx(tmp_path, seed):
    graph, random = nx.petersen_graph(), np.random.default_rng(seed)
    labels = {int(vertex): random.choice(["a", "b"]) for vertex in random.permutation(10)[:3]}
    nx.set_node_attributes(graph, labels, "label")
    symmetries = list(nx.vf2pp_all_isomorphisms(graph, graph, node_label="label", default_label=""))
    (tmp_path / "in.csv").write_text("source,target,sign\n" + "".join(f"{a},{b},1\n" for a, b in graph.edges))
    (tmp_path / "lab.csv").write_text("node,label\n" + "".join(f"{a},{b}\n" for a, b in labels.items()))
    out = tmp_path / "out"
    command("canonical", tmp_path / "in.csv", "--labels", tmp_path / "lab.csv", "--verify", "-o", out)
    assert summary_of(out)["canonical"]["group_order"] == str(len(symmetries))
    orbit = table_of(out, "nodes")["orbit"].to_numpy()
    assert all({each[a] for each in symmetries} == set(np.flatnonzero(orbit == orbit[a])) for a in graph)


def test_a_pair_keeps_both_signs_unless_duplicates_merges_them(tmp_path, recwarn):
    (file := tmp_path / "in.csv").write_text("0,1,1\n1,0,-1\n1,2,1\n")
    assert "no symmetry" in command("canonical", file, "-o", tmp_path / "out").stdout and not recwarn
    assert (
        "--overwrite"
        in command("canonical", file, "-o", tmp_path / "out", "--duplicates=first", code=2).stderr
    )
    assert harary.canonical(file, duplicates="first").summary["group_order"] == "2"


@quiet
def test_out_of_time_is_undecided(tmp_path):
    np.savetxt(tmp_path / "in.csv", PETERSEN, "%d", ",")
    flags = "--time-limit=1e-9", "--report", "--verify"
    assert (
        "Undecided"
        in command("canonical", tmp_path / "in.csv", "-o", tmp_path / "out", *flags, code=3).stdout
    )
    assert summary_of(tmp_path / "out")["canonical"]["hash"] is None and not len(
        table_of(tmp_path / "out", "generators")
    )
    assert table_of(tmp_path / "out", "nodes")["canonical"].null_count == 10
    found = harary.classes([PETERSEN], hash=True, time_limit=1e-9, verify=True)
    assert (found.classes["hash"].to_pylist(), found.exit_code) == ([None], 3)


@quiet
@pytest.mark.parametrize(
    "options", [{}, {"switching": True}, {"directed": True, "bipartite": True}, {"weights": True}]
)
def test_partitions_and_classes_have_the_hashes_of_single_runs(options, device, tmp_path):
    random = np.random.default_rng(0)
    shapes = [symmetric_rows(random, 9, size) for size in (1, 2, 3, 4, 5)] + [PETERSEN]
    graphs = [
        rows if copy == 0 or "bipartite" in options else shuffled(rows, 10, random, options.get("switching"))
        for copy in range(2)
        for rows in shapes
    ]
    log = pa.table(
        list(np.array([(*row, key) for key, rows in enumerate(graphs) for row in rows]).T),
        ["source", "target", "sign", "key"],
    )
    split = harary.canonical(
        log, by="key", verify=True, device=device.name, output=tmp_path, report=True, **options
    )
    alone = [harary.canonical(rows, **options) for rows in graphs]
    hashes = [each.summary["hash"] for each in alone]
    assert split.overview["canonical_hash"].to_pylist() == hashes == hashes[:6] * 2
    assert split.overview["canonical_group_order"].to_pylist() == [
        each.summary["group_order"] for each in alone
    ]
    for key, each in enumerate(alone):
        for table in ("nodes", "generators"):
            own = getattr(split, table).filter(pc.field("key") == key).drop_columns("key")
            assert own.to_pylist() == getattr(each, table).to_pylist()
    assert harary.classes(graphs, hash=True, verify=True, **options).classes["hash"].to_pylist() == hashes


@quiet
def test_a_collection_and_a_batch_have_the_hashes_of_single_runs(tmp_path):
    graphs = [nx.petersen_graph(), nx.path_graph(40), nx.karate_club_graph(), nx.star_graph(4)]
    (tmp_path / "all.g6").write_bytes(b"".join(nx.to_graph6_bytes(each, header=False) for each in graphs))
    hashes = [hash_of(plain(each)) for each in graphs]
    assert harary.classes(tmp_path / "all.g6", hash=True).classes["hash"].to_pylist() == hashes
    assert "--hash" in command("canonical", tmp_path / "all.g6", "-o", tmp_path / "none", code=2).stderr
    for index, each in enumerate(graphs):
        np.savetxt(tmp_path / f"{index}.csv", plain(each), "%d", ",")
    harary.run({"inputs": [str(tmp_path / "*.csv")], "output": tmp_path / "out", "analyses": ["canonical"]})
    assert table_of(tmp_path / "out", "overview")["canonical_hash"].to_pylist() == hashes


@quiet
def test_classes_are_not_tried_in_turn(monkeypatch):
    """Without walks, nothing but the search tells these strongly regular graphs apart."""
    igraph, random, passes = pytest.importorskip("igraph"), np.random.default_rng(1), []
    monkeypatch.setattr(
        searching.Searcher, "_walk", lambda self, components, *_: passes.append(1) or components
    )
    graphs = [plain(latin_square(random, 8)) for _ in range(40)]
    number = harary.classes(graphs).classes["class"].to_pylist()
    bliss = [igraph.Graph([row[:2] for row in rows]) for rows in graphs]
    assert number == [
        number[next(index for index, other in enumerate(bliss) if other.isomorphic(each))] for each in bliss
    ]
    assert (
        len(set(number))
        == sum(not any(map(each.isomorphic, bliss[:index])) for index, each in enumerate(bliss))
        > 6
    )
    assert len(passes) == 3 * (searching.MATCHING_PASSES + 1)


@quiet
@pytest.mark.parametrize("spoilt", ["image", "missing", "hash", "group_order"])
def test_the_verifier_finds_what_is_wrong(spoilt, monkeypatch):
    run = compute.run

    def spoil(*arguments):
        found = run(*arguments)
        table, summary = found.tables["generators"], found.summary
        if spoilt == "image":
            table["image"] = replace(
                table["image"], values=np.r_[table["image"].values[1::-1], table["image"].values[2:]]
            )
        elif spoilt == "missing":
            table |= {"generator": table["generator"][:0]} | {
                end: replace(table[end], values=table[end].values[:0]) for end in ("node", "image")
            }
            summary["generators"] = 0
        else:
            summary[spoilt] += "0"
        return found

    monkeypatch.setattr(compute, "run", spoil)
    with pytest.raises(harary.RunError, match="verification failed"):
        harary.canonical(PETERSEN, verify=True)
