"""How many trees to take in one pass."""

from .bitsets import MAX_BATCH
from .device import CPU, Device
from .threads import thread_count

# The share of free memory that a batch may plan to take.
MEMORY_SHARE = {"cpu": 0.6, "gpu": 0.9}
_ALWAYS_FITS = 2**22  # bytes. Asking the host how many are free would take longer than such a batch

# A CPU thread gets through a word of 64 trees on this many edges in about two seconds.
_EDGES_PER_THREAD = 16_000_000

# How many times longer it takes over a tree that it grows by itself.
SLOWDOWN_ONE_BY_ONE = 16


def batch_size(
    device: Device, edges: int, bytes_per_tree: int, slowdown: float = 1, reserved: int = 0
) -> int:
    """As many trees as fit in free memory, in whole words if possible, and at least one.

    Wider batches gain nothing on the CPU, so there they are cut to keep progress and interrupts prompt.
    `slowdown` is the sampler's, and `reserved` bytes are needed whatever the batch.
    """
    trees = MAX_BATCH
    if device != CPU or trees * bytes_per_tree + reserved > _ALWAYS_FITS:
        room = max(int(MEMORY_SHARE[device.name] * (device.free_bytes() - reserved)), 0)
        trees = min(room // max(bytes_per_tree, 1), trees)
    if device == CPU:
        words = max(_EDGES_PER_THREAD // max(edges, 1), 1)
        trees = min(trees, thread_count() * max(int(64 * words / slowdown), 1))
    return trees // 64 * 64 or max(trees, 1)
