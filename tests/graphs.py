"""Small graphs for tests, made without the reader."""

import numpy as np
import pyarrow as pa
import pytest

import harary
from harary.core.graph import Edges, Origin, Rows, SignedGraph
from harary.core.options.reading import ReadOptions
from harary_kernels.runtime.device import CPU


def make_graph(rows, vertices=None, device=CPU):
    """The graph on 0..vertices-1 of (source, target, weight) rows. The first row of a pair wins."""
    table = np.asarray(rows, float).reshape(-1, 3)
    source, target, weight = table[:, 0].astype(np.int32), table[:, 1].astype(np.int32), table[:, 2].copy()
    sign = np.where(weight < 0, -1, 1).astype(np.int8)
    vertices = int(table[:, :2].max(initial=-1)) + 1 if vertices is None else vertices
    proper = np.flatnonzero(source != target)
    pair = np.minimum(source, target).astype(np.int64) << 32 | np.maximum(source, target)
    _, first, group, count = np.unique(pair[proper], True, True, True)
    conflict = np.abs(np.bincount(group, sign[proper], len(first))) != count
    order = np.argsort(first)
    kept = proper[first[order]]
    edges = Edges(
        source[kept], target[kept], weight[kept], sign[kept], count[order].astype(np.int32), conflict[order]
    )
    ids = pa.array(np.arange(vertices))
    rows = Rows(source, target, weight, sign)
    return SignedGraph(ids, None, rows, edges, Origin("test graph"), ReadOptions()).to(device)


def analyse(name, graph, **options):
    """One analysis on the graph's own device. On the CPU its verifier must pass as well."""
    return getattr(harary, name)(graph, device=graph.device.name, verify=graph.device == CPU, **options)


def random_rows(seed, vertices, rows, negative=0.3):
    """Random (source, target, ±1) rows, loops and repeats included."""
    rng = np.random.default_rng(seed)
    return np.c_[rng.integers(0, vertices, (rows, 2)), np.where(rng.random(rows) < negative, -1, 1)]


# What makes each analysis give all of its tables.
EVERY_TABLE = {
    "frustration": {"null": 3},
    "triangles": {"null": 3, "directed": True},
    "cluster": {"lower_bound": True},
    "classes": {"hash": True},
    "predict": {"holdout": 0.3},
}


def are_close(found, expected, tolerance):
    """Whether two tables have the same types and values, floats within `tolerance`."""
    return found.schema.types == expected.schema.types and all(
        found[name].to_pylist() == pytest.approx(expected[name].to_pylist(), abs=tolerance)
        if tolerance and pa.types.is_floating(found[name].type)
        else found[name].equals(expected[name])
        for name in expected.column_names
    )
