"""NumPy's own forms."""

import numpy as np


class Selected:
    def __init__(self, flags: np.ndarray) -> None:
        self.length, self.count, self._flags = len(flags), int(np.count_nonzero(flags)), flags

    def indices(self) -> np.ndarray:
        return self._flags.nonzero()[0].astype(np.int32)

    def take(self, values: np.ndarray) -> np.ndarray:
        return values if self.count == self.length else values[self._flags]

    def spread(self, values: np.ndarray) -> np.ndarray:
        if self.count == self.length:
            return values
        result = np.zeros(self.length, values.dtype)
        result[self._flags] = values
        return result

    def ranks(self, indices: np.ndarray) -> np.ndarray:
        return (self._flags.cumsum(dtype=np.int32) - self._flags)[indices]


def gather(values: np.ndarray, indices: np.ndarray) -> np.ndarray:
    return values[indices]


def scatter(values: np.ndarray, indices: np.ndarray, length: int) -> np.ndarray:
    result = np.zeros(length, values.dtype)
    result[indices] = values
    return result


def sequence(length: int, start: int, step: int) -> np.ndarray:
    if not step:
        return np.full(length, start, np.int32)
    return np.arange(start, start + step * length, step, dtype=np.int32)


def within(values: np.ndarray, lowest: int, highest: int) -> np.ndarray:
    return (lowest <= values) & (values <= highest)


def extremes(values: np.ndarray) -> tuple[int, int]:
    return values.min(), values.max()
