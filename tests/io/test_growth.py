"""Small files that ask for much memory or time. Each is refused by a process that has little memory."""

import gzip
import io
import subprocess
import sys
import tarfile

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from harary.io.open import unpacking
from packers import zipped

CAPPED = """
import resource, sys, psutil, pyarrow, harary
pyarrow.set_memory_pool(pyarrow.system_memory_pool())
harary.read([(1, 2, -1)])
cap = psutil.Process().memory_info().data + 800 * 2**20
resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
file = sys.argv[1]
try:
    harary.run(file) if file.endswith("yaml") else harary.read(file)
except harary.UsageError as error:
    print(error)
"""


def parquet_of_one_long_id(length, rows, **how):
    ids = pa.DictionaryArray.from_arrays(np.zeros(rows, np.int8), pa.array(["x" * length]))
    sink = io.BytesIO()
    pq.write_table(
        pa.table({"source": ids, "target": ids}), sink, compression="zstd", write_statistics=False, **how
    )
    return sink.getvalue()


def tar_with_a_huge_name(kind):
    header = tarfile.TarInfo("././@LongLink")
    header.type, header.size = kind, 2**31
    return gzip.compress(header.tobuf(tarfile.GNU_FORMAT)) + gzip.compress(b"a" * 2**24) * 128


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limit on a process's data")
def test_each_is_refused_under_a_memory_cap(tmp_path):
    matrix = b"%%MatrixMarket matrix coordinate real general\n9999999 9999999 1\n1 2 -1\n"
    job = "input: in.csv\noutput: out\n"
    cases = {
        "dictionary": (parquet_of_one_long_id(60_000, 100_000), "expands more than the limit"),
        "text": (parquet_of_one_long_id(60_000, 100_000, store_schema=False), "expands more than the limit"),
        "longer": (parquet_of_one_long_id(8 << 20, 200, store_schema=False), "expands more than the limit"),
        "gnu": (tar_with_a_huge_name(tarfile.GNUTYPE_LONGNAME), "header that is longer than the limit"),
        "pax": (tar_with_a_huge_name(tarfile.XHDTYPE), "header that is longer than the limit"),
        "zip": (zipped({f"{n}.mtx": matrix for n in range(90)}), "more isolated vertices than the limit"),
        "list.yaml": (
            f"{job}<<: [{', '.join(f'{{k{n}: 1}}' for n in range(40_000))}]".encode(),
            "over 20,000 merges",
        ),
        "alias.yaml": (f"{job}a: &a {{b: 1}}\n<<: [{'*a, ' * 40_000}]".encode(), "over 20,000 merges"),
    }
    for name, (data, words) in cases.items():  # apart, or one case's leftovers count against the next
        (tmp_path / name).write_bytes(data)
        done = subprocess.run(
            [sys.executable, "-c", CAPPED, name], cwd=tmp_path, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        assert done.stdout.startswith(name) and words in done.stdout


def test_an_archive_is_unpacked_once_however_many_members_it_has(read, tmp_path, monkeypatch):
    with tarfile.open(tmp_path / "parts", "w:gz") as archive:
        for part in reversed(range(60)):
            data = "".join(f"{part},{100 + row},-1\n" for row in range(9000)).encode()
            member = tarfile.TarInfo(f"part-{part}.csv")
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    passes = []
    start, decompress = unpacking.COMPRESSIONS["gzip"]
    monkeypatch.setitem(
        unpacking.COMPRESSIONS, "gzip", (start, lambda stream: passes.append(1) or decompress(stream))
    )
    graph = read(tmp_path / "parts", reader="arrow")
    assert (graph.edge_count, int(graph.edges.source[0]), len(passes)) == (60 * 9000, 0, 1)
