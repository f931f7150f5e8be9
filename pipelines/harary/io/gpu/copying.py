"""Passes a file's bytes on to the GPU, with only a few of them on the host at a time."""

from dataclasses import dataclass

import numpy as np

from harary_kernels.runtime.device import GPU, Array

from ...core.messages import Advance
from ..open import InputFile

COPIED_AT_ONCE = 8 << 20


@dataclass(frozen=True)
class DeviceBytes:
    """With `ptr` and `size`, libcudf reads them where they are."""

    codes: Array  # uint8

    @property
    def ptr(self) -> int:
        return int(self.codes.data.ptr)

    @property
    def size(self) -> int:
        return len(self.codes)


def copy_to_gpu(file: InputFile, start: int, codes: Array, advance: Advance) -> tuple[int, bytes]:
    """Fill the uint8 `codes` from `start` on. Returns how many bytes there were, and the last segment."""
    filled, segment = 0, b""
    while filled < len(codes) and (
        segment := file.read_at(start + filled, min(COPIED_AT_ONCE, len(codes) - filled))
    ):
        codes[filled : filled + len(segment)].set(np.frombuffer(segment, np.uint8))
        filled += len(segment)
        advance(start + filled)
    GPU.synchronize()  # a copy may still be under way, and libcudf reads on streams that do not wait for it
    return filled, segment
