"""Checksums of what Harary stores, so that a damaged result is never taken as whole."""

import hashlib
import json
import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

BLOCK_BYTES = 16 << 20
READ_BYTES = 1 << 20  # few enough to be hashed from the cache
MAX_THREADS = 16
UNSEALED = ("checksum", "extras", "extra_checksums")  # release 0.1 adds extras, and leaves all else alone


def checksum_of_open(descriptor: int) -> str:
    """The SHA-256 of the SHA-256s of a file's blocks, which several threads can work out at once."""

    size = os.fstat(descriptor).st_size

    def digest(start: int) -> bytes:
        block = hashlib.sha256()
        for offset in range(start, min(start + BLOCK_BYTES, size), READ_BYTES):
            block.update(os.pread(descriptor, READ_BYTES, offset))
        return block.digest()

    with ThreadPoolExecutor(MAX_THREADS) as pool:
        digests = pool.map(digest, range(0, size, BLOCK_BYTES))
        return "sha256-16MiB:" + hashlib.sha256(b"".join(digests)).hexdigest()


def checksum_of_file(path: Path) -> str:
    with path.open("rb") as file:
        return checksum_of_open(file.fileno())


def seal_of(summary: Mapping[str, Any]) -> str:
    """The checksum of a summary's values, however its JSON is laid out."""
    sealed = json.loads(json.dumps({key: value for key, value in summary.items() if key not in UNSEALED}))
    return "sha256:" + hashlib.sha256(json.dumps(sealed, sort_keys=True).encode()).hexdigest()
