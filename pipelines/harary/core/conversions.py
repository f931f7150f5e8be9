"""Converts columns and graphs to the objects of other libraries."""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from harary_kernels.runtime.device import CPU

from .columns import Columns, to_arrow
from .devices import require_gpu
from .errors import UsageError
from .messages import warn

if TYPE_CHECKING:
    from .graph import SignedGraph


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
    from .libcudf import Uploader

    upload = Uploader()
    return cudf.DataFrame(
        {name: cudf.Series.from_pylibcudf(upload(column).copy()) for name, column in columns.items()}
    )


def to_scipy(graph: "SignedGraph") -> Any:
    from scipy.sparse import coo_array

    edges = graph.to(CPU).edges
    # A zero would mean no edge, so an edge of weight zero gets the least weight that has its sign.
    weight = np.where(edges.weight == 0, edges.sign * np.finfo(np.float64).tiny, edges.weight)
    ends = np.r_[edges.source, edges.target], np.r_[edges.target, edges.source]
    return coo_array((np.r_[weight, weight], ends), shape=(graph.node_count, graph.node_count)).tocsr()


def to_networkx(graph: "SignedGraph") -> Any:
    network, edges, nodes = _library("networkx").Graph(), graph.to(CPU).edges, graph.ids.to_pylist()
    if graph.part is None:
        network.add_nodes_from(nodes)
    else:
        parts = graph.part.tolist()
        nodes = list(zip(nodes, parts, strict=True)) if _parts_share_an_id(graph) else nodes
        network.add_nodes_from((node, {"bipartite": part}) for node, part in zip(nodes, parts, strict=True))
    rows = zip(*(column.tolist() for column in edges[:4]), strict=True)
    network.add_edges_from(
        (nodes[u], nodes[v], {"weight": weight, "sign": sign}) for u, v, weight, sign in rows
    )
    return network


def to_cugraph(graph: "SignedGraph") -> Any:
    cugraph, cudf = _library("cugraph"), _library("cudf")
    if _parts_share_an_id(graph):
        raise UsageError("cuGraph has one kind of vertex, and this bipartite graph has an id in both parts")
    if graph.edge_count == 0:
        raise UsageError("cuGraph cannot hold a graph without edges")
    frame, ids = graph.to_cudf()[["source", "target", "weight"]], cudf.Series.from_arrow(graph.ids)
    # cuGraph can be given isolated vertices only where it does not renumber them itself.
    keeps_ids = ids.dtype in (np.dtype("int32"), np.dtype("int64"))
    if not keeps_ids and (isolated := int((graph.degree == 0).sum())):
        warn(f"Isolated vertices left out, as cuGraph keeps them only for signed integer ids: {isolated:,}.")
    network = cugraph.Graph()
    network.from_cudf_edgelist(
        frame, "source", "target", weight="weight", vertices=ids if keeps_ids else None
    )
    return network


def _parts_share_an_id(graph: "SignedGraph") -> bool:
    return graph.part is not None and len(graph.ids.unique()) < graph.node_count


def _library(name: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except ImportError:
        raise UsageError(f"this conversion needs the package {name}, which is not installed") from None
