"""Which results a split job lacks. Each is known by a fingerprint of its rows and its settings."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import numpy as np

from ...storage.fingerprint import fingerprint
from ...storage.parts import Part
from ..rerun import ROW_MAP, settings_of
from ..sweeps import CLEANING, Combination
from .analysing import GRAPH
from .layout import Layout

Fingerprints: TypeAlias = dict[str, list[str]]
"""By step, one for each partition."""


class Task(NamedTuple):
    """Partitions of the layout that lack the same steps of one combination."""

    settings: Combination
    partitions: np.ndarray
    fingerprints: Fingerprints  # of all of the layout's partitions


@dataclass
class Results:
    """What is known of each fingerprint."""

    places: dict[str, tuple[Part, int]] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    seconds: Counter[str] = field(default_factory=Counter)
    warnings: dict[str, None] = field(default_factory=dict)

    def add(self, part: Part) -> None:
        self.places |= {each: (part, index) for index, each in enumerate(part.fingerprints) if each}

    def errors(self, wanted: Fingerprints) -> list[str | None]:
        """For each partition, why one of its steps failed."""
        return [
            next(filter(None, map(self.failures.get, own)), None)
            for own in zip(*wanted.values(), strict=True)
        ]


def fingerprints_of(layout: Layout, settings: Sequence[Combination], row_map: bool) -> Fingerprints:
    """Those of the first combination, then those of the second."""
    log, wanted = layout.log, Fingerprints()
    rows = dict.fromkeys([GRAPH, *settings[0].analyses], layout.checksums())
    if row_map:
        rows[ROW_MAP] = list(map(str.__add__, rows[GRAPH], layout.checksums(of_positions=True)))
    for each in settings:
        graph = {name: getattr(each.reading, name) for name in CLEANING}
        graph |= {
            "duplicates": graph["duplicates"] or "first",
            "ids": str(log.ids.type),
            "bipartite": log.part is not None,
        }
        for step, checksums in rows.items():
            own = settings_of(step, each.analyses[step], each.reading) if step in each.analyses else {}
            suffix = fingerprint({"step": step, "graph": graph, "settings": own})[:16]
            wanted.setdefault(step, []).extend(checksum + suffix for checksum in checksums)
    return wanted


def tasks_for(
    wanted: Mapping[str, list[str]],
    settings: Sequence[Combination],
    count: int,
    results: Results,
    verified: Sequence[str],
) -> list[Task]:
    """`count` is the layout's. The steps `verified` are done again where they were not checked."""
    places, tasks = results.places, []
    known = places.keys() - {
        each for step in verified for each in wanted[step] if each in places and not places[each][0].verified
    }
    for index, combination in enumerate(settings):
        own = {step: each[index * count : (index + 1) * count] for step, each in wanted.items()}
        lacking: dict[tuple[str, ...], list[int]] = {}
        for partition, fingerprints in enumerate(zip(*own.values(), strict=True)):
            if steps := tuple(
                step for step, each in zip(own, fingerprints, strict=True) if each not in known
            ):
                lacking.setdefault(steps, []).append(partition)
                known.update(fingerprints)
        for steps, partitions in lacking.items():
            tasks.append(Task(combination, np.array(partitions), {step: own[step] for step in steps}))
    return tasks


def count_partitions(tasks: Sequence[Task]) -> int:
    return sum(len(task.partitions) for task in tasks)
