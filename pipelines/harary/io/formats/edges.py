"""An edge list as delimited text."""

from ...core.options.reading import ReadOptions
from ..edge_list import EdgeList
from .text.blocks import TextFile
from .text.dialect import Dialect, detect_dialect, reuse_dialect
from .text.reader import read_delimited

detect = detect_dialect
reuse = reuse_dialect


def recognises(text: TextFile, options: ReadOptions) -> bool:
    return True


def read(text: TextFile, options: ReadOptions, schema: Dialect) -> EdgeList:
    return read_delimited(text, schema, options)
