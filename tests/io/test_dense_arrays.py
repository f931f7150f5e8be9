"""A dense array gives the graph, counts and warnings that a list of its entries does."""

import numpy as np
import pandas as pd
import pytest

from harary.core.errors import InputError
from views import edges_of, rows_of

SIZE = 23
LAYOUTS = {
    "plain": lambda cells: cells,
    "by columns": np.asfortranarray,
    "single": lambda cells: cells.astype(np.float32),
    "big-endian": lambda cells: cells.astype(">f8"),
}


@pytest.fixture(autouse=True)
def narrow_bands(monkeypatch):
    monkeypatch.setattr("harary.core.slices.SLICE", 4 * SIZE)


def drawn(seed):
    return np.random.default_rng(seed).choice([0, -0.0, np.nan, 1, -1, 0.25, -0.5, 0.75], (SIZE, SIZE))


def entries_of(cells, rows=range(SIZE), columns=range(SIZE)):
    return [(rows[u], columns[v], float(w)) for (u, v), w in np.ndenumerate(cells) if abs(w) > 0]


def assert_alike(graph, expected):
    assert (rows_of(graph), edges_of(graph)) == (rows_of(expected), edges_of(expected))
    assert (graph.origin.counts, graph.origin.warnings) == (expected.origin.counts, expected.origin.warnings)


@pytest.mark.parametrize(("seed", "layout"), list(enumerate(LAYOUTS)))
def test_an_array_and_its_file(read, tmp_path, seed, layout):
    np.save(tmp_path / "cells.npy", cells := LAYOUTS[layout](drawn(seed)))
    for options in ({}, {"bipartite": True}, {"threshold": 0.25, "duplicates": "last"}):
        for source in (cells, tmp_path / "cells.npy"):
            assert_alike(read(source, **options), read(entries_of(cells), **options))


def test_names_in_no_order(read):
    rows, columns = (
        [f"v{each}" for each in np.random.default_rng(seed).permutation(SIZE)] for seed in (1, 2)
    )
    assert_alike(read(pd.DataFrame(drawn(0), rows, columns)), read(entries_of(drawn(0), rows, columns)))


def test_several_files_are_one_graph(read, tmp_path):
    for seed in range(2):
        np.save(tmp_path / f"{seed}.npy", drawn(seed))
    assert_alike(read(tmp_path), read(entries_of(drawn(0)) + entries_of(drawn(1))))


def test_the_first_infinite_entry_is_named(read):
    cells = drawn(0)
    cells[9, 5], cells[20, 1] = -np.inf, np.inf
    with pytest.raises(InputError, match=r"the entry \(9, 5\) is -inf"):
        read(cells)


def test_a_file_that_is_cut_short_is_refused(read, tmp_path):
    np.save(file := tmp_path / "cells.npy", drawn(0))
    file.write_bytes(file.read_bytes()[:-8])
    with pytest.raises(InputError, match="is not a whole NumPy file"):
        read(file)
