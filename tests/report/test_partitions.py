"""The page of a job with partitions, against its tables."""

import html
import re
from collections import defaultdict

import numpy as np
import pyarrow as pa
import pytest

import harary
from harary.report import blocs, members
from jobs.partitions.logs import random_log
from report.pages import Report, analyse

pytestmark = pytest.mark.filterwarnings("ignore::harary.HararyWarning")


def folds_of(report):
    """For each fold in turn: its label, its line, and the cells of its rows."""

    def plain(markup):
        return " ".join(html.unescape(re.sub("<.*?>", "", markup)).split())

    return [
        (
            plain(re.search("<b>.*?</b>", fold)[0]),
            plain(fold.partition("</summary>")[0].partition("</b>")[2]),
            [
                list(map(plain, re.findall("(?s)<td.*?</td>", row)))
                for row in re.findall("(?s)<tr><td.*?</tr>", fold)
            ],
        )
        for fold in re.findall("(?s)<details>.*?</details>", report.path.read_text("utf-8"))
    ]


def test_a_reader_finds_the_blocs_of_a_year_and_who_moved(yearly_folder):
    report = Report(yearly_folder)
    first, steady, change = folds_of(report)
    assert first[:2] == ("1982", "The first window") and steady[:2] == ("1983", "Nobody moved")
    assert first[2] == [["Bloc 0", "<i>Eve</i>, Ann, Bo, Cy", "4"], ["Bloc 1", "Di, Flo, Gus", "3"]]
    assert change[:2] == ("1990", "To bloc 1: <i>Eve</i>")
    assert change[2][0] == ["Bloc 1", "<i>Eve</i>, Di, Flo, Gus", "4"]
    assert change[2][2] == ["Bloc 0", "Bloc 1", "<i>Eve</i>", "1"]
    assert report.tables["The largest changes"] == [["1990", "Bloc 0 → Bloc 1: <i>Eve</i>", "1"]]
    assert report.tables["The main blocs"][1] == [
        "Bloc 1",
        "1982 \N{EN DASH} 1990",
        "Di, Flo, Gus, <i>Eve</i>",
        "4",
    ]
    assert "The most moved in 1990: 1 of 7 vertices (14.3%)" in report.text
    assert {"0", "1"} <= set(report.charts["The flow between blocs"])
    assert "Disagreeing edges: 0% throughout." in report.text and "Cycles" not in report.charts


def test_every_list_is_that_of_the_tracks_for_each_analysis_and_series(tmp_path):
    split = {"by": "region", "time": "when", "window": "6mo", "bipartite": True}
    saved = harary.load(analyse(random_log(5, 60, 5), tmp_path / "out", ["poles", "frustration"], **split))
    windows = defaultdict(list)
    for row in saved.tracks.to_pylist():
        name = f"{('source', 'target')[row['part']]} {row['node']}"
        windows[row["analysis"], row["region"], row["window_start"]].append(row | {"name": name})
    for key, (label, _, rows) in zip(sorted(windows), folds_of(Report(saved.path)), strict=True):
        assert label.startswith(f"{key[2].year} Q{key[2].month // 3 + 1} \N{EN DASH} ")
        listed = {name: row[0] for row in rows if len(row) == 3 for name in row[1].split(", ")}
        tracks = [row["track"] for row in windows[key]]
        assert listed == {
            row["name"]: "No group"
            if track is None
            else f"Bloc {track}"
            if tracks.count(track) > 1
            else "Alone"
            for row, track in zip(windows[key], tracks, strict=True)
        }
        movers = {name for row in rows if len(row) == 4 for name in row[2].split(", ")}
        assert movers == {row["name"] for row in windows[key] if row["moved"]}


def test_a_long_series_keeps_its_ends_and_its_largest_change_and_says_what_it_leaves_out(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(blocs, "MOST_WINDOWS", 3)
    monkeypatch.setattr(members, "BYTES_FOR_NAMES", 300)
    rows = [
        (a, b, 1 if (a < 5 + (day > 2)) == (b < 5 + (day > 2)) else -1, f"2020-03-{day:02}")
        for day in range(1, 12)
        for a in range(9)
        for b in range(a)
    ]
    report = Report(analyse(rows, tmp_path / "out", ["cluster"], time=4, window="1d"))
    folds = folds_of(report)
    assert [label[-2:] for label, _, _ in folds] == ["01", "03", "06", "11"] and folds[1][1] == "To bloc 0: 5"
    assert "4 of 11 windows" in report.text and folds[0][2][0] == ["Bloc 0", "0, 1 and 3 more", "5"]


def test_without_windows_each_partition_has_its_members_and_figures(tmp_path):
    log = random_log(6, 200, 6, regions=[f"r{each:02}" for each in range(17)])
    saved = harary.load(analyse(log, tmp_path / "out", ["frustration"], by="region"))
    report, overview = Report(saved.path), saved.overview.to_pydict()
    sizes = {label: sum(int(row[-1]) for row in rows) for label, _, rows in folds_of(report)}
    assert sizes == dict(zip(overview["region"], overview["nodes"], strict=True))
    worst = int(np.argmax(shares := overview["frustration_frustrated_share"]))
    assert report.tables["The highest and the lowest"][0] == [
        overview["region"][worst],
        f"{shares[worst]:.1%}",
    ]


@pytest.mark.parametrize(
    ("rows", "split", "words"),
    [
        ([(1, 2, 1, 0)], {"window": "1h"}, "No vertex is in two consecutive windows."),
        (
            [(1, 2, -1, 0), (3, 4, -1, 1)],
            {"window": "1d", "cumulative": True},
            "2020-03-01 \N{EN DASH} 2020-03-02",
        ),
        ([(1, 2, 1, 0), (1, 2, 1, 0)], {"window": "1w"}, "1 partition failed."),
        (
            [(1, 2, 1, 0), (1, 2, 1, 1), (1, 2, 1, 1), (1, 2, -1, 2)],
            {"window": "1d"},
            "The most moved in 2020-03-03",
        ),
    ],
)
def test_the_smallest_series_get_a_page(rows, split, words, tmp_path):
    log = pa.Table.from_pylist(
        [{"source": a, "target": b, "sign": sign, "when": f"2020-03-0{day + 1}"} for a, b, sign, day in rows]
    )
    folder = analyse(log, tmp_path / "out", ["cluster"], time="when", duplicates="error", **split)
    assert words in Report(folder).text


def test_a_key_called_name_names_no_vertex(tmp_path):
    log = pa.table({"source": ["Ann"], "target": ["Bo"], "sign": [1], "name": ["senate"]})
    [(label, _, rows)] = folds_of(Report(analyse(log, tmp_path / "out", ["cluster"], by="name")))
    assert (label, rows) == ("senate", [["Faction 0", "Ann, Bo", "2"]])
