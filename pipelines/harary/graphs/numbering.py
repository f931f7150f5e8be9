"""Numbers the vertices in ascending order of (part, id), and rewrites the rows in those numbers."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harary_kernels.graph.ids import rank_by_table
from harary_kernels.runtime.arrays import extremes, gather
from harary_kernels.runtime.device import CPU, Array, Device, device_of, to_host

from ..core.arrays import TEXT, arrow, chunks_of, numbers_of
from ..io.edge_list import EdgeList, Ids
from ..io.table.ids import in_one_type

Ranker = Callable[[Sequence[Ids], Device], tuple[pa.Array, list[Array]]]
"""From columns of ids to their distinct ids in order, and each column as int32 positions among those."""

TABLE_SLOTS_PER_ID = 4
IDS_AT_ONCE = 2**26


class Numbered(NamedTuple):
    ids: pa.Array
    part: np.ndarray | None
    source: Array
    target: Array


def number_vertices(edges: EdgeList, bipartite: bool, device: Device, rank: Ranker) -> Numbered:
    def ranked(*columns: Ids | None) -> tuple[pa.Array, list[Array]]:
        given = [column for column in columns if column is not None]
        ids, positions = rank([each.dictionary if _is_encoded(each) else each for each in given], device)
        return ids, [
            _spread(own, each.indices, device) if _is_encoded(each) else own
            for own, each in zip(positions, given, strict=True)
        ]

    if not bipartite:
        ids, (source, target, *_) = ranked(edges.source, edges.target, edges.vertices, edges.target_vertices)
        return Numbered(ids, None, source, target)
    sources, (source, *_) = ranked(edges.source, edges.vertices)
    targets, (target, *_) = ranked(edges.target, edges.target_vertices)
    if sources.type != targets.type:
        # Both parts share one column of ids, and so one type. As text, integers sort differently.
        (sources, [new_source]), (targets, [new_target]) = map(ranked, in_one_type([sources, targets]))
        source, target = new_source[source], new_target[target]
    part = np.repeat(np.array([0, 1], np.int8), [len(sources), len(targets)])
    return Numbered(pa.concat_arrays([sources, targets]), part, source, target + len(sources))


def _is_encoded(column: Ids) -> bool:
    """Whether it holds positions among the names of a matrix, which are all vertices."""
    return isinstance(column, pa.DictionaryArray)


def _spread(positions: Array, indices: pa.Array, device: Device) -> Array:
    held = device.put(numbers_of(indices))
    return held if np.array_equal(to_host(positions), np.arange(len(positions))) else gather(positions, held)


def with_text_ids(numbered: Numbered, device: Device) -> Numbered:
    """`numbered` with its integer ids as text, and so in another order."""
    texts = numbered.ids.cast(TEXT)
    part = np.zeros(len(texts), np.int8) if numbered.part is None else numbered.part
    table = pa.Table.from_arrays([arrow(part), texts], ["part", "id"])
    order = pc.sort_indices(table, [("part", "ascending"), ("id", "ascending")])
    position = device.put(_inverse(order))
    return Numbered(texts.take(order), numbered.part, position[numbered.source], position[numbered.target])


def rank_ids(columns: Sequence[Ids], device: Device) -> tuple[pa.Array, list[Array]]:
    """The `Ranker` for Arrow columns."""
    parts = in_one_type([chunk for column in columns for chunk in chunks_of(column)])
    if not any(map(len, parts)):
        return parts[0], [device.xp.empty(0, np.int32) for _ in columns]
    if parts[0].type == TEXT:
        ids, positions = _rank_by_hashing(parts)
    else:
        ids, positions = rank_integers([device.put(numbers_of(part)) for part in parts if len(part)])
    return ids, split_like(columns, device.put(positions, np.int32))


def split_like(columns: Sequence[Ids], positions: Array) -> list[Array]:
    """`positions` in pieces as long as the `columns`."""
    return [positions[start:end] for start, end in pairwise([0, *accumulate(map(len, columns))])]


def _inverse(order: pa.Array) -> np.ndarray:
    position = np.empty(len(order), np.int32)
    position[numbers_of(order)] = np.arange(len(order), dtype=np.int32)
    return position


def rank_integers(pieces: Sequence[Array]) -> tuple[pa.Array, Array]:
    """The distinct ids of `pieces`, which are all int64 or all uint64, and each one's position among them."""
    device, count, ends = device_of(pieces[0]), sum(map(len, pieces)), list(map(extremes, pieces))
    lowest = min(least for least, _ in ends)
    span = max(greatest for _, greatest in ends) - lowest + 1
    if device == CPU and span > TABLE_SLOTS_PER_ID * count:  # a binary search would miss the cache
        return _rank_by_hashing(list(map(arrow, pieces)))
    positions = device.xp.empty(count, np.int32)
    ranks = split_like(pieces, positions)
    if span <= TABLE_SLOTS_PER_ID * count:
        return arrow(rank_by_table(pieces, lowest, span, ranks)), positions
    ids = pieces[0][:0]
    for group in in_groups(pieces):
        ids = device.xp.unique(device.xp.concatenate([ids, *group]))
    for piece, result in zip(pieces, ranks, strict=True):
        result[:] = device.xp.searchsorted(ids, piece)
    return arrow(ids), positions


def in_groups(pieces: Sequence[Ids], length: Callable[[Ids], int] = len) -> Iterator[list[Ids]]:
    """Consecutive pieces, as many at a time as bound the scratch memory of sorting or hashing them."""
    ends = accumulate(map(length, pieces))
    for _, group in groupby(pieces, lambda _: (next(ends) - 1) // IDS_AT_ONCE):
        yield list(group)


def _rank_by_hashing(parts: list[pa.Array]) -> tuple[pa.Array, np.ndarray]:
    encoded = chunks_of(pa.chunked_array(parts).dictionary_encode())
    distinct = encoded[-1].dictionary
    order = pc.sort_indices(distinct)
    position = _inverse(order)
    return distinct.take(order), np.concatenate([position[numbers_of(chunk.indices)] for chunk in encoded])
