"""For the verifiers: reported columns as plain arrays, and comparisons that fail the job."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harary_kernels.runtime.device import Array, Device, device_of, to_host

from ...core.analysis import Findings
from ...core.arrays import NO_VALUE, filled
from ...core.columns import Column
from ...core.errors import RunError
from ...core.graph import Edges, SignedGraph
from .libraries import library_for


def check_components(graph: SignedGraph) -> dict[str, Any]:
    library = library_for(graph)
    labels = library.components(graph.node_count, graph.edges.source, graph.edges.target)
    expect("the components", smallest_member(graph.component), smallest_member(labels))
    return {"library": library.name}


def covered(graph: SignedGraph, components: str) -> tuple[np.ndarray, np.ndarray, Edges]:
    """Masks of the vertices and the edges that the option `components` takes, and those edges."""
    vertices = (to_host(graph.component) == 0) | (components == "all")
    edges = vertices[to_host(graph.edges.source)]
    return vertices, edges, Edges(*(to_host(each)[edges] for each in graph.edges))


def column(findings: Findings, table: str, name: str, rows: np.ndarray | None = None) -> np.ndarray:
    """Numbers or flags, with `NO_VALUE` for null. They must be null exactly outside the mask `rows`."""
    values = filled(findings.tables[table][name].to_arrow())
    if rows is not None:
        expect(f"the rows that have {name}", values != NO_VALUE, rows)
    return values


def shares_on(device: Device, shares: Column, name: str, rows: Array) -> Array:
    """The same as `column` for numbers that are not negative, without leaving `device`."""
    if isinstance(shares.values, pa.Array | pa.ChunkedArray):
        values = device.put(filled(shares.to_arrow()))
    else:
        values = device.put(shares.numbers())
        values = values if shares.valid is None else device.xp.where(shares.valid, values, NO_VALUE)
    expect(f"the rows that have {name}", values != NO_VALUE, rows)
    return values


def vertices_of(graph: SignedGraph, ids: pa.Array, parts: np.ndarray | None) -> np.ndarray:
    """The vertex that each id names in its part, or `NO_VALUE`."""
    if graph.part is None:
        return filled(pc.index_in(ids, graph.ids)).astype(np.int64)
    sources = int(np.count_nonzero(graph.part == 0))
    first, second = (filled(pc.index_in(ids, each)) for each in (graph.ids[:sources], graph.ids[sources:]))
    return np.where(parts == 0, first, np.where(second == NO_VALUE, NO_VALUE, sources + second)).astype(
        np.int64
    )


def smallest_member(labels: Array) -> Array:
    """For each index, the smallest that has its label. Labels are integers, and few lie between them."""
    xp = device_of(labels).xp
    if not len(labels):
        return labels
    group = labels.astype(np.int32) - int(labels.min())
    first = xp.full(int(group.max()) + 1, len(labels), np.int32)
    xp.minimum.at(first, group, xp.arange(len(labels), dtype=np.int32))
    return first[group]


def expect(what: str, reported: Any, found: Any = True, tolerance: float = 0.0) -> None:
    """`found` may be one value for all that is `reported`. The tolerance is relative."""
    fits = np.ndim(found) == 0 or np.shape(reported) == np.shape(found)
    if not (
        fits and (np.allclose(reported, found, tolerance, 0) if tolerance else np.all(reported == found))
    ):
        raise RunError(
            f"verification failed: the result and its check differ on {what}. No result was written."
        )
