"""NumPy's `.npy` and `.npz`, SciPy's sparse `.npz`, and MATLAB's `.mat`. Nothing in them is unpickled."""

import io
import math
from typing import Any

import numpy as np

from ...core.errors import InputError
from ...core.options.reading import ReadOptions
from ..edge_list import EdgeList, excerpt
from ..objects.frames import ends_as_columns
from ..objects.importing import read_object
from .text.blocks import TextFile


def is_npy(head: bytes) -> bool:
    return head.startswith(np.lib.format.MAGIC_PREFIX)


def rows_in(head: bytes) -> int:
    """How many rows of an edge list, or entries of a square matrix, the start of a `.npy` file holds."""
    stream = io.BytesIO(head)
    try:
        np.lib.format.read_magic(stream)
        shape, _, kind = np.lib.format.read_array_header_1_0(stream)
        values = np.frombuffer(head, kind, (len(head) - stream.tell()) // kind.itemsize, stream.tell())
        if len(shape) == 2 and shape[0] == shape[1]:
            return int(np.count_nonzero(values))
        return len(values) // (min(shape) if len(shape) == 2 else 1)
    except Exception:  # reading reports it
        return 1


def read(text: TextFile, options: ReadOptions) -> EdgeList:
    stream, is_matlab = text.file.anywhere(), text.file.head.startswith(b"MATLAB")
    if not is_npy(text.file.head):  # which is read in one pass, straight into its array
        stream = io.BytesIO(stream.read())
    try:
        arrays = _load_matlab(text, stream) if is_matlab else _load_numpy(stream)
        for array in arrays.values():
            getattr(array, "check_format", lambda **_: None)(full_check=True)
    except InputError:
        raise
    except Exception as error:  # a changed byte can make these readers raise nearly any type
        kind = "MATLAB" if is_matlab else "NumPy"
        raise InputError(text.name, f"is not a whole {kind} file of numbers or text: {error}") from None
    key, chosen = _choose(text.name, arrays, options)
    plain = {"format": options.format if options.format in ("edges", "matrix") else None, "relation": None}
    listed = read_object(chosen, options.model_copy(update=plain), text.name)
    listed.detected |= {"format": "matlab" if is_matlab else "numpy"} | ({"relation": key} if key else {})
    return listed


def _load_numpy(stream: io.BytesIO) -> dict[str, Any]:
    loaded = np.load(stream, allow_pickle=False)
    if isinstance(loaded, np.ndarray):
        return {name: loaded[name] for name in loaded.dtype.names} if loaded.dtype.names else {"": loaded}
    if {"format", "shape", "data"} <= set(loaded):
        from scipy.sparse import load_npz

        return {"": load_npz(io.BytesIO(stream.getbuffer()))}
    return dict(loaded)


def _load_matlab(text: TextFile, stream: io.BytesIO) -> dict[str, Any]:
    """The fields of a struct count as variables, as `Problem.A` of the SuiteSparse collection does."""
    from scipy.io import loadmat, whosmat

    cells = sum(shape[-1] if kind == "sparse" else math.prod(shape) for _, shape, kind in whosmat(stream))
    text.file.check_expansion(cells, text.file.stored.size)
    arrays: dict[str, Any] = {}
    for name, value in loadmat(stream, simplify_cells=True).items():
        arrays |= (
            {f"{name}.{key}": each for key, each in value.items()}
            if isinstance(value, dict)
            else {name: value}
        )
    return {name: value for name, value in arrays.items() if hasattr(value, "shape")}


def _choose(name: str, arrays: dict[str, Any], options: ReadOptions) -> tuple[str, Any]:
    """The array that is asked for; or the only matrix, or the only square one; or columns of one length."""
    wanted = options.relation
    dense = {key: array for key, array in arrays.items() if isinstance(array, np.ndarray) and array.ndim}
    columns = {
        key: array.ravel() for key, array in dense.items() if array.size == len(array) and len(dense) > 1
    }
    tables = [key for key, array in arrays.items() if array.ndim == 2 and key not in columns]
    squares = [key for key in tables if arrays[key].shape[0] == arrays[key].shape[1]]
    fitting = [key for key in tables if key == wanted] if wanted else squares or tables
    if len(fitting) == 1:
        return fitting[0], _with_values(arrays[fitting[0]], columns, options)
    if not tables and not wanted and len(columns) > 1:
        return "", columns
    if not tables:
        raise InputError(name, "holds neither a matrix nor the columns of an edge list")
    raise InputError(
        name, f"holds the arrays {', '.join(map(excerpt, tables[:12]))}; choose one with --relation"
    )


def _with_values(table: Any, columns: dict[str, Any], options: ReadOptions) -> Any:
    """`table` or, if it is the ends of edges, those and the `columns` that have a value for each."""
    own = {key: column for key, column in columns.items() if len(column) == max(table.shape)}
    ends = ends_as_columns(table, max(table.shape)) if own and options.format != "matrix" else None
    return ends | own if ends else table
