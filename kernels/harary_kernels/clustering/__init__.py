"""The steps of multilevel correlation clustering: grouping, contracting, moving vertices and fusing.

A clustering is an int32 label for each vertex of a `Level`, below twice the number of vertices. It is better
the more weight lies inside its clusters. All arithmetic is in integers, so both devices agree exactly.
`agglomeration.py` and `kernighan_lin.py` have the sequential steps, which run on the host alone.
"""

import numpy as np

from ..matching import FREE, greedy_matching
from ..runtime.device import Array, device_of
from .level import WEIGHT_BITS, Level

__all__ = [
    "WEIGHT_BITS",
    "Level",
    "connected_parts",
    "contract",
    "disagreement",
    "distort",
    "fuse",
    "group_vertices",
    "move_vertices",
]


def connected_parts(level: Level, labels: Array) -> Array:
    """`labels` with each cluster split where no positive edge holds it together, which never does harm.

    Each part is labelled by its smallest vertex.
    """
    return level.device.twin(__name__).connected_parts(level, labels)


def disagreement(level: Level, labels: Array) -> int:
    """The weight of the negative edges inside clusters and of the positive edges between them."""
    return level.device.twin(__name__).disagreement(level, labels)


def distort(level: Level, hostility: float, noise: float, seed: int) -> Level:
    """`level` with its negative weights times `hostility`, and all times random factors of 1 ± `noise`.

    `hostility` is at most 4 and counts in quarters, and `noise` is at most 1.
    """
    twin = level.device.twin(__name__)
    return level._replace(weights=twin.distort(level, round(4 * hostility), round(256 * noise), seed))


def group_vertices(level: Level, labels: Array, seed: int) -> Array:
    """Small groups inside the clusters: for each vertex, the vertex that leads its group.

    Groups are the pairs of a greedy matching, which takes no edge that is a last resort for both of its ends.
    That would shrink a star by one leaf, so a vertex left free joins the pair of its heaviest neighbour, and
    every level at least halves what can be contracted.
    """
    xp, twin = level.device.xp, level.device.twin(__name__)
    bonds = twin.bonds(level, labels)
    mate = greedy_matching(
        level.vertices, bonds.source, bonds.target, twin.strong_weights(level, bonds), seed
    )
    host = twin.choose_hosts(bonds, mate, seed)
    return xp.where(mate[host] == FREE, host, xp.minimum(host, mate[host]))


def contract(level: Level, group: Array, groups: int) -> Level:
    """The graph in which vertex `v` has become `group[v]`, with parallel edges summed and loops dropped."""
    offsets, tails, heads, weights = level.device.twin(__name__).contract(level, group, groups)
    return Level(groups, len(heads), offsets, tails, heads, weights)


def move_vertices(level: Level, labels: Array, temperatures: np.ndarray, seed: int, first_sweep: int) -> bool:
    """Change `labels` by one sweep of moves at each int64 temperature; `moves.cu` has the rule.

    It returns True, and at once, when a sweep at temperature 0 finds that no move of one vertex gains.
    Sweeps are numbered from `first_sweep`, so a run may be cut into several calls without changing it.
    """
    return level.device.twin(__name__).move_vertices(level, labels, temperatures, seed, first_sweep)


def fuse(level: Level, old: Array, new: Array) -> Array:
    """A clustering at least as good as both, made of the better one in each region where they differ.

    Both must be labelled as by `connected_parts`. `fusion.cu` has the method.
    """
    return level.device.twin(__name__).fuse(level, old, _renamed_after(old, new))


def _renamed_after(old: Array, new: Array) -> Array:
    """`new`, in which a cluster has the label of the old one that it most resembles, or an unused one."""
    xp, vertices = device_of(old).xp, len(old)
    unused = new + xp.int32(vertices)
    pairs, overlap = xp.unique(old.astype(xp.int64) << 32 | unused, return_counts=True)
    ends = (pairs >> 32).astype(xp.int32), pairs.astype(xp.int32)
    partner = greedy_matching(2 * vertices, *ends, overlap.astype(xp.float64), seed=0)[unused]
    return xp.where(partner == FREE, unused, partner)
