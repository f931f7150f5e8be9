"""What a process with empty kernel caches says and compiles on the GPU."""

import os
import subprocess
import sys

import numpy as np
import pytest

from graphs import random_rows

pytestmark = pytest.mark.gpu

NOTICE = "Compiling kernels."


@pytest.fixture(scope="module")
def first_runs(tmp_path_factory):
    """The messages of two runs of `balance` that follow `doctor`, and the modules that CuPy compiled."""
    folder = tmp_path_factory.mktemp("first")
    np.savetxt(folder / "in.csv", random_rows(0, 60, 400), "%d", ",")
    environment = os.environ | {"CUPY_CACHE_DIR": str(folder / "cache")}

    def harary(*words):
        command = [sys.executable, "-m", "harary", *words]
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stderr

    harary("doctor")
    logs = [harary("balance", folder / "in.csv", "-o", folder / name, "--device", "gpu") for name in "ab"]
    return logs, [file.read_bytes() for file in (folder / "cache").iterdir()]


def test_only_the_first_run_says_that_it_compiles_and_before_it_has_read(first_runs):
    (first, second), _ = first_runs
    assert first.count(NOTICE) == 1 and first.index(NOTICE) < first.index("rows read")
    assert NOTICE not in second


def test_no_reduction_that_is_slow_to_compile_is_used(first_runs):
    _, modules = first_runs
    assert any(b"grow_trees" in module for module in modules)
    assert not any(name in module for module in modules for name in (b"cupy_cub_", b"cupy_take"))


def test_a_gpu_run_loads_no_library_of_the_cpu(tmp_path):
    np.savetxt(tmp_path / "in.csv", random_rows(0, 60, 400), "%d", ",")
    script = "import harary, sys; harary.balance('in.csv', device='gpu', output='out'); print(*sys.modules)"
    ran = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, check=True)
    assert not {"numba", "scipy", "pandas", "cudf"} & set(ran.stdout.decode().split())
