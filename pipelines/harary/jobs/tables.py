"""Joins the results of all steps into a job's tables. With partitions, each table starts with the keys."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from harary_kernels.runtime.device import Array

from ..core.arrays import arrow, filled, text_array, whole
from ..core.columns import Column, Columns, concatenated, described, from_arrow, loaded, side_by_side
from ..core.deferred import Deferred, Repeated
from ..core.many import starts_of
from ..graphs.regrouping import WINDOW_KEYS, in_runs
from ..graphs.series import in_series, window_axis
from ..storage.format_1 import GRAPH
from ..storage.saved import SHARED
from ..storage.step_results import FIGURES, SavedSteps, StepResult, stacked
from ..storage.stored import INDEX
from .job import ATTRIBUTES
from .keys import STATES
from .planning import Results, Wanted
from .registry import ANALYSES
from .tracks import TRACKS, edge_shares, find_tracks, tracked

TRACKED_AT_ONCE = 2**20  # rows of nodes
_BOUNDS = dict(zip(WINDOW_KEYS, ("The window's first moment", "The first moment after it"), strict=True))


class Joined(NamedTuple):
    """The results of a job's graphs, in their order."""

    steps: dict[str, StepResult]  # of the graphs without an error
    errors: list[str | None]  # for each graph


def join(wanted: Wanted, results: Results) -> Joined:
    """Each step's results in one. After an interrupt, the steps that were not reached are left out."""
    fingerprints = {
        step: own
        for step, own in wanted.fingerprints.items()
        if not results.stopped_by or own[0] in results.places
    }
    errors = [
        next(filter(None, map(results.failures.get, own)), None)
        for own in zip(*fingerprints.values(), strict=True)
    ]
    steps = {
        step: stacked(
            [results.places[each] for each, error in zip(own, errors, strict=True) if error is None]
        )
        for step, own in fingerprints.items()
    }
    return Joined(steps, errors)


def joined_tables(wanted: Wanted, joined: Joined) -> dict[str, Columns]:
    """The job's tables. With partitions and a folder, the rows of the long ones are still in their files."""
    keys, read, tables = wanted.keys, wanted.read, dict[str, Columns]()
    succeeded = np.flatnonzero([error is None for error in joined.errors]).astype(np.int32)
    for step in (step for step in (GRAPH, *wanted.plan.steps) if step in joined.steps):
        found = joined.steps[step]
        for name, columns in found.tables.items():
            if name not in tables and name != FIGURES and keys:
                tables[name] = _keys_of_rows(keys, succeeded, found.starts[name])
            if name != FIGURES:
                tables[name] = side_by_side(tables.get(name, {}), columns)
    if keys:
        tables = (
            {name: _key_columns(keys, succeeded[:0]) for name in SHARED}
            | tables
            | _overview_and_index(wanted, joined)
        )
        tables[FIGURES] |= edge_shares(tables[FIGURES])
    if wanted.job.split.window and len(succeeded):
        _add_tracks(wanted, tables)
    if GRAPH in joined.steps and (bad_rows := read.vertices.origin.bad_rows) is not None:
        tables["bad_rows"] = from_arrow(bad_rows)
    return tables


