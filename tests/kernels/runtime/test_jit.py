import subprocess
import sys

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
