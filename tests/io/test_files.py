"""Compression, archives, globs and folders, checksums, and the limits."""

import bz2
import gzip
import hashlib
import os
import subprocess
import sys

import pyarrow as pa
import pytest
from pyarrow import parquet

from harary.core.errors import InputError, UsageError
from harary.core.options.reading import ReadOptions
from harary.graphs.reading import read as read_input
from harary.io import Source
from harary_kernels.runtime.device import CPU, GPU
from packers import PACKERS, zipped
from views import edges_of

TEXT = b"source,target,sign\n1,2,1\n2,3,-1\n"
EDGES = [(1, 2, 1), (2, 3, -1)]


@pytest.mark.parametrize("compression", PACKERS)
def test_compression_is_recognised_and_checked(read_text, compression):
    packed = PACKERS[compression](TEXT)
    graph = read_text(packed)
    assert (edges_of(graph), graph.origin.detected["compression"]) == (EDGES, compression)
    with pytest.raises(InputError, match="damaged"):
        read_text(packed[:-12])


def test_a_glob_and_a_folder_are_one_graph_in_natural_order(read, tmp_path):
    (tmp_path / "part-10.csv").write_text("x,1,1\n2,1,-1\n")
    (tmp_path / "part-2.csv.gz").write_bytes(gzip.compress(TEXT))
    (tmp_path / "part-3.csv").write_text("")
    (tmp_path / "_SUCCESS").write_text("done")
    for source in (tmp_path, tmp_path / "part-*"):
        graph = read(source, duplicates="first")
        assert edges_of(graph) == [("1", "2", 1), ("2", "3", -1), ("x", "1", 1)]
        digests = [
            hashlib.sha256((tmp_path / f"part-{n}").read_bytes()) for n in ("2.csv.gz", "3.csv", "10.csv")
        ]
        whole = hashlib.sha256(b"".join(each.digest() for each in digests))
        assert graph.origin.checksum == f"sha256:{whole.hexdigest()}"
    with pytest.raises(InputError, match=r"part-10.csv, line 2: repeats the pair of .*part-2.csv.gz, line 2"):
        read(tmp_path, duplicates="error")


def test_files_of_different_kinds_are_not_joined(read_text):
    with pytest.raises(InputError, match=r"people.csv: differs from .*edges.csv"):
        read_text(zipped({"edges.csv": TEXT, "people.csv": b"id,label\n1,a\n2,b\n"}))


def test_parts_without_a_header_follow_no_other_order(read_text):
    parts = {"xaa": b"sign,from,to\n1,1,2\n", "xab": b"-1,2,3\n"}
    with pytest.raises(InputError, match="positions"):
        read_text(zipped(parts))


def test_looking_without_reading(tmp_path):
    path = tmp_path / "edges [1].csv"
    path.write_bytes(TEXT + b"1000,2000,1\n" * 50_000 + b"broken\n")
    with Source(path) as source:
        assert source.estimate_rows() == pytest.approx(50_000, rel=0.05) and not source.is_on_gpu
        assert source.check(ReadOptions()).items() >= {("format", "edges"), ("header_line", 1)}
        assert source.checksum() == "sha256:" + hashlib.sha256(path.read_bytes()).hexdigest()


def test_what_is_no_file(read, tmp_path):
    for source, words in [("gone", "no such file"), ("*.csv", "no file matches"), ("", "holds no files")]:
        with pytest.raises(InputError, match=words):
            read(tmp_path / source)
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="pipe"):
        read(tmp_path / "pipe")


