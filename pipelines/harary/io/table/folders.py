"""Columns that stand in the names of folders, such as `year=2011/sign=-1/`, as Hive and Spark write them.

`pyarrow.dataset` is not used: it cannot look into an archive, and importing it imports pandas.
"""

import math
from collections.abc import Callable
from pathlib import PurePath
from urllib.parse import unquote

import numpy as np
import pyarrow as pa

from ...core.arrays import TEXT, text_array
from ...core.errors import InputError
from ...core.options.reading import ReadOptions
from ..edge_list import EdgeList, excerpt
from ..open import InputFile
from .column_names import SIGN_NAMES, named_signs
from .keys import checked
from .values import ValueReader

NULL = "__HIVE_DEFAULT_PARTITION__"


def folder_keys(file: InputFile) -> dict[str, str | None]:
    """Those of the folders above `file`, also within an archive. Of two with one key, the deeper counts."""
    member = file.name.removeprefix(file.stored.name).lstrip(":/ ")
    folders = [*file.stored.path.parent.parts, *PurePath(member).parent.parts]
    pairs = (folder.split("=", 1) for folder in folders if "=" in folder[1:])
    return {unquote(key): None if value == NULL else unquote(value) for key, value in pairs}


def from_inside(file: InputFile, options: ReadOptions) -> ReadOptions:
    """`options` for the reader of `file`, less the columns that its folders give."""
    folders = _by_lower_key(file)
    if _named_sign(options) in folders and not file.head.startswith(b"PAR1"):
        options = options.model_copy(update={"columns": str(options.columns).rpartition(",")[0]})
    return options.with_extra_columns(
        name for name in options.extra_columns if name.casefold() not in folders
    )


def with_folder_keys(
    file: InputFile, options: ReadOptions, read: Callable[[ReadOptions], EdgeList]
) -> EdgeList:
    """The rows that `read` finds in `file`, with the sign and the extra columns that its folders give."""
    folders, inside = _by_lower_key(file), from_inside(file, options)
    listed = checked(file.name, read(inside), inside)
    if folders and len(listed) and listed.detected["format"] != "parquet":  # which takes them as columns
        _take_sign(file.name, listed, folders, options)
    own = dict(zip(inside.extra_columns, zip(listed.extra, listed.extra_names, strict=True), strict=True))
    for name in set(options.extra_columns) - own.keys():
        value = folders[name.casefold()]
        cell = pa.nulls(1, TEXT) if value is None else text_array([value])
        own[name] = pa.chunked_array([pa.repeat(cell[0], len(listed))]), name
    listed.extra = [own[name][0] for name in options.extra_columns]
    listed.extra_names = [own[name][1] for name in options.extra_columns]
    return listed


def _take_sign(name: str, listed: EdgeList, folders: dict[str, str | None], options: ReadOptions) -> None:
    """`sign=` outranks a column of another name. `weight=` may name an experiment, so it only fills a gap."""
    columns = listed.detected.get("columns", {})
    if options.columns:
        keys = [key for key in folders if key == _named_sign(options)]
    elif listed.value is None:
        keys = [key for names in SIGN_NAMES for key in folders if key in names]
        keys = [
            key
            for key in keys
            if key in SIGN_NAMES[0] or ValueReader(options, key).is_value(folders[key] or "")
        ]
    else:
        is_own = not columns or named_signs([str(columns["sign"])])[0]
        keys = [key for key in folders if key in SIGN_NAMES[0] and not is_own]
    if not keys:
        return
    values, text = ValueReader(options, keys[0]), folders[keys[0]] or ""
    if math.isnan(value := values.read_one(text)):
        raise InputError(name, f"in its folder {excerpt(f'{keys[0]}={text}')}, {values.why_not(text)}")
    if listed.value is not None:
        unused = f"the column {columns['sign']!r} is not used; --columns chooses otherwise"
        listed.warnings.append(f"The values come from the folders {keys[0]}=, and {unused}.")
    listed.value = np.full(len(listed), value)
    listed.detected["columns"] = columns | {"sign": keys[0]}


def _by_lower_key(file: InputFile) -> dict[str, str | None]:
    return {key.casefold(): value for key, value in folder_keys(file).items()}


def _named_sign(options: ReadOptions) -> str:
    return "".join((options.columns or "").split(",")[2:]).strip().casefold()
