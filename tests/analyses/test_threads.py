"""Every analysis can be called from several threads at once and in a forked child, and BLAS changes none."""

import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import harary
from graphs import make_graph, random_rows
from harary.algorithms.blas import one_blas_thread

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


@pytest.fixture
def blas_threads():
    import_module("scipy.linalg")  # or the limits would miss its BLAS
    return lambda: {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}


@pytest.mark.filterwarnings("ignore::harary.HararyWarning")
@pytest.mark.parametrize(("name", "vertices"), [("centrality", 30_000), ("triangles", 700)])
def test_the_threads_of_blas_change_no_bit(name, vertices, blas_threads):
    graph, found = make_graph(random_rows(0, vertices, 3 * vertices, negative=0.1)), []
    for threads in (1, 2):
        with threadpool_limits(threads, "blas"):
            result = getattr(harary, name)(graph, device="cpu")
            assert blas_threads() == {threads}
        found.append((result.nodes, result.summary))
    assert found[0] == found[1]


def test_blas_gets_its_threads_back_when_the_last_of_overlapping_calls_ends(blas_threads):
    with threadpool_limits(2, "blas"):
        first, second = one_blas_thread(), one_blas_thread()
        first.__enter__()
        with second:
            first.__exit__(None, None, None)
            assert blas_threads() == {1}
        assert blas_threads() == {2}
