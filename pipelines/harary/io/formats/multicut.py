"""RAMA's format: the line `MULTICUT`, then `source target cost` rows. A positive cost attracts."""

from ...core.errors import InputError
from ...core.options.reading import BLANKS, ReadOptions
from ..edge_list import Columns, EdgeList
from .text.blocks import TextFile
from .text.dialect import Dialect
from .text.reader import read_delimited
from .text.records import Syntax


def recognises(text: TextFile, options: ReadOptions) -> bool:
    return text.first_line == "MULTICUT"


def read(text: TextFile, options: ReadOptions) -> EdgeList:
    if not recognises(text, options):
        raise InputError(text.name, "does not start with the line MULTICUT")
    keyword_line, _ = next(text.filled_lines())
    dialect = Dialect(Syntax(BLANKS, "", "#%"), Columns(0, 1, 2), 3)
    return read_delimited(text.after(keyword_line), options, dialect)
