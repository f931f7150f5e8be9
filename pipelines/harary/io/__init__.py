"""Reading: from a path, a glob, a folder or an object in memory to an `EdgeList`.

A `Source` opens its files once (`streams`). Their bytes are decompressed (`unpacking`), recognised
(`formats`) and read into an `EdgeList`, as an object is (`objects`).
"""

from .source import Source

__all__ = ["Source"]
