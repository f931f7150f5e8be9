"""Kernels that shrink a frustration problem and piece its states together. They run on the host."""

from .blocks import Forest, label_blocks, state_along
from .merging import dominant_edges, merge_parallel
from .states import adopt_better_parts, best_by_enumeration, state_by_priority

__all__ = [
    "Forest",
    "adopt_better_parts",
    "best_by_enumeration",
    "dominant_edges",
    "label_blocks",
    "merge_parallel",
    "state_along",
    "state_by_priority",
]
