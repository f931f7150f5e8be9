"""Places the vertices of a small signed graph, friends close and foes apart, and then their labels.

The method is stress majorisation (Gansner, Koren and North, Graph Drawing 2004) on shortest paths in which a
negative edge is longer than a positive one.
"""

from collections.abc import Iterator

import numpy as np

NEGATIVE_LENGTH = 2.2
GAP_BETWEEN_GROUPS = 0.8
STEPS = 200
DIRECTIONS = np.array([(0, 1), (0, -1), (1, 0), (-1, 0), (0.8, 0.8), (-0.8, 0.8), (0.8, -0.8), (-0.8, -0.8)])


def place_vertices(source: np.ndarray, target: np.ndarray, sign: np.ndarray, group: np.ndarray) -> np.ndarray:
    """A point in the unit square for each vertex. Those of different `group` keep further apart."""
    from scipy.sparse.csgraph import shortest_path  # which only the page of a small graph waits for

    length = np.zeros((len(group), len(group)))
    length[source, target] = np.where(sign < 0, NEGATIVE_LENGTH, 1)
    distance = shortest_path(length, directed=False)
    distance[np.isinf(distance)] = distance[np.isfinite(distance)].max() / 2 + NEGATIVE_LENGTH
    distance += GAP_BETWEEN_GROUPS * (group[:, None] != group)
    weight = np.divide(1, distance**2, out=np.zeros_like(distance), where=distance > 0)
    solve = np.linalg.pinv(np.diag(weight.sum(1)) - weight, hermitian=True)
    points = _classical_scaling(distance)
    for _ in range(STEPS):
        pull = weight * distance / np.maximum(np.abs(points[:, None] - points), 1e-9)
        points = solve @ (pull.sum(1) * points - pull @ points)
    plane = np.c_[points.real, points.imag]
    plane -= (plane.max(0) + plane.min(0)) / 2
    return plane / np.maximum(np.ptp(plane, axis=0), np.ptp(plane) / 2) + 0.5


def _classical_scaling(distance: np.ndarray) -> np.ndarray:
    """A start, as complex numbers. It is shaken, because vertices with equal neighbours would coincide."""
    squares = distance**2
    values, vectors = np.linalg.eigh(
        (squares.mean(0) + squares.mean(1)[:, None] - squares - squares.mean()) / 2
    )
    plane = vectors[:, -2:] * np.sqrt(np.abs(values[-2:]))
    return (plane + np.random.default_rng(0).normal(0, 0.1, plane.shape)) @ np.array([1j, 1])


def place_labels(
    points: np.ndarray, radius: float, sizes: dict[int, tuple[float, float]], frame: tuple[float, float]
) -> Iterator[tuple[int, np.ndarray]]:
    """The centre of each vertex's label: beside the vertex, where it covers least of the others."""
    centres, halves = points, np.full(points.shape, radius)
    for vertex, size in sizes.items():
        half = np.array(size) / 2
        choices = np.clip(points[vertex] + DIRECTIONS * (half + radius + 1), half, frame - half)
        overlap = np.maximum(half + halves - np.abs(choices[:, None] - centres), 0).prod(2).sum(1)
        centre = choices[overlap.argmin()]
        centres, halves = np.vstack([centres, centre]), np.vstack([halves, half])
        yield vertex, centre
