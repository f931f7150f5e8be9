import subprocess
import sys

import pytest

from harary_kernels.runtime.jit import in_place

MODULE = """
from typing import NamedTuple
from harary_kernels.runtime.jit import serial

class {name}(NamedTuple):
    value: int

@serial
def twice(given):
    return 2 * given.value
"""


def test_a_cache_is_used_until_a_class_that_it_names_is_renamed(tmp_path):
    def call(name):
        program = f"from old import *; print(twice({name}(2)), len(twice.stats.cache_hits))"
        return subprocess.check_output([sys.executable, "-B", "-c", program], cwd=tmp_path, text=True).split()

    (tmp_path / "old.py").write_text(MODULE.format(name="Before"))
    assert [call("Before"), call("Before")] == [["4", "0"], ["4", "1"]]
    (tmp_path / "old.py").write_text(MODULE.format(name="After"))
    assert call("After") == ["4", "0"]


def test_a_kernel_that_another_calls_gets_no_machine_code_of_its_own():
    @in_place
    def share(total, parts=2, *more):
        return total // parts + len(more)

    @in_place
    def outer(parts):
        return share(12), share(12, parts), share(12, 3, 0, 0)

    assert outer(4) == (6, 3, 6) and not share.signatures
    assert share(12, 6) == 2
    with pytest.raises(ZeroDivisionError):
        outer(0)
