"""Fixtures for all tests: the device that a test body runs on, and the reference data."""

import importlib.util
import os
from contextlib import nullcontext
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from harary.core.devices import gpu_problem
from harary_kernels.runtime.device import CPU, GPU, Device

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

SHARED = Path(os.environ.get("HARARY_SHARED", Path(__file__).parents[2] / "shared"))


def pytest_addoption(parser):
    parser.addoption("--require-gpu", action="store_true", help="fail, rather than skip, without a GPU")
    parser.addoption("--unpooled", action="store_true", help="give each GPU array an allocation of its own")


def pytest_configure(config):
    config.addinivalue_line("markers", "gpu(*modules): needs a GPU, and these modules beside CuPy")


def pytest_runtest_setup(item):
    for marker in item.iter_markers("gpu"):
        missing = [f"{name} is not installed" for name in marker.args if not importlib.util.find_spec(name)]
        if problem := gpu_problem() or next(iter(missing), None):
            give_up = pytest.fail if item.config.getoption("--require-gpu") else pytest.skip
            give_up(f"needs a GPU: {problem}")


@pytest.fixture(autouse=True)
def unpooled(request):
    """Within a pool's block, memcheck cannot see that a kernel has left its array."""
    if not (request.config.getoption("--unpooled") and request.node.get_closest_marker("gpu")):
        yield
        return
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Device, "pooled", lambda _: nullcontext())
        GPU.xp.cuda.set_allocator(None)
        yield


@pytest.fixture(params=[CPU, pytest.param(GPU, marks=pytest.mark.gpu)], ids=["cpu", "gpu"], scope="session")
def device(request):
    return request.param


@pytest.fixture
def all_on_gpu(monkeypatch):
    """On a GPU, even a tiny frustration problem is kept and packed there."""
    monkeypatch.setattr("harary.algorithms.packing.problem.MIN_GPU_EDGES", 0)


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "expected").is_dir():
        pytest.skip("needs the reference data: put it in ../shared, or set HARARY_SHARED")
    return SHARED
