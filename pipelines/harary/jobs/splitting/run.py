"""Runs one input that is split: read once, compute what its folder lacks for each partition, write once."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ...core.analysis import Context
from ...core.columns import Columns, from_arrow, side_by_side, to_arrow
from ...core.messages import note, warn
from ...core.options.base import Options
from ...core.options.output import AttributeOptions, RowMapOptions
from ...graphs.logs import Log
from ...graphs.reading import checksum_of
from ...graphs.warnings import about_conflicts
from ...storage.fingerprint import CHECKSUM
from ...storage.folder import OutputFolder, Summary
from ...storage.parts import PartStore, stacked
from ...storage.saved import SavedResult, UnsavedResult
from ...storage.summary import base_summary, input_summary
from ..attributes import join_attributes
from ..extras import file_names
from ..partition import Change, PartitionRun
from ..registry import ANALYSES
from ..rerun import ATTRIBUTES, ROW_MAP, Rerun, steps_of
from ..sources import read_log
from ..sweeps import combinations
from .analysing import FIGURES
from .computing import Computer
from .layout import check_count, lay_out
from .planning import Results, count_partitions, fingerprints_of, tasks_for
from .rerun import SplitRerun, Stored
from .summary import graph_section, partitions_section, step_record, stored_options
from .tables import attribute_columns, joined_tables, key_table

_OTHER_STEPS: dict[str, type[Options]] = {ATTRIBUTES: AttributeOptions, ROW_MAP: RowMapOptions}


@dataclass
class SplitRun(PartitionRun):
    def rerun_in(self, folder: OutputFolder) -> Rerun:
        return SplitRerun(self.job, self.partition, folder)

    def in_memory(self) -> SavedResult:
        with self._cluster():
            summary, tables = self._analyse(steps_of(self.partition), None, None)
        return UnsavedResult(summary, {name: to_arrow(columns) for name, columns in tables.items()})

    def prepare(self, folder: OutputFolder, rerun: Rerun, hold: bool) -> Change:
        """Steps that other jobs left in the folder are kept up to date too."""
        plan, own = rerun.plan(None), steps_of(self.partition)
        others = {step: record for step, record in plan.kept.get("analyses", {}).items() if step not in own}
        steps = {
            step: (_OTHER_STEPS.get(step) or ANALYSES[step].options).parse(record["options"])
            for step, record in others.items()
        } | own
        stored = Stored(folder.saved, rerun) if plan.kept else None
        summary, tables = self._analyse(steps, stored, PartStore(folder.path))
        identity = {**plan.identity, CHECKSUM: summary["input"]["checksum"]}
        for step, record in summary["analyses"].items():
            summary["analyses"][step] = (others.get(step) or rerun.record(step, identity)) | record
        rerun.check_unchanged()
        with self._timing("write"):
            summary |= {"identity": identity, "tables": folder.stage(tables)}
        listed = {kind: file_names(kind, tables) for kind in sorted(rerun.extras)}
        return Change(summary | ({"extras": listed} if listed else {}), [])

    def _analyse(
        self, steps: Mapping[str, Options], stored: Stored | None, store: PartStore | None
    ) -> tuple[Summary, dict[str, Columns]]:
        job, joined = self.job, steps.get(ATTRIBUTES, AttributeOptions())
        assert isinstance(joined, AttributeOptions)
        self._read_attributes(joined)
        analyses = {step: options for step, options in steps.items() if step in ANALYSES}
        settings = combinations(job.sweep, self.partition.inputs[0].reading, analyses)
        with self._timing("read"):
            log, device = read_log(self.partition, job, settings, self._given_device)
        self._name_device(device)
        with self._timing("split"), device.pooled():
            layout = lay_out(log, job.split, device)
            check_count(len(layout) * len(settings))
            keys, results = key_table(layout, settings), Results()
            wanted, present = fingerprints_of(layout, settings, ROW_MAP in steps), len(keys)
        if stored and not job.running.overwrite:
            keys = stored.with_gone(keys, wanted, log, self.partition.config["input"]["path"])
        for part in [*(stored.parts(wanted) if stored else ()), *(store.load() if store else ())]:
            results.add(part)

        tasks = tasks_for(
            wanted, settings, len(layout), results, list(self.partition.analyses) * job.running.verify
        )
        note(f"Partitions: {present:,}, of which {count_partitions(tasks):,} are to be computed.")
        Computer(
            layout, device, Context(job.running, self.client, None, job.cluster, self.lead), store, results
        ).compute(tasks)
        self.timings |= results.seconds

        errors = results.errors(wanted)
        whole = [index for index, error in enumerate(errors) if error is None]
        parts = {
            step: stacked([results.places[own[index]] for index in whole]) for step, own in wanted.items()
        }
        tables = joined_tables(keys, parts, errors, np.arange(len(keys)) >= present, device)
        held = {
            "computed": count_partitions(tasks),
            "gone": len(keys) - present,
            "id_type": str(log.ids.type),
        }
        held = partitions_section(keys, errors, parts) | held
        records = {step: step_record(step, steps[step], parts[step], held) for step in steps if step in parts}
        summary = self._summary(log, analyses, tables[FIGURES]) | {"partitions": held, "analyses": records}
        summary |= {step: {} for step in records}
        if joined.attributes:
            self._join(log, joined, summary, tables)
        if log.origin.bad_rows is not None:
            tables["bad_rows"] = from_arrow(log.origin.bad_rows)
        return summary, tables

    def _summary(self, log: Log, analyses: Mapping[str, Options], overview: Columns) -> Summary:
        totals = graph_section(overview)
        is_moot = self.job.sweep or all(ANALYSES[name].keeps_repeats for name in analyses)
        warnings = list(about_conflicts(0 if is_moot else totals["conflicting_pairs"], log.options))
        for message in warnings:
            warn(message)
        origin = replace(log.origin, warnings=(*log.origin.warnings, *warnings))
        config = {"analyses": {name: each.model_dump(mode="json") for name, each in analyses.items()}}
        sections = {
            "input": input_summary(origin, checksum_of(log)),
            "graph": totals,
            "timings": self.timings,
        }
        return base_summary(self.partition.config | config, self._device_name) | sections

    def _join(self, log: Log, joined: AttributeOptions, summary: Summary, tables: dict[str, Columns]) -> None:
        assert joined.attributes is not None
        found = join_attributes(log, self._attributes, joined.attributes, summary["partitions"]["keys"])
        added = attribute_columns(tables["nodes"], log, found)
        tables["nodes"], summary[ATTRIBUTES] = side_by_side(tables["nodes"], added), found.summary
        summary["analyses"][ATTRIBUTES] = {
            "headline": found.headline,
            "options": stored_options(joined),
            "columns": {"nodes": list(added), "edges": []},
            "tables": [],
        }
