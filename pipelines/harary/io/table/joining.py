"""Joins the batches of a file, and the files of a glob, a folder or an archive."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

import numpy as np
import pyarrow as pa

from harary_kernels.runtime.device import CPU, GPU, Array, device_of

from ...core.arrays import ENCODED, TEXT, chunks_of, integer_range
from ...core.cells import as_text
from ...core.errors import InputError
from ..edge_list import EdgeList, Ids, Places
from .ids import INT64, ids_from_text, in_one_type

_BESIDE_EDGES = re.compile(r"(nodes|vertices|gprops)(?=\.[^/]*$)")


def concatenate_ids(parts: Sequence[Ids]) -> Ids:
    """One column: of one type on the host, or on the GPU if any part is."""
    if all(isinstance(part, pa.Array | pa.ChunkedArray) for part in parts):
        chunks = [chunk for part in parts for chunk in chunks_of(part)]
        return pa.chunked_array(in_one_type(chunks or [integer_range(0, 0)]))
    from ..gpu.ids import DeviceIds

    return DeviceIds.joined(parts)


def concatenate_values(parts: Sequence[Array]) -> Array:
    """One column: on the GPU if any part is."""
    if len(parts) <= 1:
        return parts[0] if parts else np.empty(0)
    device = GPU if any(device_of(part) is GPU for part in parts) else CPU
    joined, start = device.xp.empty(sum(map(len, parts))), 0
    for part in parts:
        joined[start : (start := start + len(part))] = device.put(part)
    return joined


def is_about_vertices(name: str) -> bool:
    """Whether a file is named like a table that stands beside the edges, as in Netzschleuder's archives."""
    return bool(_BESIDE_EDGES.search(name))


def edge_tables(files: Sequence[tuple[str, EdgeList | InputError]]) -> list[tuple[str, EdgeList]]:
    """`files` less each `nodes.csv` beside an `edges.csv`, which need not be readable as edges."""
    names, kept, warnings = {name for name, _ in files}, [], []
    for name, listed in files:
        if is_about_vertices(name) and {_BESIDE_EDGES.sub(each, name) for each in ("edges", "links")} & names:
            warnings.append(f"{name} is passed over. To join a table of vertices, give it as --attributes.")
        elif isinstance(listed, InputError):
            raise listed
        else:
            kept.append((name, listed))
    kept[0][1].warnings += warnings
    return kept


def join_files(files: Sequence[tuple[str, EdgeList]]) -> EdgeList:
    """The rows of all named `files`, in their order. What was detected is the first one's."""
    if len(files) == 1:
        return files[0][1]
    every = [listed for _, listed in files]
    filled = [(name, listed) for name, listed in files if len(listed)] or files[:1]
    _check_alike(filled)
    first = filled[0][1]
    as_read = [0, *accumulate(len(listed) + len(listed.skipped) for listed in every)]
    return EdgeList(
        concatenate_ids([listed.source for _, listed in filled]),
        concatenate_ids([listed.target for _, listed in filled]),
        None if first.value is None else concatenate_values([listed.value for _, listed in filled]),
        vertices=_declared([listed.vertices for listed in every]),
        target_vertices=_declared([listed.target_vertices for listed in every]),
        bipartite=first.bipartite,
        id_type=first.id_type if all(listed.id_type == first.id_type for _, listed in filled) else None,
        detected=first.detected | {"files": len(files)},
        counts=sum((listed.counts for listed in every), Counter()),
        warnings=list(dict.fromkeys(warning for listed in every for warning in listed.warnings)),
        bad_rows=[row for listed in every for row in listed.bad_rows],
        locate=Places.joined([listed.places(name) for name, listed in files]),
        skipped=np.concatenate(
            [listed.skipped + start for listed, start in zip(every, as_read, strict=False)]
        ),
        extra=list(map(in_one_column, zip(*(listed.extra for _, listed in filled), strict=True))),
        extra_names=first.extra_names,
    )


def in_one_column(columns: Sequence[pa.Array | pa.ChunkedArray]) -> pa.ChunkedArray:
    """Where the parts of an extra column differ in type, in one that holds them all, or else as text.

    The GPU's parser gives integers and dictionaries, beside which the few rows of plain text become the same.
    """
    kinds = {each.type for each in columns if len(each)}
    if len(kinds) > 1 and ENCODED in kinds:
        chunks = [chunk for column in columns for chunk in chunks_of(column)]
        return pa.chunked_array(
            [each if each.type == ENCODED else as_text(each).dictionary_encode() for each in chunks]
        )
    if kinds == {INT64, TEXT} and not any(each.null_count for each in columns):
        chunks = [chunk for column in columns for chunk in chunks_of(column)]
        columns = in_one_type([ids_from_text(each) if each.type == TEXT else each for each in chunks])
    try:
        tables = [
            pa.Table.from_arrays([column], ["values"]) for column in columns if len(column) or not kinds
        ]
        return pa.concat_tables(tables, promote_options="permissive")[0]
    except pa.ArrowException:
        return pa.chunked_array([as_text(chunk) for column in columns for chunk in chunks_of(column)])


def _declared(columns: Sequence[pa.Array | None]) -> pa.ChunkedArray | None:
    given = [column for column in columns if column is not None]
    return concatenate_ids(given) if given else None


def _check_alike(files: Sequence[tuple[str, EdgeList]]) -> None:
    """Refuse a mixture such as a table of vertices beside the table of edges."""
    first_with: dict[str, tuple[str, object]] = {}
    # A file that was split has its header in the first part alone.
    lacks_names = any(listed.positions and not _column_names(listed) for _, listed in files)
    for name, listed in files:
        traits = {
            "whether it has signs": listed.value is not None,
            "whether it is bipartite": listed.bipartite,
            "its columns": _column_names(listed),
            "the positions of its columns (see --columns)": listed.positions if lacks_names else None,
        }
        for trait, value in traits.items():
            if value is not None and first_with.setdefault(trait, (name, value))[1] != value:
                cause = (
                    f"differs from {first_with[trait][0]} in {trait}, so the two are not parts of one graph"
                )
                raise InputError(name, f"{cause}; name the files that are")


def _column_names(listed: EdgeList) -> list[str] | None:
    used = listed.detected.get("columns", {}).values()
    return (
        [name.casefold() for name in used] if used and all(isinstance(name, str) for name in used) else None
    )
