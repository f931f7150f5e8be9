"""A graph as plain Python values."""

from harary_kernels.runtime.device import to_host


def triples(graph, columns):
    ids = graph.ids.to_pylist()
    source, target, weight = (to_host(column).tolist() for column in columns[:3])
    return [(ids[u], ids[v], value) for u, v, value in zip(source, target, weight, strict=True)]


def rows_of(graph):
    return triples(graph, graph.rows)


def edges_of(graph):
    return triples(graph, graph.edges)


def undirected(graph):
    return {(frozenset((u, v)), weight) for u, v, weight in edges_of(graph)}


def sizes_of(graph):
    return graph.node_count, graph.edge_count, graph.negative_edge_count


def warned(graph, words):
    return any(words in warning for warning in graph.origin.warnings)
