"""Every analysis can be called from several threads at once, and in a forked child."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

PROGRAM = """
import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import numba
import harary
from graphs import make_graph, random_rows
from harary_kernels.clustering import cpu_moves
from harary_kernels.runtime import jit

cpu_moves.ARCS_PER_THREAD, jit._WORK_FOR_THREADS = 100, 0  # so that a small graph takes several threads
graph = make_graph(random_rows(0, 300, 900, negative=0.03))

def analyse(_=None):
    names = "cluster", "balance", "frustration", "triangles", "poles"
    return [getattr(harary, name)(graph, device="cpu").nodes for name in names]

expected = analyse()
with ThreadPoolExecutor(2) as pool:
    assert list(pool.map(analyse, range(2))) == [expected] * 2
child = multiprocessing.get_context("fork").Process(target=lambda: exit(analyse() != expected))
child.start()
child.join()
assert child.exitcode == 0
try:
    exit(f"Numba started its threading layer {numba.threading_layer()}")
except ValueError:
    pass
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_two_threads_and_a_forked_child_get_the_same_tables():
    settings = {"NUMBA_NUM_THREADS": "2", "NUMBA_THREADING_LAYER": "workqueue"}
    command, folder = [sys.executable, "-c", PROGRAM], Path(__file__).parents[1]
    ended = subprocess.run(command, cwd=folder, env=os.environ | settings, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
