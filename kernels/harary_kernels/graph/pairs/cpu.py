"""Groups rows by their lower end with a counting sort, and marks the higher ends that each group has met."""

import numpy as np

from ...runtime.jit import prefetch, serial

AHEAD = 16  # rows between asking for memory and using it


def first_rows(vertices: int, source: np.ndarray, target: np.ndarray) -> np.ndarray:
    group_end = np.zeros(vertices + 1, np.int32)
    grouped = np.empty((len(source), 2), np.int32)
    _group_by_lower_end(source, target, group_end, grouped)
    first = np.arange(len(source), dtype=np.int32)
    _point_repeats_at_first(group_end, grouped, np.full(vertices, -1, np.int32), first)
    return first


@serial
def _group_by_lower_end(
    source: np.ndarray, target: np.ndarray, group_end: np.ndarray, grouped: np.ndarray
) -> None:
    """Fill `grouped` with (higher end, row), keeping the order of the rows within each group."""
    for row in range(len(source)):
        group_end[min(source[row], target[row]) + 1] += 1
    for vertex in range(1, len(group_end)):
        group_end[vertex] += group_end[vertex - 1]
    for row in range(len(source)):
        near, far = min(row + AHEAD, len(source) - 1), min(row + 2 * AHEAD, len(source) - 1)
        prefetch(group_end, min(source[far], target[far]))
        prefetch(grouped, 2 * np.int64(group_end[min(source[near], target[near])]))
        lower = min(source[row], target[row])
        grouped[group_end[lower], 0] = max(source[row], target[row])
        grouped[group_end[lower], 1] = row
        group_end[lower] += 1


@serial
def _point_repeats_at_first(
    group_end: np.ndarray, grouped: np.ndarray, met_at: np.ndarray, first: np.ndarray
) -> None:
    """A mark in `met_at` from before the group's start belongs to an earlier group, so none is cleared."""
    start = 0
    for lower in range(len(met_at)):
        for slot in range(start, group_end[lower]):
            prefetch(met_at, grouped[min(slot + AHEAD, len(grouped) - 1), 0])
            higher = grouped[slot, 0]
            if met_at[higher] < start:
                met_at[higher] = slot
            else:
                first[grouped[slot, 1]] = grouped[met_at[higher], 1]
        start = group_end[lower]
