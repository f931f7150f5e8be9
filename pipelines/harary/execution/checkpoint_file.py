"""The checkpoint's format on disk. Every later release must still read what this one writes.

Format 1 is an uncompressed ZIP archive, whose CRC-32 of each member reveals damage. `header.json` holds

    format_version   1
    identity         the input's checksum and the settings that affect the result
    fingerprint      the SHA-256 of `identity`
    goal             the number of samples that the run was working toward
    counts           {name: array}
    rows             [{start, stop, columns: {name: array}}], for each range of samples that is counted

where an array is {member, shape, stored, type}: that member holds its values in C order as the NumPy type
`stored`, and they are read as `type`.
"""

import errno
import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np

from ..core.paths import Location
from ..storage.fingerprint import Identity, fingerprint
from .tally import Columns, Tally, narrowed

FORMAT_VERSION = 1
HEADER = "header.json"


class DamagedError(Exception):
    """The file is not what `write` wrote."""


def write(file: IO[bytes], identity: Identity, goal: int, tally: Tally) -> None:
    packed = tally.packed()
    with zipfile.ZipFile(file, "w") as archive:
        header = {
            "format_version": FORMAT_VERSION,
            "identity": dict(identity),
            "fingerprint": fingerprint(identity),
            "goal": goal,
            "counts": _write_arrays(archive, "counts", packed.counts),
            "rows": [
                {
                    "start": samples.start,
                    "stop": samples.stop,
                    "columns": _write_arrays(archive, f"rows/{samples.start}", columns),
                }
                for samples, columns in packed.rows.items()
            ],
        }
        archive.writestr(HEADER, json.dumps(header))


def read_header(path: Location) -> dict[str, Any]:
    """The header alone. Of a later format, only its `format_version` is known to be there."""
    with _open(path) as archive:
        header = json.loads(archive.read(HEADER))
        known = header["format_version"] == FORMAT_VERSION
        if known and header["fingerprint"] != fingerprint(header["identity"]):
            raise ValueError("its fingerprint is wrong")
        return dict(header)


def read_tally(path: Path, header: dict[str, Any]) -> Tally:
    """The tally, still packed."""
    with _open(path) as archive:
        rows = {
            range(part["start"], part["stop"]): _read_arrays(archive, part["columns"])
            for part in header["rows"]
        }
        return Tally(_read_arrays(archive, header["counts"]), rows)


@contextmanager
def _open(path: Location) -> Iterator[zipfile.ZipFile]:
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                yield archive
        except MemoryError:
            raise
        except Exception as error:  # a changed byte can make zipfile raise nearly any type
            if getattr(error, "errno", None) == errno.EIO:
                raise
            raise DamagedError from error


def _write_arrays(archive: zipfile.ZipFile, folder: str, arrays: Columns) -> dict[str, Any]:
    described = {}
    for name, values in arrays.items():
        stored, member = np.ascontiguousarray(narrowed(values)), f"{folder}/{name}"
        with archive.open(member, "w", force_zip64=True) as stream:
            stream.write(stored.reshape(-1).view(np.uint8).data)
        described[name] = {
            "member": member,
            "shape": values.shape,
            "stored": stored.dtype.str,
            "type": values.dtype.name,
        }
    return described


def _read_arrays(archive: zipfile.ZipFile, described: dict[str, Any]) -> Columns:
    return {
        name: np.frombuffer(archive.read(array["member"]), array["stored"])
        .astype(array["type"])
        .reshape(array["shape"])
        for name, array in described.items()
    }