def test_limits(read_text, monkeypatch):
    monkeypatch.setattr("harary.io.limits.RATIO_APPLIES_FROM_BYTES", 1 << 20)
    monkeypatch.setattr("harary.io.table.collecting.MAX_BAD_ROWS", 2)
    for content, words in [
        (b"1,2,1\n" + b"x" * (40 << 20), "line 2: the line is longer"),
        (b"1,2,1\n" + b"x" * 70_000 + b",2,1\n" + b"y\n" * 3, "limit of 2 skipped rows"),
        (b"1," * 100_001, "more fields than the limit"),
        (b"a," * 10_001, "more columns than"),
        (bz2.compress(b"1,2,1\n" * 200_000), "expands more"),
        (zipped({"a": b"\n" * (4 << 20)}), "expands more"),
        (gzip.compress(gzip.compress(gzip.compress(gzip.compress(TEXT)))), "packed more"),
        (zipped({"[Content_Types].xml": b""}), "save the sheet as CSV"),
    ]:
        with pytest.raises(InputError, match=words):
            read_text(content, bad_rows="skip")


def test_quotes_that_never_close_cost_a_pass_and_no_more(read_text):
    graph = read_text("a,b,1\n" * 300 + 'x","y\n' * 5000, bad_rows="skip")
    assert graph.origin.counts["bad_rows"] == 5000


def test_cudf_is_never_replaced_silently(tmp_path):
    (tmp_path / "edges").write_bytes(TEXT)
    with pytest.raises(UsageError, match="needs a GPU"):
        read_input(tmp_path / "edges", ReadOptions(reader="cudf"), CPU)


def test_a_plain_file_imports_no_slow_library(tmp_path):
    (tmp_path / "edges").write_bytes(TEXT + b"# note\na,b,0.5\n")
    program = (
        "import sys; from harary.graphs.reading import CPU, ReadOptions, read;"
        "read(sys.argv[1], ReadOptions(), CPU);"
        "print({'pandas', 'scipy.sparse', 'cudf', 'chardet'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", program, tmp_path / "edges"], capture_output=True, text=True)
    assert done.stdout.strip() == "set()", done.stderr


@pytest.mark.gpu("cudf")
@pytest.mark.filterwarnings("ignore:No value is negative")
@pytest.mark.parametrize(
    ("content", "edges"),
    [
        ("1,2,1\n2,3,-1\n", EDGES),
        ("1\t 2 1 77\n2 3 -1 78\n", EDGES),
        ('"a b",NA,-0.5\n007,null,+\n', [("a b", "NA", -0.5), ("007", "null", 1)]),
        (f"{2**64 - 1}, 2, 1e3\n", [(2**64 - 1, 2, 1000)]),
        (pa.table({"u": [1, 2], "v": [2, 3], "sign": [1, -1]}), EDGES),
    ],
)
def test_cudf_itself_reads_regular_files(tmp_path, monkeypatch, content, edges):
    for name in (
        "formats.text.reader.parse_with_arrow",
        "gpu.text.parse_with_arrow",
        "formats.parquet.read_columns",
    ):
        monkeypatch.setattr(f"harary.io.{name}", None)
    path = tmp_path / "edges"
    path.write_text(content) if isinstance(content, str) else parquet.write_table(content, path)
    graph = read_input(path, ReadOptions(reader="cudf"), GPU)
    assert edges_of(graph) == edges
    assert graph.origin.detected["reader"] == "cudf"


@pytest.mark.gpu("cudf")
@pytest.mark.parametrize("span", [700, 1 << 20])
@pytest.mark.parametrize("end", ["", "\n"])
def test_a_plain_file_goes_to_the_gpu_unseen(tmp_path, monkeypatch, small_blocks, span, end):
    monkeypatch.setattr("harary.io.gpu.plain_file.SPAN_BYTES", span)
    monkeypatch.setattr("harary.io.gpu.copying.COPIED_AT_ONCE", 350)
    monkeypatch.setattr(
        "harary.io.formats.text.reader.CUDF_BLOCK", "no size"
    )  # reading a second block would fail
    edges = [(index, 7 * index + 1, (-1) ** index) for index in range(300)]
    path = tmp_path / "edges"
    path.write_text("# note\nfrom,to,sign\n" + "\n".join(",".join(map(str, edge)) for edge in edges) + end)
    assert edges_of(read_input(path, ReadOptions(reader="cudf"), GPU)) == edges
