"""Which results a job wants, which of them are known, and which are missing.

A result is that of one step on one graph. Its fingerprint covers the graph's rows and the step's settings.
"""

from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa

from ..core.arrays import chunks_of
from ..core.graph import SignedGraph
from ..core.many import ManyGraphs
from ..core.messages import progress, warn
from ..graphs.modes import require_one_mode
from ..graphs.signs import require_signs
from ..storage.fingerprint import differences, way_on
from ..storage.format_1 import CLEANING_DEFAULTS, GRAPH
from ..storage.step_results import SavedSteps, StepResult
from ..storage.stored import Stored
from .job import ATTRIBUTES, ROW_MAP
from .keys import key_table, names_of
from .registry import ANALYSES
from .rerun import Rerun
from .settings import cleaning_of, settings_of, step_fingerprint
from .sources import Regrouped
from .sweeps import Combination, combinations

MOST_WARNINGS = 10

Fingerprints: TypeAlias = dict[str, list[str]]
"""By step, the fingerprint of its result on each of some graphs."""


class Missing(NamedTuple):
    """Partitions that lack the same steps under one combination."""

    settings: Combination
    partitions: np.ndarray
    fingerprints: Fingerprints  # of those steps, for all of the input's partitions
    unmerged: list[str]  # those of the steps that keep repeated rows, whatever the graph's rule


@dataclass
class Results:
    """What is known of each fingerprint."""

    places: dict[str, tuple[StepResult, int]] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    timings: dict[str, float] = field(default_factory=dict)
    warnings: set[str] = field(default_factory=set)
    stopped_by: int | None = None  # the signal that cut a search short

    def add(self, result: StepResult) -> None:
        if result.error:
            self.failures |= dict.fromkeys(result.fingerprints, result.error)
        else:
            self.places |= {each: (result, index) for index, each in enumerate(result.fingerprints) if each}
        for name, seconds in result.timings.items():
            self.timings[name] = self.timings.get(name, 0) + seconds
        self.stopped_by = self.stopped_by or (result.findings.stopped_by if result.findings else None)
        for message in result.warnings:
            if message not in self.warnings and len(self.warnings) < MOST_WARNINGS:
                self.warnings.add(message)
                warn(message)


