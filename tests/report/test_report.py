import json
import re
import shutil

import pyarrow as pa
import pytest

import harary
from harary.core.errors import InputError
from harary.jobs import registry
from harary.report import write_report
from harary.report.wording import brief, percent
from harary.storage import parquet
from harary.storage.checksums import checksum_of_file, seal_of
from report.pages import ANALYSES, Report, analyse


def edge_list(*rows):
    return pa.table(dict(zip(("source", "target", "sign"), zip(*rows, strict=True), strict=True)))


def frames(folder):
    saved = harary.load(folder)
    return saved.nodes.to_pandas().set_index("node"), saved.edges.to_pandas()


@pytest.fixture(scope="module")
def large(large_folder):
    return Report(large_folder)


def test_users_text_stays_text_in_the_page_and_the_charts(awkward_folder):
    report = Report(awkward_folder)
    assert "script" not in report.tags
    listed = [row[0] for end in ("Highest", "Lowest") for row in report.tables[f"{end} status"]]
    plain = {"<img src=x onerror=f()>", r"$\nosuch{x$", "</svg>&amp;", "{{ 7*7 }}", "名前", r"bell\x07"}
    assert plain | {"<script>h()</script> id v0", "Ann Lee id v1"} <= set(listed)
    assert plain - {"<img src=x onerror=f()>"} | {"Ann Lee"} <= set(report.charts["By faction"])
    assert max(map(len, listed)) <= 60


def test_the_same_folder_gives_the_same_page(awkward_folder):
    assert Report(awkward_folder).path.read_bytes() == Report(awkward_folder).path.read_bytes()


def test_attributes_can_take_no_name_that_an_analysis_uses(awkward_folder, tmp_path):
    nodes = harary.load(awkward_folder).nodes
    own = [name for name in nodes.column_names if name != "Name"]
    (tmp_path / "own.csv").write_text(",".join(["key", *own]) + "\n" + ",".join("1" * (len(own) + 1)))
    folder = analyse(
        edge_list((1, 2, -1)),
        tmp_path / "out",
        ["match"],
        attributes=tmp_path / "own.csv",
        attributes_key="key",
    )
    assert list(harary.load(folder).summary["attributes"]["renamed"]) == own


def test_vertex_lists_agree_with_pandas(large, large_folder):
    nodes, _ = frames(large_folder)
    assert f"{(nodes.status > 0.5).sum():,} of 2,000 vertices" in large.text
    for suffix, among in ("", nodes), (", well connected", nodes[nodes.degree >= 20]):
        for end, ascending in ("Highest", False), ("Lowest", True):
            expected = among.sort_values(["status", "degree", "node"], ascending=[ascending, False, True])[
                :10
            ]
            rows = [[str(node), f"{status:.3f}"] for node, status in expected.status.items()]
            assert [row[:2] for row in large.tables[f"{end} status{suffix}"]] == rows


def test_edge_lists_agree_with_pandas(large, large_folder):
    nodes, edges = frames(large_folder)
    hubs = nodes.index[nodes.degree >= 20]
    for title, among, key in [
        ("Most contested", edges, "flipped_share"),
        (
            "Most contested, well connected",
            edges[edges.source.isin(hubs) & edges.target.isin(hubs)],
            "flipped_share",
        ),
        ("Heaviest pairs", edges[edges.matched], "weight"),
    ]:
        expected = among.sort_values(key, ascending=False, kind="stable")[:10]
        assert [row[:2] for row in large.tables[title]] == expected[["source", "target"]].astype(
            str
        ).values.tolist()


def test_the_matrices_agree_with_pandas(large, large_folder):
    nodes, edges = frames(large_folder)
    assert (nodes.cluster == 8).sum() > 1
    ends = [edges[end].map(nodes.cluster).clip(upper=7) for end in ("source", "target")]
    for title, sign in ("Positive edges", 1), ("Negative edges", -1):
        pairs = [{a, b} for a, b, each in zip(*ends, edges.sign, strict=True) if each == sign]
        expected = [f"{pairs.count({row, column}):,}" for row in range(8) for column in range(8)]
        assert large.charts[title][-64:] == expected


def test_the_page_does_not_depend_on_how_the_edges_are_batched(large, large_folder, tmp_path, monkeypatch):
    shutil.copytree(large_folder, tmp_path / "out")
    monkeypatch.setattr(parquet, "ROW_GROUP", 700)
    summary = harary.load(large_folder).summary
    for name in ("edges", "trees"):
        file = tmp_path / "out" / f"{name}.parquet"
        parquet.write_parquet(harary.load(large_folder).table(name), file)
        summary["tables"][name] |= {"bytes": file.stat().st_size, "checksum": checksum_of_file(file)}
    (tmp_path / "out" / "summary.json").write_text(json.dumps(summary | {"checksum": seal_of(summary)}))
    report = Report(tmp_path / "out")
    assert (report.tables, report.charts) == (large.tables, large.charts)


