"""Graphs whose groups are known."""

import itertools

import networkx as nx


def hadamard(prime: int) -> nx.Graph:
    """The graph of the Paley-Hadamard matrix of order `prime` + 1: each row and column with either sign."""
    squares = {number * number % prime for number in range(prime)}

    def entry(row: int, column: int) -> bool:
        return prime in (row, column) or ((column - row) % prime in squares and row != column)

    cells = itertools.product(range(prime + 1), range(prime + 1), (0, 1))
    return nx.Graph((("row", a, side), ("column", b, side ^ entry(a, b))) for a, b, side in cells)


def plane(prime: int) -> nx.Graph:
    """The points and lines of the projective plane over the integers modulo `prime`."""
    field = range(prime)
    points = [(1, a, b) for a in field for b in field] + [(0, 1, a) for a in field] + [(0, 0, 1)]
    pairs = itertools.product(points, points)
    return nx.Graph(
        ((0, p), (1, q)) for p, q in pairs if sum(a * b for a, b in zip(p, q, strict=True)) % prime == 0
    )


def cfi(base: nx.Graph, twisted: bool = False) -> nx.Graph:
    """The graph of Cai, Fürer and Immerman over the cubic graph `base`."""
    graph = nx.Graph()
    for vertex in base:
        for bits in [(0, 0, 0), (0, 1, 1), (1, 0, 1), (1, 1, 0)]:
            graph.add_edges_from(
                ((vertex, bits), (vertex, *end)) for end in zip(base[vertex], bits, strict=True)
            )
    for index, (a, b) in enumerate(base.edges):
        graph.add_edges_from(((a, b, bit), (b, a, bit ^ (twisted and not index))) for bit in (0, 1))
    return graph
