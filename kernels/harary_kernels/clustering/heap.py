"""A binary max-heap in the first `size` rows of an int64 array. A row holds a key and an item."""

from typing import Any

import numpy as np

from ..runtime.jit import in_place

KEY, ITEM = range(2)


@in_place
def push(heap: np.ndarray, size: Any, key: Any, item: Any) -> Any:
    """Add a row, and return the new size."""
    at = size
    while at > 0 and heap[(at - 1) >> 1, KEY] < key:
        parent = (at - 1) >> 1
        heap[at, KEY], heap[at, ITEM] = heap[parent, KEY], heap[parent, ITEM]
        at = parent
    heap[at, KEY], heap[at, ITEM] = key, item
    return size + 1


@in_place
def pop(heap: np.ndarray, size: Any) -> Any:
    """Remove the first row, which has the largest key, and return the new size."""
    size -= 1
    key, item, at = heap[size, KEY], heap[size, ITEM], 0
    while 2 * at + 1 < size:
        child = 2 * at + 1
        child += heap[child + 1, KEY] > heap[child, KEY]
        if heap[child, KEY] <= key:
            break
        heap[at, KEY], heap[at, ITEM] = heap[child, KEY], heap[child, ITEM]
        at = child
    heap[at, KEY], heap[at, ITEM] = key, item
    return size
