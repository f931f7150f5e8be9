"""Charts as files, and in a notebook."""

import re
from itertools import combinations

import numpy as np
import pytest
from matplotlib.figure import Figure

import harary as api
from commands import harary, summary_of
from graphs import make_graph, random_rows
from harary.report import groups


@pytest.mark.parametrize("form, start", [("svg", b"<?xml"), ("png", b"\x89PNG"), ("pdf", b"%PDF")])
def test_each_chart_of_the_report_is_a_file_that_is_kept_up_to_date(form, start, tmp_path):
    api.generate(nodes=30).write(file := tmp_path / "in.csv")
    harary("poles", file, "-o", out := tmp_path / "out", "--figures", form, "--report")
    (out / "summary.json").unlink()
    harary("cluster", file, "-o", out, "--clusters", 2, "--overwrite")
    figures = sorted(out.glob(f"*.{form}"))
    assert (
        len(figures)
        == (out / "report.html").read_text().count("<img")
        == len(summary_of(out)["extras"][form])
    )
    assert all(each.read_bytes().startswith(start) and "poles" not in each.name for each in figures)
    harary("report", out, "-o", tmp_path / "paper", "--figures", form)
    assert all((tmp_path / "paper" / each.name).read_bytes() == each.read_bytes() for each in figures)


def test_a_result_shows_its_charts_and_the_headline_counts_as_the_report_does(tmp_path):
    result = api.cluster([(0, 1, 1), (1, 2, 1), (2, 3, -1), (3, 4, 1), (4, 5, -1)])
    assert {"The sorted matrix", "The network of groups"} <= set(
        re.findall(r'alt="(.*?)"', result._repr_html_())
    )
    count = "2 factions, and 1 vertex in no group."
    assert result.headline.startswith(count) and count in api.write_report(result, tmp_path).read_text()


def test_the_pictures_of_a_large_graph_hold_every_edge(monkeypatch):
    result, drawn = api.cluster(make_graph(random_rows(0, 700, 4000)), clusters=3), []
    network = groups.group_network
    monkeypatch.setattr(groups, "group_network", lambda *given: drawn.append(given) or network(*given))
    result._repr_html_()
    (_, sizes, ties), clusters = drawn[0], result.clusters.to_pydict()
    assert sizes.tolist() == clusters["size"] and np.triu(ties).sum() == result.graph.edge_count
    assert ties.diagonal(axis1=1, axis2=2).tolist() == [
        clusters["positive_inside"],
        clusters["negative_inside"],
    ]


@pytest.mark.parametrize(
    "sizes", [[150, 2, 2, 2, 2, 2, 2, 1], [40, 3, 2, 1], [29, 1, 1, 1, 1, 1, 1, 1], [90, 2]]
)
def test_the_names_of_small_groups_do_not_overlap(sizes, monkeypatch):
    group, drawn = np.repeat(np.arange(len(sizes)), sizes), []
    rows = [(a, b, 1 if group[a] == group[b] else -1) for a in range(len(group)) for b in range(a)]
    result = api.cluster(rows, clusters=len(sizes))
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: drawn.append(names_in(figure)))
    result._repr_html_()
    assert sum(map(len, drawn)) >= 2 * len(sizes)
    assert not any(a.overlaps(b) for boxes in drawn for a, b in combinations(boxes, 2))


def names_in(figure):
    """The boxes of the groups' names, less the blank above and below their letters."""
    figure.draw_without_rendering()
    axes = figure.axes[0]
    texts = [*axes.texts, *(axes.get_xticklabels() + axes.get_yticklabels()) * axes.axison]
    return [each.get_window_extent().padded(-1) for each in texts if each.get_text()[:4] in ("Fact", "Rest")]
