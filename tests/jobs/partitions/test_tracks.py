"""Tracks, against SciPy's dense assignment on each two windows."""

import tarfile
from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest
import yaml
from scipy.optimize import linear_sum_assignment

import harary
from harary.core.columns import from_arrow, to_arrow
from harary.core.many import starts_of
from harary.jobs.tracks import find_tracks
from jobs.partitions.logs import random_log, rows_with

pytestmark = pytest.mark.filterwarnings("ignore::harary.HararyWarning")

GROUPS = {"cluster": "cluster", "frustration": "camp", "poles": "pole"}
YEARLY = {"time": "when", "window": "1y"}


def check_tracks(keys, nodes, tracks, overview, name):
    """All three are tables that start with the `keys`."""
    others, series = [key for key in keys if not key.startswith("window_")], defaultdict(list)
    for figures in sorted(overview.to_pylist(), key=lambda row: row["window_end"]):
        series[tuple(figures[key] for key in others)].append(figures)
    for windows in series.values():
        before, used = {}, set()
        for figures in windows:
            own = {key: figures[key] for key in keys}
            rows, found = (
                rows_with(nodes, **own).to_pylist(),
                rows_with(tracks, **own, analysis=name).to_pylist(),
            )
            vertices = [(row["node"], row.get("part")) for row in rows]
            assert vertices == [(row["node"], row.get("part")) for row in found]
            group = dict(zip(vertices, (row[GROUPS[name]] for row in rows), strict=True))
            track = dict(zip(vertices, (row["track"] for row in found), strict=True))
            pairs = {(group[each], track[each]) for each in vertices}
            assert len(pairs) == len(set(group.values())) == len(set(track.values()))
            assert all((a is None) == (b is None) for a, b in pairs)

            common = [each for each in vertices if each in before]
            moved = [track[each] != before[each] if each in before else None for each in vertices]
            assert [row["moved"] for row in found] == moved
            shared = np.zeros((len(used) + 1, len(vertices) + 1), int)
            for each in (each for each in common if None not in (before[each], group[each])):
                shared[before[each], group[each]] += 1
            neutral = sum(before[each] is None and group[each] is None for each in common)
            assert moved.count(False) == shared[linear_sum_assignment(shared, maximize=True)].sum() + neutral
            assert figures[f"{name}_stayed_share"] == (moved.count(False) / len(common) if common else None)

            kept = {track[each] for each in common if track[each] == before[each]}
            new = set(track.values()) - kept - {None}
            assert new == set(range(len(used), len(used) + len(new)))
            before, used = track or before, used | new


def check(saved, *names):
    keys = saved.summary.get("partitions", saved.summary)["keys"]
    for name in names:
        check_tracks(keys, saved.nodes, saved.tracks, saved.overview, name)


def derived(partitions):
    """The nodes, the tracks and the overview of partitions given as (keys, nodes)."""
    keys = pa.Table.from_pylist([each for each, _ in partitions])
    nodes = pa.Table.from_pylist([each | row for each, rows in partitions for row in rows])
    starts = starts_of(np.array([len(rows) for _, rows in partitions]))
    found = find_tracks(keys, from_arrow(nodes), starts, cumulative=False)
    assert (np.diff(found.partitions) >= 0).all()
    tracks = to_arrow(from_arrow(keys.take(found.partitions)) | found.table)
    return nodes, tracks, to_arrow(from_arrow(keys) | found.overview)


