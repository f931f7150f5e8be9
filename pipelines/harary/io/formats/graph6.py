"""McKay's graph6 and sparse6: one unsigned graph a line, six bits a character. Vertices count from 0."""

import re
from itertools import islice
from typing import NamedTuple

import numpy as np

from ...core.arrays import arrow, integer_range
from ...core.errors import InputError
from ...core.options.reading import ReadOptions
from ..edge_list import EdgeList, Places, excerpt
from ..table.matrices import check_declared_vertices
from .text.blocks import TextFile

ZERO = ord("?")
BITS = 6
LINES_SAMPLED = 5

# The number of vertices takes one character, or three after a tilde, or six after two.
_GRAPH = re.compile(
    r"(?:>>(?:graph|sparse)6<<)?(?P<sparse>:?)"
    r"(?:(?P<short>[?-}])|~(?P<medium>[?-}][?-~]{2})|~~(?P<long>[?-~]{6}))(?P<body>[?-~]*)"
)
_NAMED = re.compile(r"(?i)\.[gs]6(\.(gz|bz2|xz|zst))?$")
_HEADER = re.compile(r">>(graph|sparse|digraph)6<<")


class _Line(NamedTuple):
    number: int
    is_sparse: bool
    vertices: int
    body: bytes


def recognises(text: TextFile, options: ReadOptions) -> bool:
    if _NAMED.search(text.name) or _HEADER.match(text.first_line):
        return True
    try:
        return bool([_parse(text.name, *each) for each in islice(text.filled_lines(), LINES_SAMPLED)])
    except InputError:
        return False


def read(text: TextFile, options: ReadOptions) -> EdgeList:
    """All graphs as one, with their vertices numbered one graph after another, and the size of each."""
    lines = [_parse(text.name, *each) for each in text.filled_lines() if not _HEADER.fullmatch(each[1])]
    if not lines:
        raise InputError(text.name, "holds no graph")
    graph, source, target = np.concatenate([_dense_edges(lines), *_sparse_edges(lines)], axis=1)
    sizes = np.array([line.vertices for line in lines])
    check_declared_vertices(text.name, sum(sizes.tolist()), len(graph), lines[sizes.argmax()].number)
    first = (np.cumsum(sizes) - sizes)[graph]
    return EdgeList(
        arrow(first + source),
        arrow(first + target),
        None,
        vertices=integer_range(0, int(sizes.sum())),
        detected={"format": "sparse6" if lines[0].is_sparse else "graph6", "directed": False},
        locate=Places.of(text.name, "line", np.array([line.number for line in lines])[graph]),
        sizes=sizes,
    )


def _parse(name: str, number: int, line: str) -> _Line:
    found = _GRAPH.fullmatch(line)
    if found is None:
        relatives = line.removeprefix(">>digraph6<<").startswith(("&", ";"))
        hint = "; digraph6 and incremental sparse6 are not read" if relatives else ""
        raise InputError(name, f"{excerpt(line)} is neither graph6 nor sparse6{hint}", number)
    vertices = 0
    for digit in found["short"] or found["medium"] or found["long"]:
        vertices = vertices << BITS | ord(digit) - ZERO
    body = found["body"].encode()
    if not found["sparse"]:
        pairs = vertices * (vertices - 1) // 2
        length, padding = -(-pairs // BITS), -pairs % BITS
        if len(body) != length:
            cause = f"graph6 takes {length:,} characters for the edges of {vertices:,} vertices"
            raise InputError(name, f"{cause}, and this line has {len(body):,}", number)
        if body and (body[-1] - ZERO) % (1 << padding):
            raise InputError(name, f"the last character has edges beyond the {vertices:,} vertices", number)
    return _Line(number, bool(found["sparse"]), vertices, body)


def _bits(digits: np.ndarray) -> np.ndarray:
    """A row of six bits for each character, the highest first."""
    return np.unpackbits(digits[:, None] - np.uint8(ZERO), axis=1)[:, -BITS:]


def _dense_edges(lines: list[_Line]) -> np.ndarray:
    """Graph, source and target of the edges of all graph6 lines. A bit is a pair: 0-1, 0-2, 1-2, 0-3..."""
    bodies = [b"" if line.is_sparse else line.body for line in lines]
    lengths = np.array([len(body) for body in bodies])
    ends = np.cumsum(lengths)
    digits = np.frombuffer(b"".join(bodies), np.uint8)
    filled = np.flatnonzero(digits != ZERO)
    row, bit = np.nonzero(_bits(digits[filled]))
    graph = np.searchsorted(ends, filled, side="right")[row]
    pair = BITS * (filled[row] - (ends - lengths)[graph]) + bit
    target = (1 + np.sqrt(1 + 8 * pair)).astype(np.int64) // 2
    return np.stack([graph, pair - target * (target - 1) // 2, target])


def _sparse_edges(lines: list[_Line]) -> list[np.ndarray]:
    """The same for each sparse6 line.

    A step is a bit that advances the current vertex, and a vertex. If that is beyond the current one it
    becomes current, and otherwise it is joined to it. Padding runs past the last vertex.
    """
    edges = []
    for graph, line in enumerate(lines):
        if line.is_sparse:
            width = max(line.vertices - 1, 0).bit_length()
            bits = _bits(np.frombuffer(line.body, np.uint8)).ravel()
            steps = bits[: len(bits) - len(bits) % (width + 1)].reshape(-1, width + 1)
            named = np.einsum("sb,b->s", steps[:, 1:], 1 << np.arange(width)[::-1])
            advances = np.cumsum(steps[:, 0], dtype=np.int64)
            current = advances + np.maximum.accumulate(np.r_[0, named - advances])[:-1]
            joined = (named <= current) & (current < line.vertices)
            edges.append(np.stack([np.full(joined.sum(), graph), named[joined], current[joined]]))
    return edges
