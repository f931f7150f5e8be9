"""What the report finds in slices, batches and threads is what one plain pass over the tables finds."""

import numpy as np
import pyarrow as pa
import pytest

from harary.core.columns import from_arrow
from harary.report.contents import Contents, largest
from harary.report.ids import SortedIds
from harary.storage.saved import UnsavedResult

NODES, EDGES = 400, 3000
IDS = {
    "dense": pa.array(range(-7, NODES - 7), pa.int32()),
    "sparse": pa.array(range(2**63, 2**63 + NODES * 10**9, 10**9), pa.uint64()),
    "text": pa.array(sorted(f"é{each}" for each in range(NODES))),
}


@pytest.fixture(autouse=True)
def short_slices(monkeypatch):
    for name, length in {"core.slices.SLICE": 64, "report.contents.BATCH": 256}.items():
        monkeypatch.setattr(f"harary.{name}", length)
    monkeypatch.setattr("harary.report.contents.FIRST_CANDIDATES", 5)


@pytest.mark.parametrize("seed", range(20))
def test_the_largest_are_the_head_of_a_full_sort(seed):
    rng = np.random.default_rng(seed)
    values, tie_break, mask = rng.integers(0, 1 + seed**2, (3, 500))
    for count, direction in [(0, 1), (1, -1), (10, 1), (10, -1), (100, 1), (600, 1)]:
        order = sorted(np.flatnonzero(mask), key=lambda at: (-direction * values[at], -tie_break[at]))
        assert largest(count, values, tie_break, mask > 0, direction).tolist() == order[:count]
        assert largest(count, values).tolist() == np.argsort(-values, kind="stable")[:count].tolist()


@pytest.mark.parametrize("kind", IDS)
def test_figures_of_the_edges(kind):
    rng, ids = np.random.default_rng(0), IDS[kind]
    (source, target), sign = rng.integers(0, NODES, (2, EDGES)), rng.choice([-1, 1], EDGES)
    share = rng.integers(-1, 200, EDGES)
    edges = {"source": ids.take(source), "target": ids.take(target), "sign": sign}
    edges = pa.table(edges | {"share": pa.array(share, mask=share < 0)})
    contents = Contents(
        UnsavedResult({}, {"nodes": from_arrow(pa.table({"node": ids})), "edges": from_arrow(edges)})
    )

    masks = [rng.random(NODES) < density for density in (1, 0.2, 0.03, 0)]
    for mask, found in zip(masks, contents.largest_edges(10, "share", among=[None, *masks[1:]]), strict=True):
        rows = np.flatnonzero(mask[source] & mask[target] & (share > 0))
        assert found.to_pydict() == edges.take(rows[np.argsort(-share[rows], kind="stable")[:10]]).to_pydict()
    assert contents.count_edges("share", lambda values: values < 0) == np.sum(share < 0)

    group, arcs = rng.integers(-1, 3, NODES), np.zeros((2, 4, 4), int)
    for ends in ((source, target), (target, source)):
        np.add.at(arcs, (1 * (sign < 0), *(group[end] for end in ends)), 1)
    assert np.array_equal(contents.ties(group, 3), arcs[:, :3, :3])


def test_ids_that_span_more_than_their_type_holds():
    ids = pa.array(range(-100, 100), pa.int8())
    assert SortedIds(ids, 5).rows_of(pa.chunked_array([ids])).tolist() == list(range(5, 205))
