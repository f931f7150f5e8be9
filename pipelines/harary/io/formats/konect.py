"""KONECT's `out.*` files: an edge list under `% STRUCTURE WEIGHTS`, and perhaps `% ROWS SOURCES TARGETS`."""

import re
from dataclasses import replace
from itertools import islice

from ...core.options.reading import ReadOptions
from ..edge_list import EdgeList
from .text.blocks import TextFile
from .text.dialect import detect_dialect
from .text.reader import read_delimited

_KIND = re.compile(r"%\s*(sym|asym|bip)\s+[a-z-]+\s*")
_SIZES = re.compile(r"%\s*([0-9]{1,18})\s+[0-9]+\s+[0-9]+\s*")


def recognises(text: TextFile, options: ReadOptions) -> bool:
    return bool(_KIND.fullmatch(text.first_line))


def read(text: TextFile, options: ReadOptions) -> EdgeList:
    dialect = detect_dialect(text, options)
    if dialect.width == 3:  # any row may end with a time
        dialect = replace(dialect, width=4)
    listed = read_delimited(text, options, dialect)
    if kind := _KIND.fullmatch(text.first_line):
        listed.bipartite = kind[1] == "bip"
        listed.detected["directed"] = kind[1] != "sym"
    found = len(listed) + len(listed.bad_rows)
    for _, line in islice(text.lines(), 2):
        if (sizes := _SIZES.fullmatch(line)) and int(sizes[1]) > found:
            listed.warnings.append(f"{text.name} declares {int(sizes[1]):,} rows and holds only {found:,}.")
    return listed
