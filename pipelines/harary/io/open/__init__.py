"""From a path, a glob, a folder or an address to the bytes of each file, beneath any compression."""

from .files import below, find_files, holds_data, holds_results, matching, natural_order, stored_files
from .streams import BYTES_AT_ONCE, FileName, InputFile, StoredFile, unreadable
from .unpacking import unpacked

__all__ = [
    "BYTES_AT_ONCE",
    "FileName",
    "InputFile",
    "StoredFile",
    "below",
    "find_files",
    "holds_data",
    "holds_results",
    "matching",
    "natural_order",
    "stored_files",
    "unpacked",
    "unreadable",
]
