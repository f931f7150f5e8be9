"""Joins the partitions' results into the job's tables, each of which starts with the keys."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harary_kernels.runtime.device import Array, Device

from ...core.analysis import Findings
from ...core.arrays import arrow, text_array, whole
from ...core.columns import Column, Columns, side_by_side
from ...core.graph import GRAPH_COLUMNS
from ...graphs.logs import Log
from ...io.attributes.keys import keys_of
from ...storage.parts import Part
from ..registry import ANALYSES
from ..sweeps import Combination
from .analysing import FIGURES, GRAPH_FIGURES
from .layout import WINDOW_KEYS, Layout
from .rerun import INDEX

STATES = {
    "failed": "Whether the partition failed in the last run, and so has no rows in the other tables",
    "error": "Why it failed",
    "gone": "Whether the job no longer has the partition, whose rows stay until a run with overwrite",
}
_BOUNDS = dict(zip(WINDOW_KEYS, ("The window's first moment", "The first moment after it"), strict=True))


def key_table(layout: Layout, settings: Sequence[Combination]) -> pa.Table:
    """A row for each partition: all of the layout's with the first combination, then with the second."""
    swept, analyses = [each.values for each in settings], settings[0].analyses
    columns = [(key.name, key.values.take(arrow(np.tile(key.codes, len(swept))))) for key in layout.keys]
    which = arrow(np.repeat(np.arange(len(swept)), len(layout)))
    columns += [
        (name.replace(".", "_"), pa.array([each[name] for each in swept]).take(which)) for name in swept[0]
    ]
    tables = [GRAPH_COLUMNS, *(ANALYSES[name].columns for name in analyses)]
    taken = {name for each in tables for table in each.values() for name in table} | {*STATES, *GRAPH_FIGURES}
    taken -= {*GRAPH_COLUMNS["bad_rows"]}
    names, by = [], len(layout.log.keys)
    for index, (name, _) in enumerate(columns):
        while name.lower() in taken or (
            index < by and name.lower().startswith(("window_", *(f"{each}_" for each in analyses)))
        ):
            name = f"key_{name}"
        taken.add(name.lower())
        names.append(name)
    return pa.Table.from_arrays([values for _, values in columns], names)


def joined_tables(
    keys: pa.Table, steps: Mapping[str, Part], errors: Sequence[str | None], gone: np.ndarray, device: Device
) -> dict[str, Columns]:
    """`steps` holds the partitions without an error, in the order of `keys`.

    The keys of long tables go to `device`, so that a GPU encodes those tables.
    """
    failed = np.array([each is not None for each in errors])
    whole_ones, slot = np.flatnonzero(~failed).astype(np.int32), arrow(np.cumsum(~failed) - 1, ~failed)
    values = {name: whole(keys[name]) for name in keys.column_names}

    def key_columns(rows: Array) -> Columns:
        return {
            name: Column(rows, _BOUNDS.get(name, "A key of the row's partition"), ids=each)
            for name, each in values.items()
        }

    def of_all(column: Any) -> Any:
        return column.take(slot) if len(whole_ones) else pa.nulls(len(failed), column.type)

    states = {"failed": failed, "error": arrow_texts(errors), "gone": gone}
    overview = key_columns(np.arange(len(keys))) | {
        name: Column(each, STATES[name]) for name, each in states.items()
    }
    tables: dict[str, Columns] = {}
    index = {}
    for step, part in steps.items():
        index[step] = Column(
            of_all(text_array(part.fingerprints)).fill_null(""), "Of the rows and the settings"
        )
        for name, columns in part.tables.items():
            if name == FIGURES:
                overview |= {key: replace(each, values=of_all(each.values)) for key, each in columns.items()}
                continue
            if name not in tables:
                counts = np.diff(part.starts[name])
                tables[name] = key_columns(device.put(np.repeat(whole_ones, counts)))
                index[f"{name}_rows"] = Column(
                    of_all(arrow(counts)).fill_null(0), f"Its rows in {name}.parquet"
                )
            tables[name] = side_by_side(tables[name], columns)
    empty = {name: key_columns(whole_ones[:0]) for name in ("nodes", "edges")}
    return empty | tables | {FIGURES: overview, INDEX: index}


def arrow_texts(texts: Sequence[str | None]) -> pa.Array:
    valid = np.array([each is not None for each in texts])
    return (
        text_array([each or "" for each in texts]).cast(pa.string()).take(arrow(np.arange(len(texts)), valid))
    )


def attribute_columns(nodes: Columns, log: Log, found: Findings) -> Columns:
    """`found` has a row for each of the log's vertices. This has one for each row of `nodes`."""
    if "node" not in nodes:
        return {}
    own, known = nodes["node"].to_arrow(), log.ids
    if log.part is not None:
        own, known = keys_of(whole(own), whole(nodes["part"].to_arrow())), keys_of(log.ids, arrow(log.part))
    rows = pc.index_in(own, known)
    return {
        name: replace(each, values=each.values.take(rows)) for name, each in found.tables["nodes"].items()
    }
