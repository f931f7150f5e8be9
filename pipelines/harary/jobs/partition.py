"""Runs one partition, here or on a worker: read once, compute what its folder lacks, write once."""

import signal
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from harary_kernels.runtime.compiling import announce_first_use
from harary_kernels.runtime.device import CPU, Device

from ..core.analysis import Context, Findings
from ..core.columns import described, from_arrow
from ..core.errors import UsageError
from ..core.graph import SignedGraph
from ..core.memory import explaining_memory
from ..core.messages import note, warn
from ..core.options.output import AttributeOptions
from ..execution.checkpoint import Checkpoint
from ..execution.cluster import open_cluster, worker_device
from ..execution.signals import STOP_REQUEST, pass_on
from ..graphs.reading import checksum_of
from ..storage.fingerprint import CHECKSUM
from ..storage.folder import OutputFolder, Summary, open_folder
from ..storage.results import staged_results, stored_findings
from ..storage.saved import SavedResult
from ..storage.summary import base_summary, graph_summary
from .extras import add_extras, file_names
from .job import Job, Partition
from .registry import ANALYSES, is_distributed
from .rerun import ATTRIBUTES, ROW_MAP, Plan, Rerun, steps_of
from .room import with_room
from .sources import read_graphs


def run_partition(job: Job, partition: Partition, client: Any = None) -> SavedResult:
    """Bring the partition's folder up to date. `client` is a Dask client that is already open."""
    return new_run(job, partition, client).into_folder(hold=False)


def new_run(job: Job, partition: Partition, client: Any = None, lead: str | None = None) -> "PartitionRun":
    for entry in partition.inputs:
        if entry.problem:
            raise UsageError(entry.problem)
    if job.is_split and partition.takes == "one":
        from .splitting.run import SplitRun

        return SplitRun(job, partition, client, lead)
    return PartitionRun(job, partition, client, lead)


class Change(NamedTuple):
    """What is staged in a folder, and waits to be published."""

    summary: Summary | None  # None if the folder is up to date
    checkpoints: list[Checkpoint]  # those that it makes obsolete


