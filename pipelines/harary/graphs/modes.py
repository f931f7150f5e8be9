"""Notices an input of two kinds of vertex, such as users and films, that number both kinds alike."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from harary_kernels.runtime.device import Array, to_host

from ..core.errors import InputError
from ..core.graph import Origin
from ..core.options.reading import ReadOptions
from ..io.edge_list import excerpt
from ..io.table.column_names import names_an_item


def mixed_modes(detected: Mapping[str, Any], source: Array, target: Array, options: ReadOptions) -> str:
    """Why sources and targets seem wrongly joined into the same vertices, or nothing if they do not."""
    columns = detected.get("columns", {})
    first, second = (str(columns.get(role, "")) for role in ("source", "target"))
    is_open = options.bipartite is None and not detected["bipartite"] and detected["ids"] == "integer"
    if not (is_open and names_an_item(second) and not names_an_item(first)):
        return ""
    if not np.isin(to_host(source), to_host(target), kind="table").any():
        return ""
    return (
        f"a {excerpt(first)} and a {excerpt(second)} with the same number would be one vertex. "
        "Give --bipartite to part them, or --no-bipartite if that is meant"
    )


def require_one_mode(origin: Origin) -> None:
    """Raise an `InputError` if reading found that two kinds of vertex share numbers."""
    if origin.mixed_modes:
        raise InputError(origin.name, origin.mixed_modes)
