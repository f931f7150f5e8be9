"""Canonical forms and groups by trying every permutation and switching. None of it is the product's code."""

import itertools
import math


def links_of(rows, options):
    """The set of source, target, absolute weight and sign that the options preserve."""
    weight, signs = options.get("weights", False), options.get("signs", True)
    return mapped(
        {(a, b, abs(value) * weight, value < 0 and signs) for a, b, value in rows}, None, (), options
    )


def mapped(links, image, flipped, options):
    def ends(a, b):
        pair = (a, b) if image is None else (image[a], image[b])
        return pair if options.get("directed") else sorted(pair)

    return frozenset(
        (*ends(a, b), size, sign ^ (a in flipped) ^ (b in flipped)) for a, b, size, sign in links
    )


def brute_force(vertices, links, options):
    """The least relabelled graph, and the permutations that some switching makes symmetries."""
    counts = range(vertices + 1) if options.get("switching") else [0]
    flips = [each for count in counts for each in itertools.combinations(range(vertices), count)]
    least, group = None, set()
    for image, flipped in itertools.product(itertools.permutations(range(vertices)), flips):
        other = mapped(links, image, flipped, options)
        least = min(least or sorted(other), sorted(other))
        group |= {image} if other == links else set()
    return tuple(least), group


def generators_of(result):
    """Each generator as its list of images, and the vertices that it flips."""
    found = [(list(range(len(result.nodes))), set()) for _ in range(result.summary["generators"])]
    for row in result.generators.to_pylist():
        image, flipped = found[row["generator"]]
        image[row["node"]] = row["image"]
        flipped |= {row["node"]} if row.get("flipped") else set()
    return found


def closure(vertices, generators):
    group = front = {tuple(range(vertices))}
    while front := {tuple(image[each] for each in known) for known in front for image in generators} - group:
        group = group | front
    return group


def canonical_graph(result, links, options):
    nodes = result.nodes.to_pylist()
    flipped = {node["node"] for node in nodes if node.get("canonical_flipped")}
    return mapped(links, [node["canonical"] for node in nodes], flipped, options)


def labelled_graphs(vertices, orders):
    return sum(math.factorial(vertices) // int(order) for order in orders)