@dataclass
class PartitionRun:
    job: Job
    partition: Partition
    client: Any = None
    lead: str | None = None  # the address of the worker that this runs on
    graphs: list[SignedGraph] = field(default_factory=list)
    found: dict[str, Findings] = field(default_factory=dict)
    timings: dict[str, float] = field(default_factory=dict)
    _device_name: str = "cpu"
    _attributes: Any = None

    def hold(self) -> dict[str, Findings]:
        """Fill `graphs` and `found`, and bring the folder up to date if there is one."""
        if self.partition.output is None:
            with self._cluster():
                self._read(hold=True)
                self._compute(steps_of(self.partition), {})
            self._verify(self.found)
        else:
            self.into_folder(hold=True)
        if self._stopped_by == signal.SIGINT:
            warn("Interrupted. The result is the best so far.")
        elif self._stopped_by:
            pass_on(self._stopped_by)
        return self.found

    def rerun_in(self, folder: OutputFolder) -> Rerun:
        return Rerun(self.job, self.partition, folder)

    def into_folder(self, hold: bool) -> SavedResult:
        assert self.partition.output is not None
        with open_folder(self.partition.output, self.job.running.overwrite) as folder:
            rerun = self.rerun_in(folder)
            if (not hold and rerun.is_complete()) or not self._update(folder, rerun, hold):
                note(f"{folder.path} is complete and up to date, so nothing is computed.")
            if not self._stopped_by:
                rerun.remove_checkpoints()
            add_extras(folder, rerun.extras, self.job.running.overwrite)
            if self._stopped_by and not hold:
                said = " ".join(each.headline for each in self.found.values() if each.stopped_by)
                warn(f"{said} {folder.path} holds that, and the same command searches again.")
                pass_on(self._stopped_by)
            for step in steps_of(self.partition).keys() - self.found.keys() if hold else ():
                self.found[step] = stored_findings(folder.saved, step)
            return folder.saved

    def _update(self, folder: OutputFolder, rerun: Rerun, hold: bool) -> bool:
        """Whether anything changed. With `hold` the caller wants the graph, so it is read here."""
        with self._cluster():
            change = None
            if self.client is not None and not hold and self.partition.takes == "one":
                from .offload import prepare_on_lead

                change = prepare_on_lead(self.client, self.job, self.partition, folder)
            change = change or self.prepare(folder, rerun, hold)
        if change.summary is not None:
            folder.publish(change.summary)
        for checkpoint in change.checkpoints:
            checkpoint.remove()
        return change.summary is not None

    def prepare(self, folder: OutputFolder, rerun: Rerun, hold: bool) -> Change:
        """Read, compute and stage."""
        plan = rerun.plan(self._read(hold))
        self._compute(plan.compute, plan.checkpoints)
        checks = self._verify(
            self.found | {step: stored_findings(folder.saved, step) for step in plan.verify}
        )
        records = {
            step: rerun.record(step, plan.identity) | {"device": self._device_name} for step in self.found
        }
        for step in (step for step, findings in self.found.items() if findings.stopped_by):
            records[step]["interrupted"] = True
        for step, check in checks.items():
            (records if step in records else plan.kept["analyses"])[step]["verified"] = check
        if plan.rewrite:
            rerun.check_unchanged()
            obsolete = [] if self._stopped_by else list(plan.checkpoints.values())
            return Change(self._stage(folder, plan, records, rerun.extras), obsolete)
        if plan.verify:
            return Change(
                plan.kept | {"timings": plan.kept["timings"] | {"verify": self.timings["verify"]}}, []
            )
        return Change(None, [])

    def _stage(self, folder: OutputFolder, plan: Plan, records: dict[str, Any], extras: set[str]) -> Summary:
        checksum, graph, base = plan.identity[CHECKSUM], self.graphs[0], {}
        summary = base_summary(self.partition.config, self._device_name) | {"input": {"checksum": checksum}}
        if self.partition.takes == "one":
            summary |= graph_summary(graph, checksum)
            base = {"nodes": graph.node_columns(), "edges": graph.edge_columns()}
            if graph.origin.bad_rows is not None:
                base["bad_rows"] = from_arrow(graph.origin.bad_rows)
        summary |= {"identity": plan.identity, "timings": self.timings, "analyses": records}
        merged = staged_results(folder, base, self.found, summary, plan.kept)
        listed = {kind: file_names(kind, merged["tables"]) for kind in sorted(extras)}
        return merged | ({"extras": listed} if listed else {})

    @contextmanager
    def _cluster(self) -> Iterator[None]:
        job = self.job
        opened = (
            nullcontext(self.client)
            if job.batch
            else open_cluster(job.cluster, job.running.device, self.client)
        )
        with opened as self.client:
            yield

    def _read(self, hold: bool) -> list[str]:
        """Fill `graphs`, on the CPU in a cluster's client, and return the checksums that a folder needs."""
        if self.partition.takes == "one":
            self._read_attributes(self.partition.inputs[0].attributes)
        with self._timing("read"):
            inputs = read_graphs(self.partition, self.job.running.device, self._given_device)
            checksums = [checksum_of(graphs[0]) for graphs in inputs if self.partition.output]
            self.graphs = [graph for graphs in inputs for graph in graphs]
            del inputs
            if self.partition.takes == "one" and self.partition.inputs[0].is_path:
                reads_rows = any(ANALYSES[name].reads_rows for name in self.partition.analyses)
                self.graphs = [with_room(self.graphs.pop(), hold or reads_rows or self.partition.row_map)]
            self.graphs[0].device.synchronize()
        self._name_device(self.graphs[0].device)
        return checksums

    def _read_attributes(self, joined: AttributeOptions) -> None:
        """Before the graph, so that a mistake costs no work."""
        if joined.attributes:
            from ..io.attributes import read_attributes

            self._attributes = read_attributes(joined.attributes, joined.attributes_key)

    @property
    def _given_device(self) -> Device | None:
        return worker_device(self.job.running.device) if self.lead else CPU if self._is_client else None

    def _name_device(self, device: Device) -> None:
        self._device_name = device.name
        if self._is_client:
            from .offload import workers_device_name

            self._device_name = workers_device_name(self.client, self.job)

    @property
    def _is_client(self) -> bool:
        return self.client is not None and self.lead is None

    @property
    def _stopped_by(self) -> int | None:
        return next((each.stopped_by for each in self.found.values() if each.stopped_by), None)

    @property
    def _subject(self) -> Any:
        return self.graphs[0] if self.partition.takes == "one" else self.graphs

    def _compute(self, steps: Iterable[str], checkpoints: Mapping[str, Any]) -> None:
        # An analysis that saves checkpoints goes last, so that no later failure can cost its work.
        steps, device, found = list(steps), self.graphs[0].device, dict[str, Findings]()
        order = sorted(steps, key=checkpoints.__contains__)
        elsewhere, offloaded = self._offload([step for step in order if step in ANALYSES])
        for step in (step for step in order if step not in elsewhere):
            if step in ANALYSES and any(each.stopped_by for each in found.values()):
                continue
            announce_first_use(device, step)
            with self._timing(step), device.pooled(), explaining_memory(device, f"running {step}"):
                found[step] = self._step(step, checkpoints.get(step))
        found |= {step: offloaded.result(step) for step in elsewhere}
        for step in (step for step in steps if step in found):
            self.timings |= found[step].timings
            self.found[step] = _described(step, found[step]) if step in ANALYSES else found[step]

    def _offload(self, names: list[str]) -> tuple[list[str], Any]:
        """Start analyses on other workers. A lead keeps one for itself, and all if it is alone."""
        whole = [
            name
            for name in names[: -1 if self.lead else None]
            if not is_distributed(name, self.partition.analyses[name])
        ]
        if self.client is None or not whole:
            return [], None
        from ..execution.inspection import other_workers
        from .offload import Offloaded

        if self.lead and not other_workers(self.client, self.job.cluster.cluster_timeout, self.lead):
            return [], None
        return whole, Offloaded(self.client, self.job, self._subject, whole, self.lead)

    def _step(self, step: str, checkpoint: Any) -> Findings:
        if step == ROW_MAP:
            from ..graphs.row_map import row_map

            columns = row_map(self.graphs[0])
            return Findings(
                f"rows.parquet maps {len(columns['row']):,} rows to edges.", {}, {"rows": columns}
            )
        if step == ATTRIBUTES:
            from .attributes import join_attributes

            return join_attributes(
                self.graphs[0], self._attributes, self.partition.inputs[0].attributes.attributes
            )
        context = Context(
            self.job.running,
            self.client,
            checkpoint,
            self.job.cluster,
            self.lead,
            keeps_partial=self.client is None,
        )
        return ANALYSES[step].run(self._subject, self.partition.analyses[step], context)

    def _verify(self, found: Mapping[str, Findings]) -> dict[str, Any]:
        """If the job asks for it, check each analysis, and return what was done."""
        names, checks = [step for step in found if step in ANALYSES], {}
        if self.job.running.verify and names:
            from ..algorithms.verification.checks import check_components

            with self._timing("verify"):
                shared = check_components(self.graphs[0]) if self.partition.takes == "one" else {}
                for name in names:
                    checks[name] = shared | ANALYSES[name].verify(
                        self._subject, found[name], self.job.analyses[name]
                    )
                    note(f"Verified {name}: {checks[name]['method']}")
        return checks

    @contextmanager
    def _timing(self, name: str) -> Iterator[None]:
        if request := STOP_REQUEST.get():
            request.deliver()
        start = time.perf_counter()
        yield
        self.timings[name] = time.perf_counter() - start


def _described(name: str, findings: Findings) -> Findings:
    declared = ANALYSES[name].columns
    return replace(
        findings, tables={key: described(each, declared[key]) for key, each in findings.tables.items()}
    )
