"""Runs each test of cleaning on the CPU, on a GPU with Harary's kernels, and on a GPU with libcudf."""

import importlib
import warnings

import pytest

from harary.core.errors import HararyWarning
from harary.core.options.reading import ReadOptions
from harary.graphs.reading import read
from harary_kernels.runtime.device import CPU, GPU

CLEANERS = [
    pytest.param((CPU, "harary"), id="cpu"),
    pytest.param((GPU, "harary"), id="gpu", marks=pytest.mark.gpu),
    pytest.param((GPU, "libcudf"), id="libcudf", marks=pytest.mark.gpu("pylibcudf")),
]


@pytest.fixture(params=CLEANERS)
def cleaner(request, monkeypatch):
    """The device and the cleaner's name. libcudf's buckets are so small that a hundred rows fill several."""
    if request.param[1] == "libcudf":
        monkeypatch.setattr(
            importlib.import_module("harary_kernels.graph.sorting.libcudf"), "KEYS_IN_BUCKET", 40
        )
    else:
        monkeypatch.setattr("harary_kernels.graph.sorting.LIBRARY", "a library that is not loaded")
    return request.param


@pytest.fixture
def read_text(cleaner, tmp_path):
    """read_text(text, **options): the graph of a file that holds `text`, with warnings only in its origin."""
    device, name = cleaner

    def read_text(text, **options):
        (tmp_path / "input").write_text(text, encoding="utf-8")
        reader = "cudf" if name == "libcudf" else "arrow"
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", HararyWarning)
            graph = read(tmp_path / "input", ReadOptions.parse({"reader": reader} | options), device)
        assert (graph.device, graph.origin.detected["cleaner"]) == cleaner
        return graph

    return read_text
