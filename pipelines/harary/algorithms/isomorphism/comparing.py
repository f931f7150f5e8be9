"""From graphs as read to their classes: what `isomorphic` and `classes` share."""

from collections.abc import Sequence

from ...core.deadline import TimeLimit
from ...core.graph import SignedGraph
from ...core.options.comparing import IsomorphicOptions
from .batch import GraphBatch, gather
from .classification import Classification, classify
from .members import members_of


def cpu_seconds(edges: int, options: IsomorphicOptions) -> float:
    return 2e-7 * edges


def compare(
    graphs: Sequence[SignedGraph], options: IsomorphicOptions
) -> tuple[GraphBatch, Classification, float]:
    """The graphs as one batch, its classes, and the seconds that count against the time limit."""
    members, device = members_of(graphs, options), graphs[0].device
    deadline = TimeLimit(options.time_limit)
    batch = gather(members, options, device)
    return batch, classify(batch, options.switching, deadline), deadline.elapsed


def equivalence(options: IsomorphicOptions) -> str:
    """What a mapping must preserve, as words to end a phrase."""
    preserved = [name for name in ("signs", "weights", "labels") if getattr(options, name)]
    preserved += ["direction"] if options.directed else []
    kept = ", ".join(preserved).replace("signs", "signs up to switching" if options.switching else "signs")
    return f" (keeping {kept})" if kept else " (ignoring signs)"
