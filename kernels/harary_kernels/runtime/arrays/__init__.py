"""Gathering, selecting and sorting, on either device.

Use these on the way from a file to its balanced states. CuPy's own forms each take a tenth of a second to
compile for every type, and several times the array's size in scratch memory. Indices are int32, and values
have one, two, four or eight bytes.
"""

from typing import Protocol

import numpy as np

from ..device import CPU, Array, Device, device_of

FEW_KEYS = 1000  # which a stable sort orders sooner than they are packed


class Selection(Protocol):
    """The set flags among some Boolean flags."""

    length: int  # of the flags
    count: int  # of those that are set

    def indices(self) -> Array:
        """Where they are."""

    def take(self, values: Array) -> Array:
        """`values[flags]`, which is `values` itself if all are set."""

    def spread(self, values: Array) -> Array:
        """The reverse of `take`, with zeros elsewhere."""

    def ranks(self, indices: Array) -> Array:
        """For each of `indices`, as int32, the set flags before it."""


def select(flags: Array) -> Selection:
    selection: Selection = device_of(flags).twin(__name__).Selected(flags)
    return selection


def gather(values: Array, indices: Array) -> Array:
    """`values[indices]`."""
    return device_of(values).twin(__name__).gather(values, indices)


def scatter(values: Array, indices: Array, length: int) -> Array:
    """An array of `length` with `values` at the distinct `indices`, and zeros elsewhere."""
    return device_of(values).twin(__name__).scatter(values, indices, int(length))


def mask_of(indices: Array, length: int) -> Array:
    """`length` flags, of which those at `indices` are set. Indices may repeat."""
    mask = device_of(indices).xp.zeros(length, bool)
    mask[indices] = True
    return mask


def sequence(device: Device, length: int, start: int = 0, step: int = 1) -> Array:
    """`start`, `start + step` and so on, as int32."""
    return device.twin(__name__).sequence(int(length), int(start), int(step))


def within(values: Array, lowest: int, highest: int) -> Array:
    """Whether each of the int32 `values` is in this closed range."""
    return device_of(values).twin(__name__).within(values, lowest, highest)


def extremes(values: Array) -> tuple[int, int]:
    """The least and the greatest of some int32, int64 or uint64 values."""
    least, greatest = device_of(values).twin(__name__).extremes(values)
    return int(least), int(greatest)


def sorted_order(keys: Array) -> Array:
    """The stable order of signed integer `keys`, as int32.

    NumPy's plain sort is ten times as fast as its stable one, so the host sorts a key and its index as one
    word, if they fit.
    """
    if device_of(keys) == CPU and len(keys) > FEW_KEYS:
        least, bits = int(keys.min()), len(keys).bit_length()
        if (int(keys.max()) - least) << bits < 2**63:
            words = np.subtract(keys, least, dtype=np.int64)
            words <<= bits
            words |= np.arange(len(keys), dtype=np.int32)
            words.sort()
            words &= (1 << bits) - 1
            return words.astype(np.int32)
    return device_of(keys).xp.argsort(keys, kind="stable").astype(np.int32)


def positions_in(order: Array, length: int) -> Array:
    """For each of 0 to `length - 1`, its position in `order`, or zero if it is not there."""
    return scatter(sequence(device_of(order), len(order)), order, length)
