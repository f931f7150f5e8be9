"""How many spanning trees a connected graph has, in words, as exactly as a fraction of a second allows."""

import math

import numpy as np

from ...graph.csr import Csr
from .limits import MAX_EXHAUSTIVE_TREES
from .searches import survey

_VERTICES_FOR_INTEGERS = 64
_VERTICES_FOR_FLOATS = 2_000


def describe_count(csr: Csr) -> str:
    """The number of spanning trees of a graph on the host that has more than `MAX_EXHAUSTIVE_TREES`."""
    tails = np.repeat(np.arange(csr.vertices), csr.degrees)
    if csr.vertices > _VERTICES_FOR_FLOATS:
        return f"at least {_scientific(max(_least_digits(csr, tails), math.log10(MAX_EXHAUSTIVE_TREES)))}"
    # Kirchhoff's theorem: the count is the determinant of the Laplacian less one row and column.
    laplacian = np.diag(csr.degrees)
    laplacian[tails, csr.heads] = -1
    digits = np.linalg.slogdet(laplacian[1:, 1:]).logabsdet / math.log(10)
    if csr.vertices <= _VERTICES_FOR_INTEGERS and digits < 24:
        return f"{_determinant(laplacian[1:, 1:].astype(object)):,}"
    return f"about {_scientific(digits)}"


def _least_digits(csr: Csr, tails: np.ndarray) -> float:
    """Count the trees in which each vertex's parent is a neighbour that one search reaches before it."""
    place = np.argsort(survey(csr, np.zeros(1, np.int32)).order)
    earlier = np.bincount(tails[place[csr.heads] < place[tails]])
    return float(np.log10(earlier[earlier > 0]).sum())


def _determinant(matrix: np.ndarray) -> int:
    """Of a positive definite matrix of Python integers, by Bareiss's elimination, which never rounds."""
    divisor = 1
    while len(matrix) > 1:
        pivot = matrix[0, 0]
        matrix, divisor = (pivot * matrix[1:, 1:] - np.outer(matrix[1:, 0], matrix[0, 1:])) // divisor, pivot
    return int(matrix[0, 0])


def _scientific(digits: float) -> str:
    """10 ** digits, rounded down to two figures."""
    return f"{math.floor(10 ** (digits % 1 + 1)) / 10}e+{math.floor(digits)}"
