"""Tells what kind of object an input is, and hands it to its reader."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from harary_kernels.runtime.device import GPU, device_of, to_host

from ...core.errors import InputError, UsageError
from ...core.options.reading import ReadOptions
from ..edge_list import EdgeList
from .frames import read_array, read_arrow, read_list, read_pandas, read_polars, read_series
from .matrices import read_sparse
from .networks import read_igraph, read_networkx

SAMPLED_MATRIX_ROWS = 16


def _read_cudf(name: str, frame: Any, options: ReadOptions) -> EdgeList:
    from ..gpu.frames import read_frame

    return read_frame(name, frame, options)


def _read_cugraph(name: str, graph: Any, options: ReadOptions) -> EdgeList:
    from ..gpu.graphs import read_cugraph

    return read_cugraph(name, graph, options)


# Each kind's reader and, unless `kind_of` knows it otherwise, its library and its types there.
_KINDS: dict[str, tuple[Callable[[str, Any, ReadOptions], EdgeList], str, list[str]]] = {
    "cuGraph graph": (_read_cugraph, "cugraph", ["Graph"]),
    "pandas frame": (read_pandas, "pandas", ["DataFrame"]),
    "pandas series": (read_series, "pandas", ["Series"]),
    "cuDF frame": (_read_cudf, "cudf", ["DataFrame"]),
    "Polars frame": (read_polars, "polars", ["DataFrame", "LazyFrame"]),
    "SciPy matrix": (read_sparse, "scipy.sparse", ["sparray", "spmatrix"]),
    "NetworkX graph": (read_networkx, "networkx", ["Graph"]),
    "igraph graph": (read_igraph, "igraph", ["Graph"]),
    "array": (read_array, "", []),
    "Arrow table": (read_arrow, "", []),
    "list of edges": (read_list, "", []),
}


def kind_of(source: Any) -> str:
    """What `source` is, in words that also serve as its name."""
    for kind, (_, library, types) in _KINDS.items():
        module = sys.modules.get(library)  # an object of a library that nobody has imported cannot exist
        if module and isinstance(source, tuple(getattr(module, name) for name in types)):
            return kind
    if isinstance(source, np.ndarray) or device_of(source) is GPU:
        return "array"
    if isinstance(source, dict) or hasattr(source, "__arrow_c_stream__"):
        return "Arrow table"
    if isinstance(source, list | tuple):
        return "list of edges"
    raise UsageError(
        f"cannot read a {type(source).__name__}. Give a path, a pandas, Polars, Arrow or cuDF frame, a NumPy "
        "or SciPy matrix, a NetworkX, igraph or cuGraph graph, or a list of (source, target, sign)."
    )


def count_rows(source: Any) -> int:
    match kind_of(source):
        case "cuGraph graph" | "NetworkX graph":
            return int(source.number_of_edges())
        case "igraph graph":
            return int(source.ecount())
        case "SciPy matrix":
            return int(source.nnz)
        case "array" | "pandas frame" if len(source.shape) == 2 and source.shape[0] == source.shape[1] > 0:
            step = -(-len(source) // SAMPLED_MATRIX_ROWS)
            cells = to_host(getattr(source, "iloc", source)[::step])
            return step * int(np.count_nonzero(cells)) if cells.dtype.kind in "iufb" else len(source)
    sized = next(iter(source.values()), ()) if isinstance(source, dict) else source
    if isinstance(source, tuple) and source and getattr(source[-1], "shape", ()):  # columns
        sized = source[-1]
    return len(sized) if hasattr(sized, "__len__") and getattr(sized, "shape", None) != () else 0


def read_object(source: Any, options: ReadOptions, name: str | None = None) -> EdgeList:
    kind = kind_of(source)
    name = name or kind
    if options.relation is not None:
        raise InputError(name, "an object has no relations for relation to choose from")
    if options.format not in (None, "edges", "matrix"):
        raise InputError(name, "the format of an object is edges or matrix")
    listed = _KINDS[kind][0](name, source, options)
    listed.detected = {"format": kind} | listed.detected
    return listed
