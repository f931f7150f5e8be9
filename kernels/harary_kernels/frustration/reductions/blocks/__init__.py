"""Blocks (biconnected components). Every cycle lies within one, so each can be balanced by itself."""

from typing import NamedTuple

from ....runtime.device import Array, device_of


class BlockLabels(NamedTuple):
    """A vertex is at home in the block by which it reaches the first vertex of its component.

    A block is named by the first vertex that is at home in it. Just one of its vertices is not.
    """

    of_edge: Array  # int32
    home: Array  # int32 per vertex; the first of a component has a name of its own
    forest: Array  # int32: the edges of some spanning forest, which differs between the devices


def label_blocks(vertices: int, source: Array, target: Array) -> BlockLabels:
    labels: BlockLabels = device_of(source).twin(__name__).label_blocks(int(vertices), source, target)
    return labels
