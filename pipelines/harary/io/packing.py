"""An `EdgeList` as one Arrow table, which can go to a disk or another process. All but the rows is JSON."""

import json
from collections import Counter
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa

from harary_kernels.runtime.device import to_host

from ..core.arrays import arrow, numbers_of, whole
from .edge_list import BadRow, EdgeList, Place, Places, on_host
from .table.values import Mark

Facts: TypeAlias = dict[str, Any]

_PLAIN = ("bipartite", "detected", "warnings", "extra_names")


def with_facts(table: pa.Table | None = None, **facts: Any) -> pa.Table:
    """`table`, or an empty one, with these `facts` beside those that it has."""
    table = pa.Table.from_arrays([], []) if table is None else table
    return table.replace_schema_metadata({"facts": json.dumps(facts_of(table) | facts, default=_as_json)})


def facts_of(table: pa.Table) -> Facts:
    return dict(json.loads((table.schema.metadata or {}).get(b"facts", "{}")))


def packed(name: str, listed: EdgeList) -> pa.Table:
    """The rows of the input `name`. Vertices that no row names are left out, and `declares` says so."""
    columns = {"source": on_host(listed.source), "target": on_host(listed.target)}
    columns |= {} if listed.value is None else {"value": arrow(to_host(listed.value))}
    columns |= {str(index): each for index, each in enumerate(listed.extra)}
    places = listed.places(name)
    return with_facts(
        pa.Table.from_arrays(list(columns.values()), list(columns)),
        **{
            key: getattr(listed, key)
            for key in (*_PLAIN, "positions", "counts", "bad_rows", "skipped", "marks")
        },
        id_type=listed.id_type and str(listed.id_type),
        files=places.files,
        runs=places.runs,
        declares=listed.vertices is not None,
    )


def edge_list_of(table: pa.Table, lines_before: int = 0) -> EdgeList:
    """The rows of a `packed` table. It was read from a range of a file that has `lines_before` it."""
    facts = facts_of(table)

    def shifted(lines: Any) -> Any:
        if isinstance(lines, dict):
            return range(lines["start"] + lines_before, lines["stop"] + lines_before)
        return np.array(lines, np.int64) + lines_before

    return EdgeList(
        table["source"],
        table["target"],
        numbers_of(whole(table["value"])) if "value" in table.column_names else None,
        **{key: facts[key] for key in _PLAIN},
        id_type=facts["id_type"] and pa.type_for_alias(facts["id_type"]),
        positions=facts["positions"] and tuple(facts["positions"]),
        counts=Counter(facts["counts"]),
        bad_rows=[
            BadRow(Place(file, line + lines_before, unit), *why)
            for (file, line, unit), *why in facts["bad_rows"]
        ],
        locate=Places(facts["files"], [(np.array(file), shifted(lines)) for file, lines in facts["runs"]]),
        skipped=np.array(facts["skipped"], np.int64),
        extra=[table[str(index)] for index in range(len(facts["extra_names"]))],
        marks={kind: Mark(line + lines_before, text) for kind, (line, text) in facts["marks"].items()},
    )


def _as_json(value: Any) -> Any:
    return {"start": value.start, "stop": value.stop} if isinstance(value, range) else value.tolist()
