"""Checksums of what Harary stores, so that a damaged result is never taken as whole."""

import hashlib
import json
import os
from collections.abc import Mapping
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import Any

from ..core.paths import Location
from .files import local_copy

BLOCK_BYTES = 16 << 20
READ_BYTES = 1 << 20  # few enough to be hashed from the cache
MAX_THREADS = 16
MOVING = "moving"  # in a summary on a store, until its tables have their own names
UNSEALED = ("checksum", "extras", "extra_checksums", MOVING)  # release 0.1 adds extras, and nothing else


class GrowingChecksum:
    """The SHA-256 of the SHA-256s of a file's blocks. Threads take each block once the file holds it."""

    def __init__(self, pool: Executor, descriptor: int) -> None:
        self._pool, self._descriptor, self._digests = pool, descriptor, list[Future[bytes]]()

    def update(self, partial_block: bool = False) -> None:
        end = os.fstat(self._descriptor).st_size - (0 if partial_block else BLOCK_BYTES - 1)
        for start in range(len(self._digests) * BLOCK_BYTES, end, BLOCK_BYTES):
            self._digests.append(self._pool.submit(self._digest, start))

    def finish(self) -> str:
        self.update(partial_block=True)
        return "sha256-16MiB:" + hashlib.sha256(b"".join(each.result() for each in self._digests)).hexdigest()

    def _digest(self, start: int) -> bytes:
        block = hashlib.sha256()
        for offset in range(start, start + BLOCK_BYTES, READ_BYTES):
            block.update(os.pread(self._descriptor, READ_BYTES, offset))
        return block.digest()


def checksum_of_open(descriptor: int) -> str:
    with ThreadPoolExecutor(MAX_THREADS) as pool:
        return GrowingChecksum(pool, descriptor).finish()


def checksum_of_file(path: Location) -> str:
    with local_copy(path) as copy, copy.open("rb") as file:
        return checksum_of_open(file.fileno())


def seal_of(summary: Mapping[str, Any]) -> str:
    """The checksum of a summary's values, however its JSON is laid out."""
    sealed = json.loads(json.dumps({key: value for key, value in summary.items() if key not in UNSEALED}))
    return "sha256:" + hashlib.sha256(json.dumps(sealed, sort_keys=True).encode()).hexdigest()
