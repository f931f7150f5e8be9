"""Each cleaner finds the same first rows and builds the same adjacency lists as plain Python."""

import numpy as np
import pytest

import harary
from harary.core.graph import Rows
from harary.core.options.reading import ReadOptions
from harary.graphs.cleaning import first_of_pairs
from harary_kernels.graph.csr import build_csr
from harary_kernels.graph.signed import SignedCsr
from harary_kernels.runtime.device import GPU, to_host

SHAPES = [(1, 0), (1, 3), (2, 300), (9, 19), (30, 200), (3000, 900)]


def skewed_ends(vertices, rows):
    """Rows with loops, repeats, a hub and isolated vertices."""
    return (np.random.default_rng(rows).random((2, rows)) ** 3 * vertices).astype(np.int32)


@pytest.mark.parametrize(("vertices", "rows"), SHAPES)
def test_first_rows(cleaner, vertices, rows):
    ends, seen = skewed_ends(vertices, rows), {}
    columns = Rows(*map(cleaner[0].put, (*ends, np.ones(rows), np.ones(rows, np.int8))))
    expected = [seen.setdefault(frozenset(pair), row) for row, pair in enumerate(ends.T.tolist())]
    assert first_of_pairs(vertices, columns, ReadOptions()).tolist() == expected


@pytest.mark.parametrize(("vertices", "rows"), SHAPES)
def test_csr(cleaner, vertices, rows):
    ends = skewed_ends(vertices, rows)
    csr = build_csr(vertices, *map(cleaner[0].put, ends))
    arcs = sorted((*arc, edge) for edge, pair in enumerate(ends.T.tolist()) for arc in (pair, pair[::-1]))
    tails = np.repeat(np.arange(vertices), to_host(csr.degrees))
    assert list(zip(tails.tolist(), csr.heads.tolist(), csr.edges.tolist(), strict=True)) == arcs
    assert [str(each.dtype) for each in csr[1:]] == ["int64", "int32", "int32"]


@pytest.mark.gpu("pylibcudf")
@pytest.mark.parametrize("cleaner", [(GPU, "harary"), (GPU, "libcudf")], indirect=True)
def test_a_frontier_has_the_arcs_of_the_core_first(cleaner):
    random = np.random.default_rng(0)
    pairs = {(int(random.integers(v) * random.random()), v) for v in [*range(1, 200), *range(2, 60)]}
    ends, negative = np.array(sorted(pairs), np.int32), random.random(len(pairs)) < 0.3
    arcs = SignedCsr.build(200, *map(cleaner[0].put, (*ends.T, negative))).arcs
    degree, found = np.bincount(ends.ravel()), np.c_[to_host(arcs.whole.signed_heads), to_host(arcs.edges)]
    for schedule, least in ((arcs.whole, 1), (arcs.core, 2)):
        for tail, span in enumerate(schedule.spans.tolist()):
            own = np.flatnonzero((ends == tail).any(axis=1) & (degree[ends] >= least).all(axis=1))
            expected = np.c_[2 * (ends[own].sum(axis=1) - tail) + negative[own], own]
            assert sorted(found[span >> 32 :][: span % 2**31].tolist()) == sorted(expected.tolist())


@pytest.mark.gpu("pylibcudf")
@pytest.mark.parametrize("by", [None, "group"])
def test_libcudf_cleans_and_builds_the_csr_of_a_graph_and_of_a_batch(tmp_path, monkeypatch, by):
    from harary_kernels.graph.sorting import libcudf

    calls = []
    for name in ("first_rows", "arcs_by_tail"):
        real = getattr(libcudf, name)
        monkeypatch.setattr(
            libcudf, name, lambda *given, real=real: calls.append(real.__name__) or real(*given)
        )
    rows = (f"{u},{v},{-1 if (u + v) % 3 else 1},{u % 2}\n" for u, v in skewed_ends(40, 400).T)
    (tmp_path / "rows.csv").write_text("source,target,sign,group\n" + "".join(rows))
    options = {"by": by} if by else {"reader": "cudf"}
    found = harary.balance(tmp_path / "rows.csv", trees=32, device="gpu", **options)
    assert set(calls) == {"first_rows", "arcs_by_tail"}
    assert found.edges.equals(harary.balance(tmp_path / "rows.csv", trees=32, device="cpu", by=by).edges)