def test_a_large_graph_is_summarised_and_not_drawn(large):
    assert "By faction" not in large.charts
    assert large.path.stat().st_size < 500_000


@pytest.mark.parametrize(
    ("analysis", "question", "picture"),
    [
        ("balance", "Who stands with the majority?", "By status"),
        ("frustration", "two clean camps?", "By camp"),
        ("match", "Who pairs up?", "Vertices and edges"),
        ("cluster", "Which factions does it hold?", "By faction"),
    ],
)
def test_each_analysis_alone_on_the_smallest_graph(tmp_path, analysis, question, picture):
    report = Report(analyse(edge_list((1, 2, -1), (3, 3, 1)), tmp_path / "out", [analysis]))
    assert question in report.text and picture in report.charts
    assert ["Loops dropped", "1"] in report.tables["Reading and cleaning"]


def test_a_graph_without_edges(tmp_path):
    report = Report(analyse(edge_list((1, 1, 1)), tmp_path / "out", ANALYSES[1:]))
    assert "1 vertex and 0 edges" in report.text


TWO_UNBALANCED_COMPONENTS = edge_list(
    (0, 1, -5), (1, 2, 4), (2, 0, 3), (2, 3, 1), (7, 8, -1), (8, 9, -1), (9, 7, -1)
)


@pytest.mark.parametrize("components", ["largest", "all"])
def test_trees_are_shown_beside_the_bounds_of_their_own_component(tmp_path, components):
    each = {"balance": {"components": components, "sampler": "uniform"}}
    report = Report(analyse(TWO_UNBALANCED_COMPONENTS, tmp_path / "out", ANALYSES[:2], each))
    assert "goes against 2 of 7 edges" in report.text
    assert re.fullmatch(r"\d\.\d{3}\s±\s\d\.\d{3}", report.tables["Highest status"][0][1])
    assert {"Trees: 1 at best", "Fewest possible: 1"} <= set(report.charts["Frustration across the trees"])


def test_bounds_in_weight_are_not_drawn_among_counts(tmp_path):
    each = {"frustration": {"weighted": True}}
    report = Report(analyse(TWO_UNBALANCED_COMPONENTS, tmp_path / "out", ANALYSES[:2], each))
    assert "of total weight 4" in report.text
    assert not any("Fewest" in text for text in report.charts["Frustration across the trees"])


def test_a_bipartite_graph_names_each_end_from_its_own_part(tmp_path):
    (tmp_path / "names.csv").write_text("id,part,label\n1,0,Viewer\n1,1,Film\n")
    options = {"bipartite": True, "attributes": tmp_path / "names.csv"}
    report = Report(analyse(edge_list((1, 1, 2), (10**12, 2, 1)), tmp_path / "out", ["match"], **options))
    assert report.tables["Heaviest pairs"] == [
        ["Viewer source id 1", "Film target id 1", "2"],
        ["1000000000000 source", "2 target", "1"],
    ]


def test_comparisons_get_a_short_page(tmp_path):
    graphs = edge_list(("a", "b", 1), ("b", "c", -1)), edge_list(("z", "y", -1), ("y", "<i>", 1))
    verdict = harary.isomorphic(*graphs, output=tmp_path / "pair", device="cpu")
    report = Report(tmp_path / "pair")
    assert verdict.headline in report.text
    assert report.tables["mapping.parquet"] == [["a", "<i>"], ["b", "y"], ["c", "z"]]
    harary.classes(graphs, output=tmp_path / "many", device="cpu")
    assert [row[-1] for row in Report(tmp_path / "many").tables["classes.parquet"]] == ["0", "0"]


def test_an_edited_summary_is_explained(large_folder, tmp_path):
    saved = harary.load(large_folder)
    del saved.summary["graph"]
    with pytest.raises(InputError, match="missing: 'graph'"):
        write_report(saved, registry.ANALYSES.values(), tmp_path / "report.html")


def test_rounding_never_says_none_or_all():
    assert [percent(part, 10**6) for part in (0, 1, 999_999, 10**6)] == ["0%", "<0.1%", ">99.9%", "100%"]
    assert [brief(count) for count in (9999, 10_000, 999_999, 12_345_678)] == ["9,999", "10k", "1.0M", "12M"]
