"""An edge list as delimited text."""

from typing import Any

from ...core.options.reading import ReadOptions
from ..edge_list import EdgeList
from .text.blocks import TextFile
from .text.dialect import detect_dialect
from .text.reader import read_delimited


def recognises(text: TextFile, options: ReadOptions) -> bool:
    return True


def detect(text: TextFile, options: ReadOptions) -> dict[str, Any]:
    dialect = detect_dialect(text, options)
    return {"encoding": text.encoding or "utf-8", **dialect.described()}


def read(text: TextFile, options: ReadOptions) -> EdgeList:
    return read_delimited(text, detect_dialect(text, options), options)
