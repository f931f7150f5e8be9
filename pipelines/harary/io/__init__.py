"""Reading: from a path, a glob, a folder or an object in memory to an `EdgeList`.

A `Source` opens and unpacks its files once (`open`). Each is detected and then parsed (`formats`), as an
object is converted (`objects`). `table` has what all tables share, and `gpu` the reader that uses cuDF.
"""

from .source import Source

__all__ = ["Source"]
