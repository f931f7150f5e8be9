"""Projects cleaned two-mode graphs on one of their modes: by agreement, or as a backbone."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from harary_kernels.projection import KEPT, Incidence, Rule, find_ties, incidence_of, mean_agreement, tally
from harary_kernels.runtime.device import CPU, Device, device_of, to_host

from ..core.arrays import arrow
from ..core.errors import InputError
from ..core.graph import Edges, Projection, Rows, SignedGraph
from ..core.many import starts_of
from ..core.memory import room_on
from ..core.options.reading import ReadOptions
from ..io.limits import MAX_ROWS
from .warnings import about_ties

BYTES_PER_TIE = 56  # its columns and its two arcs
SAMPLED_MEMBERS = 512
LARGEST_LEFT_OUT = 16  # of the sample, so that a few hubs in it cannot have a projection refused
ALWAYS_FITS = 2**20  # ties


def project(graph: SignedGraph, vertex_starts: np.ndarray) -> SignedGraph:
    """The projections of the graphs that start at `vertex_starts` in `graph`, side by side in turn."""
    options, device, is_member = graph.options, graph.device, members_of(graph)
    starts = starts_of(is_member)[vertex_starts]
    incidence = incidence_of(graph.csr, graph.edges.sign, is_member, vertex_starts)
    threshold = 0.0 if options.agreement_threshold == "mean" else options.agreement_threshold
    tables = [np.empty(0, each) for each in (np.int64, np.int32, np.int32, np.int32)]
    if options.backbone:
        from harary_kernels.projection import sdsm

        moments, line, kind = _null_models(graph, vertex_starts)
        tables = [line, kind, *sdsm.critical_counts(moments, options.significance)]
    arrays = map(device.put, [np.full(starts[-1], threshold), *tables])
    rule = Rule._make([options.min_common, options.min_abs, *arrays, options.backbone is not None])

    members = np.arange(starts[-1])
    if len(members) > 4 * SAMPLED_MEMBERS:
        sample = np.random.default_rng(0).choice(members, SAMPLED_MEMBERS, replace=False)
        kept = np.sort(_count(incidence, rule, starts, sample, options)[1][sample])[:-LARGEST_LEFT_OUT]
        _require_room(graph, int(kept.sum()) * len(members) // SAMPLED_MEMBERS, "about ")
    rule, kept = _count(incidence, rule, starts, members, options)
    _require_room(graph, int(kept.sum()), "")
    ties = find_ties(incidence, rule, kept)
    del incidence

    p_value = None
    if options.backbone:
        p_value = sdsm.p_values(
            moments, line, kind, *map(to_host, (ties.source, ties.target, ties.agreements))
        )
    edges = Edges(*ties[:4], *(device.xp.zeros(len(ties.sign), each) for each in (np.int32, bool)))
    thresholds = to_host(rule.threshold)[starts[:-1]]
    two_mode = replace(graph).to(CPU)  # without its adjacency lists
    projected = SignedGraph(
        graph.ids.filter(arrow(is_member)),
        None,
        Rows(*edges[:4]),
        edges,
        graph.origin,
        options,
        projection=Projection(ties.common, p_value, thresholds, two_mode, vertex_starts),
    )
    detected = graph.origin.detected | {"directed": False, "projected_on": options.project}
    if options.agreement_threshold == "mean" and len(thresholds) == 1:
        detected["mean_agreement"] = float(thresholds[0])
    warnings = about_ties(projected.edge_count, projected.negative_edge_count, options)
    origin = replace(graph.origin, detected=detected, warnings=(*graph.origin.warnings, *warnings))
    return replace(projected, origin=origin)


def members_of(graph: SignedGraph) -> np.ndarray:
    """A flag for each vertex of a two-mode graph: whether its options project on it."""
    assert graph.part is not None
    return graph.part == (graph.options.project == "target")


def _count(
    incidence: Incidence, rule: Rule, starts: np.ndarray, members: np.ndarray, options: ReadOptions
) -> tuple[Rule, np.ndarray]:
    """`rule` with each graph's mean if that is the threshold, and the ties of `members` with later ones."""
    if options.agreement_threshold == "mean":
        totals = tally(incidence, rule, members)
        means = [mean_agreement(totals[first:stop]) for first, stop in pairwise(starts.tolist())]
        rule = rule._replace(threshold=device_of(rule.threshold).put(np.repeat(means, np.diff(starts))))
    return rule, tally(incidence, rule, members)[:, KEPT]


def _null_models(graph: SignedGraph, vertex_starts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The moments of each graph's pairs of kinds in turn, and the `line` and `kind` of a `Rule` for them."""
    from harary_kernels.graph.connectivity import count_degrees
    from harary_kernels.projection import sdsm

    edges, is_member, degree = graph.edges, members_of(graph), to_host(graph.degree)
    negative = to_host(count_degrees(graph.node_count, *(end[edges.sign < 0] for end in edges[:2])))
    by_sign, tables, lines, kinds, cells = np.stack([degree - negative, negative], axis=1), [], [], [], 0
    for own in map(slice, vertex_starts[:-1].tolist(), vertex_starts[1:].tolist()):
        model = sdsm.fit_model(degree[own][is_member[own]], by_sign[own][~is_member[own]].ravel())
        moments = sdsm.moments_of(model)
        tables.append(moments.reshape(-1, 3))
        lines.append(cells + model.kind * len(moments))
        kinds.append(model.kind.astype(np.int32))
        cells += len(moments) ** 2
    return np.concatenate(tables), np.concatenate(lines), np.concatenate(kinds)


def _require_room(graph: SignedGraph, ties: int, about: str) -> None:
    if ties > ALWAYS_FITS and ties > (most := _most_ties(graph.device)):
        limit = "the limit is" if most == MAX_ROWS else f"the {graph.device.name.upper()}'s memory holds"
        thinner = "a smaller --significance" if graph.options.backbone else "--min-abs or --backbone sdsm"
        raise InputError(
            graph.origin.name,
            f"its projection has {about}{float(f'{ties:.3g}') if about else ties:,.0f} edges, and {limit} "
            f"{most:,}. Thin it with --min-common, {thinner}, or split it with --by or --window",
        )


def _most_ties(device: Device) -> int:
    return min(room_on(device) // BYTES_PER_TIE, MAX_ROWS)
