"""What `summary.json` says of a split job. The figures of each partition are in the overview."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from ...core.arrays import arrow, filled
from ...core.columns import Columns
from ...core.options.base import Options
from ...storage.parts import Part
from ...storage.results import SHARED
from ..rerun import ROW_MAP
from .analysing import FIGURES, GRAPH_FIGURES
from .rerun import names_of

MOST_ERRORS = 10


def partitions_section(
    keys: pa.Table, errors: Sequence[str | None], steps: Mapping[str, Part]
) -> dict[str, Any]:
    failed = np.flatnonzero([error is not None for error in errors])
    listed = [
        ", ".join(map("{} = {}".format, keys.column_names, name)) + f": {errors[index]}"
        for index, name in zip(
            failed.tolist(), names_of(keys.take(arrow(failed[:MOST_ERRORS]))), strict=False
        )
    ]
    columns = {step: {name: list(each) for name, each in part.tables.items()} for step, part in steps.items()}
    return {
        "keys": keys.column_names,
        "count": len(keys),
        "failed": len(failed),
        "errors": listed,
        "columns": columns,
    }


def graph_section(overview: Columns) -> dict[str, int]:
    """Sums over the partitions."""
    return {
        name: int(np.maximum(filled(overview[name].to_arrow()), 0).sum()) if name in overview else 0
        for name in GRAPH_FIGURES
    }


def stored_options(options: Options) -> dict[str, Any]:
    """From which a later job, in any working directory, can do the step for new partitions."""
    return options.model_dump(mode="json") | {
        key: str(file.absolute()) for key, file in options.files().items()
    }


def step_record(step: str, options: Options, part: Part, held: Mapping[str, Any]) -> dict[str, Any]:
    count, keys = (
        held["count"],
        [key.replace("window_start", "window") for key in held["keys"] if key != "window_end"],
    )
    done = (
        f"{count - held['failed']:,} of " * bool(held["failed"]) + f"{count:,} partition{'s' * (count != 1)}"
    )
    found = f"{step} has results for {done}, by {' and '.join(keys)}. The overview has their figures."
    return {
        "headline": f"rows.parquet maps the rows of {done}." if step == ROW_MAP else found,
        "options": stored_options(options),
        "verified": {"method": part.verified} if part.verified else False,
        "columns": {name: list(part.tables.get(name, ())) for name in SHARED},
        "tables": [name for name in part.tables if name not in (*SHARED, FIGURES)],
    }
