"""Every way in which an input may be compressed or archived."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile

import pyarrow as pa


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def tarred(members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:bz2") as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


PACKERS = {
    "gzip": lambda data: gzip.compress(data[:22]) + gzip.compress(data[22:]),
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zstd": lambda data: pa.compress(data, "zstd", asbytes=True),
    "zip": lambda data: zipped({"d/edges.csv": data, "__MACOSX/d/._edges.csv": b"\0\0", "README.txt": b"Hi"}),
    "bz2, tar": lambda data: tarred({"d/README.x": b"Hi", "d/meta.x": b"name: x", "d/out.x": data}),
}
