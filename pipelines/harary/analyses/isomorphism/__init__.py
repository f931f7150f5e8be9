"""Whether two graphs are the same up to relabelling, and which of many graphs are."""

import time
from collections.abc import Sequence
from typing import Any

from ...core.deadline import Deadline
from ...core.errors import UsageError
from ...core.options.reading import ReadOptions
from .answers import Findings, classes_of, verdict_of
from .batch import gather
from .classification import classify, compile_kernels
from .comparison import Classes, Comparison, UndecidedError, Verdict
from .inputs import read_inputs
from .members import members_of
from .options import ClassesOptions, IsomorphicOptions

__all__ = ["Classes", "Comparison", "UndecidedError", "Verdict", "classes", "isomorphic"]


def isomorphic(
    sources: Sequence[Any], reading: ReadOptions, options: IsomorphicOptions, device: str
) -> Verdict:
    """Compare two graphs: paths, objects in memory or read graphs. `device` is auto, cpu or gpu."""
    if len(sources) != 2:
        raise UsageError(f"isomorphic compares two graphs, not {len(sources)}")
    return verdict_of(_compare(sources, reading, options, device, each_file=False))


def classes(sources: Sequence[Any], reading: ReadOptions, options: ClassesOptions, device: str) -> Classes:
    """Sort graphs into classes. Each file that a path, a glob or a folder names holds one graph or many."""
    if not sources:
        raise UsageError("classes needs at least one graph")
    return classes_of(_compare(sources, reading, options, device, each_file=True))


def _compare(
    sources: Sequence[Any], reading: ReadOptions, options: IsomorphicOptions, device: str, each_file: bool
) -> Findings:
    start = time.perf_counter()
    inputs = read_inputs(sources, reading, options, device, each_file)
    members = members_of(inputs, options)
    read_seconds = time.perf_counter() - start

    chosen = inputs[0].graph.device
    if options.time_limit is not None:
        compile_kernels(chosen)
    deadline = Deadline(options.time_limit)
    batch = gather(members, options, chosen)
    classification = classify(batch, options.switching, deadline)
    return Findings(inputs, options, batch, classification, read_seconds, deadline.elapsed)
