"""Finding a pair's rows and building the CSR with libcudf, on a GPU whose process has loaded it.

Loading libcudf takes longer than either step, so it is used only where something else has loaded it, as
cuDF's reader does. Elsewhere the kernels of `pairs`, `csr` and `frontier` give the same results.
"""

import sys

from ...runtime.device import GPU, Array, device_of

LIBRARY = "pylibcudf"


def uses_libcudf(array: Array) -> bool:
    """Whether libcudf sorts the rows or edges of which `array` is a column."""
    return device_of(array) == GPU and sys.modules.get(LIBRARY) is not None
