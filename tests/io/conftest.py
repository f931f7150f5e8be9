"""Runs each reading test through Arrow on both devices, and through cuDF."""

import warnings

import pytest

from harary.core.errors import HararyWarning
from harary.core.options.reading import ReadOptions
from harary.graphs.reading import read as read_input
from harary_kernels.runtime.device import CPU, GPU

READERS = [
    pytest.param((CPU, "arrow"), id="cpu"),
    pytest.param((GPU, "arrow"), id="gpu-arrow", marks=pytest.mark.gpu),
    pytest.param((GPU, "cudf"), id="gpu-cudf", marks=pytest.mark.gpu("cudf")),
]


@pytest.fixture(params=READERS, scope="session")
def read(request):
    """read(source, **options): the graph, with its warnings kept only in its origin."""
    device, reader = request.param

    def read(source, **options):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", HararyWarning)
            graph = read_input(source, ReadOptions.parse({"reader": reader} | options), device)
        assert graph.device == device
        return graph

    return read


@pytest.fixture(scope="session")
def read_text(read, tmp_path_factory):
    """read_text(content, **options): the graph of a file that holds `content`, text or bytes."""
    path = tmp_path_factory.mktemp("reading") / "input"

    def read_text(content, **options):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read(path, **options)

    return read_text


@pytest.fixture
def small_blocks(monkeypatch):
    """Makes a file of a few hundred rows span many blocks, batches and more than the sample."""
    for name, size in {
        "open.streams.FIRST_CHUNK_BYTES": 64,
        "formats.text.reader.ARROW_BLOCK": 900,
        "formats.text.reader.CUDF_BLOCK": 900,
        "formats.text.reader.SMALLEST_BLOCK": 200,
        "formats.text.sample.SAMPLE_LINES": 20,
        "table.collecting.ROWS_IN_BATCH": 50,
    }.items():
        monkeypatch.setattr(f"harary.io.{name}", size)
