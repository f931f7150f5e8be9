"""Edges as Python prints them: NetworkX's `a b {'weight': -1}`, and `(a, b) -1` or `(a, b, -1)`."""

import ast
import re
from functools import lru_cache
from itertools import islice

from ...core.options.reading import ReadOptions
from ..edge_list import EdgeList, excerpt
from .attributed import Edge, read_edges
from .text.blocks import TextFile
from .text.records import text_problem

LINES_SAMPLED = 5
LONGEST_DICT = 10_000

_ITEM = r"""(?:'[^']*+'|"[^"]*+"|np\.\w++\([^()]*+\)|[^\s,()'"{][^,()]*+)"""
_PAIR = rf"\(\s*+({_ITEM})\s*+,\s*+({_ITEM})\s*+"
_VALUE = r"(\{.*\}|'[^']*+'|np\.\w++\([^()]*+\)|[^\s(),]++)"
_PRINTED = [
    re.compile(pattern + ",?")
    for pattern in (
        rf"{_PAIR}\)(?:[\s:,;=]++{_VALUE})?",
        rf"{_PAIR},\s*+{_VALUE}\s*+\)",
        rf"\({_PAIR}\),\s*+{_VALUE}\)",
    )
]
_DICT = re.compile(r"""([^{]*)[\s,;|]"?(\{(?:\s*+['"].*)?\})"?""")
_TUPLES = re.compile(r"(\([^()]*+\))[\s,;|]++(\([^()]*+\))")
_SCALAR = re.compile(r"""np\.\w+\((.*)\)""")


def recognises(text: TextFile, options: ReadOptions) -> bool:
    first = [line for _, line in islice(text.filled_lines("#"), LINES_SAMPLED)]
    is_whole = [bool(_DICT.fullmatch(line) or _printed(line)) for line in first]
    has_ends = bool(first) and _edge(0, first[0]).problem is None
    return (
        has_ends and 2 * sum(is_whole) > len(first) and not (options.columns or "").replace(",", "").isdigit()
    )


def read(text: TextFile, options: ReadOptions) -> EdgeList:
    return read_edges(text.name, (_edge(*each) for each in text.filled_lines("#")), options)


def _printed(line: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.fullmatch(line) for pattern in _PRINTED)), None)


def _edge(number: int, line: str) -> Edge:
    ends: list[str] = []
    value = ""
    if found := _printed(line):
        ends, value = [_plain(found[1]), _plain(found[2])], found[3] or ""
    elif found := _DICT.fullmatch(line):
        both, value = found[1].strip(), found[2]
        tuples = _TUPLES.fullmatch(both)
        splits = (both.split(separator) for separator in ("\t", ",", ";", "|", None))
        ends = list(tuples.groups()) if tuples else next((each for each in splits if len(each) == 2), [])
    attributes = _attributes(value) if value.startswith("{") else {"weight": _plain(value)} if value else {}
    if not ends or attributes is None or text_problem(line):
        cause = f"{excerpt(line)} is not two vertices and their attributes, as NetworkX writes them"
        return Edge(number, line, "", {}, text_problem(line) or cause)
    return Edge(number, ends[0].strip(), ends[1].strip(), attributes)


def _plain(text: str) -> str:
    """`text` without the quotes or the NumPy type around it."""
    text = scalar[1] if (scalar := _SCALAR.fullmatch(text)) else text.strip()
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] in "'\"" else text


@lru_cache(maxsize=1024)
def _attributes(text: str) -> dict[str, str] | None:
    """The dict is parsed, never evaluated."""
    try:
        found = ast.parse(text, mode="eval").body if len(text) <= LONGEST_DICT else None
        if not isinstance(found, ast.Dict):
            return None
        pairs = zip(found.keys, found.values, strict=True)
        return {_plain(ast.unparse(key)): _plain(ast.unparse(value)) for key, value in pairs if key}
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
