"""Converts columns and graphs to the objects of other libraries."""

import importlib
from collections.abc import Sequence
from types import ModuleType
from typing import Any

import numpy as np
import pyarrow as pa

from harary_kernels.runtime.device import Array, to_host

from .columns import Columns, SentIds, to_arrow
from .devices import require_gpu
from .errors import UsageError
from .messages import warn


def to_pandas(columns: Columns) -> Any:
    """Integers with nulls stay integers: as floats, large ids would be rounded."""
    pandas, table = _library("pandas"), to_arrow(columns)
    frame = table.to_pandas()
    for name in columns:
        if table[name].null_count and pa.types.is_integer(table[name].type):
            frame[name] = table[name].to_pandas(types_mapper=pandas.ArrowDtype)
    return frame


def to_polars(columns: Columns) -> Any:
    return _library("polars").from_arrow(to_arrow(columns))


def to_cudf(columns: Columns) -> Any:
    """A frame with its own copy of the values."""
    cudf = _library("cudf")
    require_gpu()
    from .libcudf import upload

    sent = SentIds()
    return cudf.DataFrame(
        {name: cudf.Series.from_pylibcudf(upload(column, sent).copy()) for name, column in columns.items()}
    )


def to_scipy(edges: Sequence[Array], vertices: int) -> Any:
    """Return the symmetric matrix of a graph's `Edges`."""
    from scipy.sparse import coo_array

    source, target, weight, sign = map(to_host, edges[:4])
    # A zero would mean no edge, so an edge of weight zero gets the least weight that has its sign.
    weight = np.where(weight == 0, sign * np.finfo(np.float64).tiny, weight)
    ends = np.r_[source, target], np.r_[target, source]
    return coo_array((np.r_[weight, weight], ends), shape=(vertices, vertices)).tocsr()


def to_networkx(edges: Sequence[Array], ids: pa.Array, part: np.ndarray | None) -> Any:
    """Return the NetworkX graph of a graph's `Edges`, ids and parts."""
    network, nodes = _library("networkx").Graph(), ids.to_pylist()
    if part is None:
        network.add_nodes_from(nodes)
    else:
        parts = part.tolist()
        nodes = list(zip(nodes, parts, strict=True)) if _parts_share_an_id(ids, part) else nodes
        network.add_nodes_from((node, {"bipartite": own}) for node, own in zip(nodes, parts, strict=True))
    rows = zip(*(column.tolist() for column in edges[:4]), strict=True)
    network.add_edges_from(
        (nodes[u], nodes[v], {"weight": weight, "sign": sign}) for u, v, weight, sign in rows
    )
    return network


def to_cugraph(edges: Columns, ids: pa.Array, part: np.ndarray | None, degree: Array) -> Any:
    """Return the cuGraph graph of a graph's edge columns, ids, parts and degrees."""
    cugraph, cudf = _library("cugraph"), _library("cudf")
    if _parts_share_an_id(ids, part):
        raise UsageError("cuGraph has one kind of vertex, and this bipartite graph has an id in both parts")
    if not degree.any():
        raise UsageError("cuGraph cannot hold a graph without edges")
    frame, vertices = to_cudf(edges)[["source", "target", "weight"]], cudf.Series.from_arrow(ids)
    # cuGraph can be given isolated vertices only where it does not renumber them itself.
    keeps_ids = vertices.dtype in (np.dtype("int32"), np.dtype("int64"))
    if not keeps_ids and (isolated := int((degree == 0).sum())):
        warn(f"Isolated vertices left out, as cuGraph keeps them only for signed integer ids: {isolated:,}.")
    network = cugraph.Graph()
    network.from_cudf_edgelist(
        frame, "source", "target", weight="weight", vertices=vertices if keeps_ids else None
    )
    return network


def _parts_share_an_id(ids: pa.Array, part: np.ndarray | None) -> bool:
    return part is not None and len(ids.unique()) < len(ids)


def _library(name: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except ImportError:
        raise UsageError(f"this conversion needs the package {name}, which is not installed") from None
