"""Reading: from a path, a glob, a folder or an object in memory to a `SignedGraph`.

A `Source` opens its files once (`streams`). Their bytes are decompressed (`unpacking`), recognised
(`formats`) and read into an `EdgeList`, as an object is (`exchange`). Then `building` numbers the vertices
and cleans the rows.
"""

from typing import Any

from harary_kernels.runtime.device import Device

from ..core.graph import SignedGraph
from ..core.options.reading import ReadOptions
from .source import Source
from .summary import cleaning_line, describe

__all__ = ["Source", "cleaning_line", "describe", "read"]


def read(given: Any, options: ReadOptions, device: Device) -> SignedGraph:
    """The cleaned graph of anything that `Source` takes, on `device`."""
    with Source(given) as source:
        return source.read(options, device)