class Wanted:
    """The results that a job's folder is to hold, given what was read. Making this may refuse the job.

    Its graphs are all partitions under the first combination, then under the second, and last any stored
    partitions that have gone.
    """

    def __init__(self, rerun: Rerun, read: Regrouped) -> None:
        job, folder = rerun.job, rerun.folder
        self.job, self.rerun, self.read, self.plan = (
            job,
            rerun,
            read,
            rerun.plan(read.checksum, read.format, partial(_misreadings, rerun, read)),
        )
        analyses = {
            name: each.options for name, each in self.plan.steps.items() if name in ANALYSES and each.options
        }
        self.combinations = combinations(job.sweep, job.inputs[0].reading, analyses)
        if not job.compares:
            require_one_mode(read.vertices.origin)
        if any(ANALYSES[name].depends_on_signs for name in job.graph_analyses):
            for each in self.combinations:
                require_signs(read.vertices.origin, each.reading)
        self.keys, self.fingerprints = key_table(read.partitions, self.combinations), self._fingerprints()
        self.present = len(next(iter(self.fingerprints.values())))  # the graphs that the input has
        self.saved = SavedSteps(folder.path) if folder and job.is_split else None
        staying = {name: self.fingerprints.get(name, [""])[0] for name in self.plan.staying}
        self.stored = Stored(folder.saved, staying) if folder and staying else None
        if self.stored and job.is_split and not job.running.overwrite:
            self._keep_gone(self.stored)

    def load_into(self, results: Results) -> None:
        """Add the wanted results that the folder holds, and those that a killed job saved there."""
        for step, own in self.fingerprints.items():
            if self.stored and not set(own).isdisjoint(self.stored.fingerprints(step)):
                results.add(self.stored.result(step))
        for result in self.saved.load() if self.saved else ():
            self._refuse_earlier_defaults(result.fingerprints[0])
            results.add(result)

    def missing_from(self, results: Results) -> list[Missing]:
        """The results that are unknown, or lack a check that the job asks for."""
        places, found, count = results.places, list[Missing](), self.present // len(self.combinations)
        checked = (
            each for name in self.job.analyses for each in self.fingerprints[name] if self.job.running.verify
        )
        known = places.keys() - {each for each in checked if each in places and not places[each][0].verified}
        with progress("Planning", self.present, "partitions") as advance:
            for start, settings in zip(range(0, self.present, count), self.combinations, strict=True):
                own = {step: each[start : start + count] for step, each in self.fingerprints.items()}
                lacking: dict[tuple[str, ...], list[int]] = {}
                for partition, wanted in enumerate(zip(*own.values(), strict=True)):
                    if steps := tuple(
                        step for step, each in zip(own, wanted, strict=True) if each not in known
                    ):
                        if self.job.running.verify and GRAPH in own and GRAPH not in steps:
                            steps = (GRAPH, *steps)  # its check is part of every other
                        lacking.setdefault(steps, []).append(partition)
                        known.update(wanted)
                    advance(start + partition)
                for steps, partitions in lacking.items():
                    unmerged = [
                        step
                        for step in steps
                        if self._settings(step, settings).get("merges_repeats") is False
                    ]
                    found.append(
                        Missing(settings, np.array(partitions), {step: own[step] for step in steps}, unmerged)
                    )
        for name, step in self.plan.steps.items():
            if step.outdated and any(name in each.fingerprints for each in found):
                self.rerun.refuse_outdated(name, step)
        return found

    def is_stored(self) -> bool:
        """Whether the folder already holds just these results, with the same keys and input."""
        stored, summary = self.stored, self.rerun.summary
        if (
            not stored
            or self.plan.new
            or self.plan.replaces
            or self.rerun.has_other_layout
            or summary["input"]["checksum"] != self.read.checksum
        ):
            return False
        return not self.job.is_split or (
            summary["partitions"]["gone"] == len(self.keys) - self.present
            and all(stored.fingerprints(step) == own for step, own in self.fingerprints.items())
            and names_of(stored.keys) == names_of(self.keys)
        )

    def _fingerprints(self) -> Fingerprints:
        partitions, found = self.read.partitions, Fingerprints()
        steps = [
            *[GRAPH] * (not self.job.compares),
            *(name for name in self.plan.steps if name != ATTRIBUTES),
        ]
        rows = dict.fromkeys(steps, partitions.checksums() if partitions else [""])
        if partitions and ROW_MAP in rows:
            rows[ROW_MAP] = list(map(str.__add__, rows[GRAPH], partitions.checksums(of_positions=True)))
        for each in self.combinations:
            for name, checksums in rows.items():
                end = step_fingerprint(name, self._cleaning(each), self._settings(name, each))
                found.setdefault(name, []).extend(checksum + end for checksum in checksums)
        return found

    def _cleaning(self, combination: Combination) -> dict[str, object]:
        vertices = self.read.vertices
        kind = {"ids": str(vertices.ids.type), "bipartite": vertices.part is not None}
        return cleaning_of(combination.reading, self.read.format) | kind

    def _settings(self, name: str, combination: Combination) -> dict[str, object]:
        """The planned settings of a step, with the changes that one combination of a sweep makes."""
        if name in (GRAPH, ROW_MAP):
            return {}
        step = self.plan.steps[name]
        if not (step.options and combination.values):
            return dict(step.settings)
        plain = settings_of(name, step.options, self.job.inputs[0].reading)
        swept = settings_of(name, combination.analyses[name], combination.reading)
        return {**step.settings, **{key: value for key, value in swept.items() if value != plain.get(key)}}

    def _refuse_earlier_defaults(self, saved: str) -> None:
        """Saved results do not list their settings, but a fingerprint shows whether they had given ones."""
        now = dict(sorted(self._cleaning(self.combinations[0]).items()))
        unset = {key: value for key, value in CLEANING_DEFAULTS.items() if key not in self.job.sweep}
        if (before := now | unset) != now and saved.endswith(step_fingerprint(GRAPH, before, {})):
            self.rerun.need_overwrite(
                "the progress of another run", differences(before, now), way_on(before, now)
            )

    def _keep_gone(self, stored: Stored) -> None:
        """Add the stored partitions that the input no longer has, and refuse the rows of another input."""
        now, before = (
            dict(zip(names_of(self.keys), self.fingerprints[GRAPH], strict=True)),
            stored.fingerprints(GRAPH),
        )
        old = [(index, name) for index, name in enumerate(names_of(stored.keys)) if before[index]]
        changed = sum(now.get(name, before[index]) != before[index] for index, name in old)
        path, summary = self.job.inputs[0].resolved()["path"], self.rerun.summary
        if changed and (path is None or path != summary["config"]["input"].get("path")):
            self.rerun.need_overwrite("results of another input", [f"{changed:,} partitions have other rows"])
        if not (gone := [index for index, name in old if name not in now]):
            return
        held, ids = summary["partitions"], self.read.vertices.ids
        causes = [f"they lack {step}" for step in self.fingerprints if step not in held["columns"]]
        if held["id_type"] != str(ids.type) or stored.keys.schema.types != self.keys.schema.types:
            causes.append("their ids or keys have another type")
        if causes:
            self.rerun.need_overwrite(f"partitions that the job no longer has ({len(gone):,})", causes)
        for step, own in self.fingerprints.items():
            own += map(stored.fingerprints(step).__getitem__, gone)
        self.keys = pa.concat_tables(
            [self.keys, stored.keys.take(gone).rename_columns(self.keys.column_names)]
        )


def _misreadings(rerun: Rerun, read: Regrouped) -> list[str]:
    """How the graph that another release stored differs from the one that the same bytes give now."""
    graph, folder = read.vertices, rerun.folder
    if not (folder and rerun.is_of_another_release and isinstance(read.graphs, ManyGraphs)):
        return []
    assert isinstance(graph, SignedGraph)
    for table, columns in (("nodes", graph.node_columns()), ("edges", graph.edge_columns())):
        for name in columns.keys() & {"node", "source", "target", "sign"}:
            before, now = (
                folder.saved.table(table, [name])[name],
                pa.chunked_array(chunks_of(columns[name].to_arrow())),
            )
            if not before.equals(now):
                return [f"an earlier release read other {table} from this input"]
    return []
