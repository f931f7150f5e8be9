"""The tables and figures of a diff: the ties, vertices and partitions that changed."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...algorithms.alignment import align, numbered_apart
from ...core.analysis import Findings
from ...core.arrays import NO_VALUE, arrow, filled, text_array, whole
from ...core.cells import as_text
from ...core.columns import Column, Columns, described
from ...core.graph import GRAPH_COLUMNS
from ...core.many import starts_of
from ...io.table.ids import in_one_type
from ...report.wording import counted, vertices
from ...storage.saved import SavedResult
from ..registry import ANALYSES
from .joining import Join, Partitions, join_graphs, join_partitions
from .kinds import STATUS, attributes_of, followed_columns, has_two_modes

GROUPS = [each.group_column for each in ANALYSES.values() if each.group_column]

COLUMNS = {
    "changed_edges": {
        "source": "One end, as in the new folder or, for a removed tie, the old one",
        "target": "The other end",
        "change": "added, removed or flipped",
        "old_sign": "+1 or -1; null for an added tie",
        "new_sign": "+1 or -1; null for a removed tie",
        "old_weight": "The weight in the old folder",
        "new_weight": "The weight in the new folder",
    },
    "changed_nodes": {
        **{name: GRAPH_COLUMNS["nodes"][name] for name in ("node", "part")},
        "name": "Its joined name or label, if either folder has that attribute",
        "change": "added, removed, moved (to another group) or status (if nothing else changed)",
        **{
            name: description
            for group in GROUPS
            for name, description in {
                f"old_{group}": f"Its {group} in the old folder",
                f"new_{group}": f"Its {group} in the new folder, numbered so that the most keep theirs",
                f"{group}_changed": "Whether these two differ; null unless both folders have the vertex",
            }.items()
        },
        "old_status": "Its status in the old folder",
        "new_status": "Its status in the new folder",
        "status_changed": "Whether these differ by more than status_change, or only one is null",
    },
    "changed_partitions": {
        "added": "Ties that only the new folder has",
        "removed": "Ties that only the old folder has",
        "flipped": "Ties whose sign changed",
        "nodes_added": "Vertices that only the new folder has",
        "nodes_removed": "Vertices that only the old folder has",
        "moved": "Vertices of both folders that changed any group",
        "status_changed": "Vertices of both folders whose status changed",
    },
}


class Changes(NamedTuple):
    columns: dict[str, Any]  # of the rows that changed
    partition: np.ndarray  # of each of those rows
    counted: dict[str, np.ndarray]  # by figure: a mask of the rows that it counts


class Compared(NamedTuple):
    """One column of `nodes`, with a value for each row of their join. A null is `NO_VALUE`."""

    old: np.ndarray
    new: np.ndarray
    changed: np.ndarray


def find_changes(old: SavedResult, new: SavedResult, status_change: float) -> Findings:
    partitions = join_partitions(old, new)
    nodes, edges = join_graphs(old, new, partitions)
    compared = {
        name: _statuses(old, new, nodes, status_change)
        if name == STATUS
        else _groups(old, new, name, nodes, len(partitions))
        for name in followed_columns(old)
        if name in followed_columns(new)
    }
    of_edges, unchanged = _changed_edges(old, new, edges)
    found = {"changed_edges": of_edges, "changed_nodes": _changed_nodes(old, new, nodes, compared)}
    counts = {
        name: np.bincount(each.partition[flags], minlength=len(partitions))
        for each in found.values()
        for name, flags in each.counted.items()
    }
    summary: dict[str, Any] = {name: int(each.sum()) for name, each in counts.items()} | unchanged
    if partitions.keys.num_columns:
        listed = np.flatnonzero(sum(counts.values()))
        columns = {name: counts[name][listed] for name in COLUMNS["changed_partitions"] if name in counts}
        found["changed_partitions"] = Changes(columns, listed, {})
        summary |= {"partitions": int((~partitions.failed).sum()), "changed_partitions": len(listed)}
    summary["warnings"] = list(_warnings(old, new, partitions))
    tables = {
        name: _key_columns(partitions.keys, each.partition) | described(each.columns, COLUMNS[name])
        for name, each in found.items()
    }
    return Findings(_headline(summary, list(compared)), summary, tables)


def _changed_edges(old: SavedResult, new: SavedResult, join: Join) -> tuple[Changes, dict[str, int]]:
    """Also counts the ties that kept their sign, and those of them that have another weight."""
    signs, weights = (_values(old, new, "edges", name, join) for name in ("sign", "weight"))
    in_old, in_new = join.old != NO_VALUE, join.new != NO_VALUE
    is_kept = in_old & in_new & (signs[0] == signs[1])
    figures = {"kept": int(is_kept.sum()), "reweighted": int((is_kept & (weights[0] != weights[1])).sum())}
    listed = np.flatnonzero(~is_kept)
    join, in_old, in_new = join.where(listed), in_old[listed], in_new[listed]
    kinds = {"added": ~in_old, "removed": ~in_new, "flipped": in_old & in_new}
    columns: dict[str, Any] = {end: _ids(old, new, "edges", end, join) for end in ("source", "target")}
    columns["change"] = _first_that_holds(kinds)
    for name, (before, now) in (("sign", signs), ("weight", weights)):
        columns[f"old_{name}"] = Column(before[listed], valid=in_old)
        columns[f"new_{name}"] = Column(now[listed], valid=in_new)
    return Changes(columns, join.partition, kinds), figures


def _changed_nodes(old: SavedResult, new: SavedResult, join: Join, compared: dict[str, Compared]) -> Changes:
    in_both = join.in_both
    listed = np.flatnonzero(np.any([~in_both, *(each.changed for each in compared.values())], axis=0))
    join, changed = join.where(listed), {name: each.changed[listed] for name, each in compared.items()}
    kinds = {"added": join.old == NO_VALUE, "removed": join.new == NO_VALUE}
    masks = {f"nodes_{kind}": flags for kind, flags in kinds.items()}
    if groups := [flags for name, flags in changed.items() if name != STATUS]:
        kinds["moved"] = masks["moved"] = np.any(groups, axis=0)
    columns: dict[str, Any] = {"node": _ids(old, new, "nodes", "node", join)}
    if has_two_modes(old):
        columns["part"] = np.maximum(*_values(old, new, "nodes", "part", join))
    if names := [*_names(new, join.new), *_names(old, join.old)]:
        columns["name"] = pc.coalesce(*names)
    columns["change"] = _first_that_holds(kinds | {STATUS: np.ones(len(listed), bool)})
    for name, each in compared.items():
        for age, values in (("old", each.old[listed]), ("new", each.new[listed])):
            columns[f"{age}_{name}"] = Column(values, valid=values != NO_VALUE)
        columns[f"{name}_changed"] = Column(changed[name], valid=in_both[listed])
        masks[f"{name}_changed"] = changed[name]
    return Changes(columns, join.partition, masks)


def _groups(old: SavedResult, new: SavedResult, name: str, join: Join, count: int) -> Compared:
    """A new group takes the number of the old one that it continues, or else its partition's next free one.

    The groups of all `count` partitions get distinct numbers, so that one call aligns them.
    """
    groups, in_both = _values(old, new, "nodes", name, join), join.in_both
    (before, old_starts), (now, new_starts) = (numbered_apart(each, join.partition, count) for each in groups)
    continued = align(before[in_both], now[in_both], new_starts[-1]).old_group
    owner, begun = np.repeat(np.arange(count), np.diff(new_starts)), starts_of(continued == NO_VALUE)
    free = np.diff(old_starts)[owner] + begun[:-1] - begun[new_starts[owner]]
    numbers = np.where(continued == NO_VALUE, free, continued - old_starts[owner])
    renumbered = np.append(numbers, NO_VALUE).astype(np.int32)[now]
    return Compared(groups[0].astype(np.int32), renumbered, in_both & (groups[0] != renumbered))


def _statuses(old: SavedResult, new: SavedResult, join: Join, change: float) -> Compared:
    before, now = _values(old, new, "nodes", STATUS, join)
    differs = (abs(now - before).round(12) > change) | ((before == NO_VALUE) != (now == NO_VALUE))
    return Compared(before, now, join.in_both & differs)


def _values(old: SavedResult, new: SavedResult, table: str, name: str, join: Join) -> list[np.ndarray]:
    """A numeric column of each result for each row of `join`, with `NO_VALUE` for a null or a missing row."""
    return [
        np.append(filled(each.table(table, [name])[name]), np.int8(NO_VALUE))[rows]
        for each, rows in ((old, join.old), (new, join.new))
    ]


def _ids(old: SavedResult, new: SavedResult, table: str, name: str, join: Join) -> pa.Array:
    """A column of ids for each row of `join`: from the new result, or else from the old."""
    rows = np.where(in_new := join.new != NO_VALUE, NO_VALUE, join.old), join.new
    parts = [
        whole(each.table(table, [name])[name].take(arrow(own[own != NO_VALUE])))
        for each, own in zip((old, new), rows, strict=True)
    ]
    parts = parts if parts[0].type == parts[1].type else in_one_type(parts)
    places = np.where(in_new, len(parts[0]) + np.cumsum(in_new), np.cumsum(~in_new)) - 1
    return pa.chunked_array(parts).take(arrow(places))


def _names(result: SavedResult, rows: np.ndarray) -> Iterator[pa.Array]:
    for name in (
        name for usual in ("name", "label") for name in attributes_of(result) if name.lower() == usual
    ):
        yield as_text(whole(result.table("nodes", [name])[name].take(arrow(rows, rows != NO_VALUE))))


def _first_that_holds(kinds: dict[str, np.ndarray]) -> Column:
    codes = np.argmax(list(kinds.values()), axis=0).astype(np.int8)
    return Column(codes, ids=text_array(list(kinds)).cast(pa.string()))


def _key_columns(keys: pa.Table, partition: np.ndarray) -> Columns:
    taken, columns = {name for table in COLUMNS.values() for name in table}, Columns()
    for name, values in zip(keys.column_names, keys.columns, strict=True):
        while name.lower() in taken or name in columns:
            name = f"key_{name}"
        columns[name] = Column(partition, "A key of the row's partition", ids=whole(values))
    return columns


def _warnings(old: SavedResult, new: SavedResult, partitions: Partitions) -> Iterator[str]:
    if alone := sorted({*followed_columns(old)} ^ {*followed_columns(new)}):
        yield f"Not compared, since only one of the folders has it: {', '.join(alone)}."
    if failed := int(partitions.failed.sum()):
        yield f"Partitions that are left out, since they failed in one of the folders: {failed:,}."
    if len(partitions) == len(partitions.of_old) + len(partitions.of_new):
        yield "No partition has the same keys in both folders, so every tie is added or removed."


def _headline(summary: dict[str, Any], followed: list[str]) -> str:
    headline = (
        f"{counted(summary['added'], 'tie')} added, {summary['removed']:,} removed "
        f"and {summary['flipped']:,} flipped. "
        f"{vertices(summary['nodes_added'])} added and {summary['nodes_removed']:,} removed."
    )
    changed = ", ".join(f"{summary[f'{name}_changed']:,} changed {name}" for name in followed)
    return headline + f" Of the others, {changed}." * bool(changed)