@pytest.mark.parametrize("seed", range(25))
def test_any_groups_in_any_order_of_windows(seed):
    rng, partitions = np.random.default_rng(seed), []
    for region in ("north", None, ""):
        for year in rng.permutation(np.arange(1965, 1975))[:5].tolist():
            bounds = (datetime(each, 1, 1, tzinfo=UTC) for each in (year, year + 1))
            keys = dict(zip(("region", "window_start", "window_end"), (region, *bounds), strict=True))
            vertices = np.flatnonzero(rng.random(24) < rng.choice([0, 0.3, 0.9, 0.9, 1])).tolist()
            cluster = np.unique(rng.integers(rng.integers(1, 9), size=len(vertices)), return_inverse=True)[1]
            rows = [
                {"node": f"v{each // 2}", "part": each % 2, "cluster": own, "pole": own if own < 2 else None}
                for each, own in zip(vertices, cluster.tolist(), strict=True)
            ]
            partitions.append((keys, rows))
    nodes, tracks, overview = derived([partitions[each] for each in rng.permutation(len(partitions))])
    for name in ("cluster", "poles"):
        check_tracks(list(keys), nodes, tracks, overview, name)
    alone = derived(partitions[:5])[1].sort_by("window_end")
    assert alone == tracks.filter(pc.equal(tracks["region"], "north")).sort_by("window_end")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("cluster", {"window": "6mo", "step": "1q", "by": "region"}),
        ("poles", {"window": "20w", "cumulative": True, "bipartite": True}),
        ("frustration", {"window": "1q", "components": "largest"}),
    ],
)
def test_a_result_has_the_tracks_of_its_windows(name, options, device):
    check(getattr(harary, name)(random_log(1, 80), time="when", device=device.name, **options), name)


def test_tracks_do_not_depend_on_what_was_computed_first(tmp_path):
    log, file = random_log(2, 200, days=1400), tmp_path / "log.parquet"
    job = {"input": file, **YEARLY, "sweep": {"threshold": [0, 1.5]}}
    for years, names in (([2023, 2020], ["poles"]), ([2019, 2021, 2022], ["poles"])):
        pq.write_table(log.filter(pc.is_in(pc.year(log["when"]), pa.array(years))), file)
        harary.run(job | {"output": tmp_path / "out", "analyses": names})
    with_gone = harary.load(tmp_path / "out").tracks
    pq.write_table(log, file)
    harary.run(job | {"output": tmp_path / "out", "analyses": ["cluster"]})
    harary.run(job | {"output": tmp_path / "new", "analyses": ["cluster", "poles"]})
    saved = harary.load(tmp_path / "out")
    check(saved, "cluster", "poles")
    assert saved.tracks == harary.load(tmp_path / "new").tracks
    in_order = with_gone.sort_by([("threshold", "ascending"), ("window_start", "ascending")])
    assert in_order == saved.tracks.filter(pc.equal(saved.tracks["analysis"], "poles"))


def test_a_failed_window_is_passed_over():
    rows = [(a, b, 1 if a // 3 == b // 3 else -1, 2020) for a in range(5) for b in range(a)]
    rows += [(1, 2, 1, 2021)] * 2
    rows += [(a, b, 1 if (a < 2) == (b < 2) else -1, 2023) for a in range(5) for b in range(a)]
    log = dict(zip(("source", "target", "sign", "when"), zip(*rows, strict=True), strict=True))
    result = harary.cluster(pa.table(log), **YEARLY, time_format="%Y", duplicates="error")
    assert result.overview["failed"].to_pylist() == [False, True, False]
    assert result.overview["cluster_stayed_share"].to_pylist() == [None, None, 0.8]
    assert result.overview["cluster_disagreeing_share"].to_pylist() == [0, None, 0]
    assert result.nodes["cluster"].to_pylist() == [0, 0, 0, 1, 1, 1, 1, 0, 0, 0]
    assert result.tracks["track"].to_pylist() == [0, 0, 0, 1, 1, 0, 0, 1, 1, 1]


@pytest.mark.parametrize("directed", [False, True])
def test_frustration_is_also_a_share_and_without_windows_there_are_no_tracks(directed):
    result = harary.frustration(random_log(3, 60), by="region", directed=directed)
    assert "tracks" not in result.tables
    for row in result.overview.to_pylist():
        total = row["frustration_rows" if directed else "edges"]
        assert row["frustration_frustrated_share"] == row["frustration_upper"] / total > 0


def test_a_released_folder_gains_tracks_with_its_next_result(tmp_path, monkeypatch):
    with tarfile.open(Path(__file__).parents[2] / "fixtures/releases/9f45021.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    job = {"duplicates": "first", "zeros": "positive"} | yaml.safe_load(Path("window.yaml").read_text())
    harary.run(job | {"analyses": ["balance"], "report": False})
    check(harary.load("window"), *GROUPS)
