"""The keys of a job's partitions: their table, and their names in messages."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from ..core.arrays import arrow
from ..core.cells import as_text
from ..core.graph import GRAPH_COLUMNS, PROJECTION_COLUMNS
from ..core.many import GRAPH_FIGURES
from ..graphs.regrouping import WINDOW_KEYS, Partitions
from .registry import ANALYSES
from .shuffling import Buckets
from .sweeps import Combination
from .tracks import TRACK_COLUMNS, tracked

STATES = {
    "failed": "Whether the partition failed in the last run, and so has no rows in the other tables",
    "error": "Why it failed",
    "gone": "Whether the job no longer has the partition, whose rows stay until a run with overwrite",
}


def key_table(partitions: Partitions | Buckets | None, settings: Sequence[Combination]) -> pa.Table:
    """The keys of each graph: all partitions under the first combination, then all under the second."""
    if partitions is None:
        return pa.Table.from_arrays([], [])
    swept, analyses = [each.values for each in settings], settings[0].analyses
    columns = [(key.name, key.values.take(arrow(np.tile(key.codes, len(swept))))) for key in partitions.keys]
    which = arrow(np.repeat(np.arange(len(swept)), len(partitions)))
    columns += [
        (name.replace(".", "_"), pa.array([each[name] for each in swept]).take(which)) for name in swept[0]
    ]
    tables = [GRAPH_COLUMNS, *(ANALYSES[name].columns for name in analyses)]
    taken = {name for each in tables for table in each.values() for name in table} | {*STATES, *GRAPH_FIGURES}
    taken |= {*PROJECTION_COLUMNS} if settings[0].reading.project else set()
    taken -= {*GRAPH_COLUMNS["bad_rows"]}
    if tracked(analyses) and partitions.keys[-1:] and partitions.keys[-1].name == WINDOW_KEYS[-1]:
        taken |= {*TRACK_COLUMNS}
    names, by = [], len(partitions.log.keys)
    for index, (name, _) in enumerate(columns):
        while name.lower() in taken or (
            index < by and name.lower().startswith(("window_", *(f"{each}_" for each in analyses)))
        ):
            name = f"key_{name}"
        taken.add(name.lower())
        names.append(name)
    return pa.Table.from_arrays([values for _, values in columns], names)


def names_of(keys: pa.Table) -> list[tuple[str | None, ...]]:
    """The keys of each partition as texts, which identify it from one run to the next."""
    return list(zip(*(as_text(column.combine_chunks()).to_pylist() for column in keys.columns), strict=True))


def listed_names(keys: pa.Table, chosen: np.ndarray) -> list[str]:
    """The keys of the `chosen` partitions, for a message."""
    return [
        ", ".join(map("{} = {}".format, keys.column_names, name))
        for name in names_of(keys.take(arrow(chosen)))
    ]