def _add_tracks(wanted: Wanted, tables: dict[str, Columns]) -> None:
    """Follow the groups of some series at a time. If there are more, tracks wait in the folder's draft."""
    keys, cumulative, folder = wanted.keys, wanted.job.split.cumulative, wanted.rerun.folder
    sizes, places = filled(tables[INDEX]["nodes_rows"].to_arrow()), dict[int, tuple[StepResult, int]]()
    needed = {"node", "part", *(ANALYSES[name].group_column for name in tracked(wanted.plan.steps))}
    needed -= {*keys.column_names}  # a key may be named like the groups of an absent analysis
    nodes = {name: each for name, each in tables["nodes"].items() if name in needed}
    if not (nodes.keys() - {"node", "part"} and sizes.any()):
        return
    found, (order, is_first) = (
        StepResult([], {"nodes": nodes}, {"nodes": starts_of(sizes)}),
        in_series(keys, window_axis(cumulative), np.flatnonzero(sizes)),
    )
    firsts = np.flatnonzero(is_first)
    runs = in_runs(firsts, np.add.reduceat(sizes[order], firsts) / TRACKED_AT_ONCE)
    for chosen in map(np.sort, np.split(order, [run[0] for run in runs[1:]])):
        spans = np.split(chosen, np.flatnonzero(np.diff(chosen) > 1) + 1)
        own = concatenated([found.rows("nodes", each[0], each[-1] + 1) for each in spans])
        tracks = find_tracks(
            keys.take(arrow(chosen)), next(loaded([own])), starts_of(sizes[chosen]), cumulative
        )
        starts = {TRACKS: starts_of(np.bincount(tracks.partitions)), FIGURES: np.arange(len(chosen) + 1)}
        result = StepResult([""] * len(chosen), {TRACKS: tracks.table, FIGURES: tracks.overview}, starts)
        result = SavedSteps(wanted.rerun.probe.parent).save(result) if folder and len(runs) > 1 else result
        places |= {each: (result, index) for index, each in enumerate(chosen.tolist())}
    result, owners = (
        stacked([places[each] for each in sorted(places)]),
        np.flatnonzero(sizes).astype(np.int32),
    )
    tables[TRACKS] = _keys_of_rows(keys, owners, result.starts[TRACKS]) | result.tables[TRACKS]
    slot = arrow(np.cumsum(sizes > 0) - 1, sizes > 0)
    tables[FIGURES] |= {
        name: replace(each, values=each.values.take(slot)) for name, each in result.tables[FIGURES].items()
    }


def _keys_of_rows(keys: pa.Table, partitions: np.ndarray, starts: np.ndarray) -> Columns:
    """The key columns of a table in which the rows of these `partitions` have these `starts`."""
    return _key_columns(keys, Deferred([Repeated(partitions, starts)], pa.int32()))


def _overview_and_index(wanted: Wanted, joined: Joined) -> dict[str, Columns]:
    """The two tables that have a row for each partition, failed ones included."""
    failed = np.array([each is not None for each in joined.errors])
    slot, numbers = arrow(np.cumsum(~failed) - 1, ~failed), np.arange(len(failed))

    def of_all(column: Any) -> Any:
        return pa.nulls(len(failed), column.type) if failed.all() else column.take(slot)

    states = {"failed": failed, "error": _texts(joined.errors), "gone": numbers >= wanted.present}
    overview = _key_columns(wanted.keys, numbers) | described(states, STATES)
    index: Columns = {}
    for step, found in joined.steps.items():
        if step != ATTRIBUTES:
            index[step] = Column(
                of_all(text_array(found.fingerprints)).fill_null(""), "Of the rows and the settings"
            )
        for name, columns in found.tables.items():
            if name == FIGURES:
                overview |= {key: replace(each, values=of_all(each.values)) for key, each in columns.items()}
            elif f"{name}_rows" not in index:
                counts = of_all(arrow(np.diff(found.starts[name]))).fill_null(0)
                index[f"{name}_rows"] = Column(counts, f"Its rows in {name}.parquet")
    return {FIGURES: overview, INDEX: index}


def _key_columns(keys: pa.Table, partitions: Array) -> Columns:
    """The key columns of a table whose rows belong to these `partitions`."""
    return {
        name: Column(partitions, _BOUNDS.get(name, "A key of the row's partition"), ids=whole(keys[name]))
        for name in keys.column_names
    }


def _texts(texts: Sequence[str | None]) -> pa.Array:
    valid = np.array([each is not None for each in texts])
    return (
        text_array([each or "" for each in texts]).cast(pa.string()).take(arrow(np.arange(len(texts)), valid))
    )
