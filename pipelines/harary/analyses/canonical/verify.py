"""Applies every generator to the rows, makes the orbits and the hash again, and labels a shuffled copy."""

from typing import Any

import numpy as np

from harary_kernels.runtime.device import CPU

from ...algorithms.canonical.forms import find_forms, hashes_of, subject_of
from ...algorithms.canonical.order_of_group import EXACT
from ...algorithms.isomorphism.batch import gather
from ...algorithms.verification.checks import column, expect, smallest_member, vertices_of
from ...algorithms.verification.libraries import SciPy
from ...algorithms.verification.plain_search import Plain
from ...core.analysis import Findings
from ...core.arrays import whole
from ...core.deadline import Deadline
from ...core.graph import SignedGraph
from ...core.options.comparing import IsomorphicOptions


def verify(graph: SignedGraph, findings: Findings, options: IsomorphicOptions) -> dict[str, Any]:
    summary, graph = findings.summary, graph.to(CPU)
    if not summary["decided"]:
        return {"method": "none, as there is no answer to check"}
    rank, orbit = (column(findings, "nodes", name) for name in ("canonical", "orbit"))
    expect("the canonical order", np.sort(rank), np.arange(graph.node_count))
    number, vertex, image = _generators(graph, findings, options)
    expect("the number of generators", np.unique(number), np.arange(summary["generators"]))
    joined = SciPy().components(graph.node_count, vertex, image)
    expect("the orbits", smallest_member(orbit), smallest_member(joined))
    expect("their number", np.unique(orbit), np.arange(summary["orbits"]))
    order = EXACT.create_decimal(summary["group_order"])
    expect(
        "the order of the group",
        not any(EXACT.remainder(order, size) for size in np.unique(np.bincount(orbit)).tolist()),
    )

    member, legend = subject_of(graph, options)
    flipped = column(findings, "nodes", "canonical_flipped") != 0 if options.switching else None
    (reordered,) = hashes_of(gather([member], options, CPU), rank.astype(np.int32), flipped, legend)
    expect("the hash of the graph in that order", summary["hash"], reordered)
    random, rows = np.random.default_rng(0), member.rows
    new = random.permutation(graph.node_count).astype(np.int32)
    side = random.choice(np.array([1, -1 if options.switching else 1], np.int8), graph.node_count)
    rows = rows._replace(
        source=new[rows.source],
        target=new[rows.target],
        sign=rows.sign * side[rows.source] * side[rows.target],
    )
    copy = find_forms(
        member._replace(colour=member.colour[np.argsort(new)], rows=rows), legend, options, Deadline(None)
    )
    expect("the hash of a shuffled copy", summary["hash"], copy.hashes[0])
    expect("the order of its group", summary["group_order"], copy.orders[0])
    return {
        "method": "every generator applied to the rows, the orbits joined again, and a shuffled copy labelled"
    }


def _generators(graph: SignedGraph, findings: Findings, options: IsomorphicOptions) -> tuple[np.ndarray, ...]:
    """The table's rows, as vertices, if each generator is a symmetry."""
    table, plain = findings.tables["generators"], Plain.of([graph], options)
    part = column(findings, "generators", "part") if "part" in table else None
    number = column(findings, "generators", "generator").astype(np.int64)
    vertex, image = (vertices_of(graph, whole(table[name].to_arrow()), part) for name in ("node", "image"))
    expect("the vertices of the generators", np.r_[vertex, image] >= 0)
    if not options.switching:
        _check_symmetries(plain, number, vertex, image)
    else:
        copies = 2 * vertex, 2 * image + column(findings, "generators", "flipped")
        _check_symmetries(plain, np.tile(number, 2), *(np.r_[each, each ^ 1] for each in copies))
    return number, vertex, image


def _check_symmetries(plain: Plain, number: np.ndarray, vertex: np.ndarray, image: np.ndarray) -> None:
    """An arc between two vertices that stay needs no check."""
    size, (tail, head, kind) = len(plain.colour), plain.arcs.T.astype(np.int64)
    moved, order = np.unique(number * size + vertex, return_index=True)
    expect("the generators being permutations", np.sort(number * size + image), moved)
    expect("the colours under the generators", plain.colour[image], plain.colour[vertex])

    starts = np.searchsorted(tail, np.arange(size + 1))
    degree = np.diff(starts)[vertex]
    entry = np.repeat(np.arange(len(vertex)), degree)
    arc = np.arange(len(entry)) + (starts[vertex] - np.cumsum(degree) + degree)[entry]
    at, is_moved = _find(moved, number[entry] * size + head[arc])
    mapped = image[entry] * size + np.where(is_moved, image[order[at]], head[arc])
    pairs, pair = np.unique(tail * size + head, return_inverse=True)
    at, is_joined = _find(pairs, mapped)
    kinds = kind.max(initial=0) + 1
    expect(
        "the links under the generators", is_joined & _find(pair * kinds + kind, at * kinds + kind[arc])[1]
    )


def _find(ascending: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    at = np.searchsorted(ascending, values).clip(max=len(ascending) - 1)
    return at, ascending[at] == values
