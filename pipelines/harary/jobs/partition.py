"""Runs a job's analyses on one input: read once, compute what the folder lacks, write once."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Any

from harary_kernels.runtime.compiling import announce_first_use
from harary_kernels.runtime.device import CPU

from .. import io
from ..core.graph import SignedGraph
from ..core.messages import note
from ..core.result import Context, Result
from ..execution.checkpoint import Checkpoint
from ..execution.cluster import open_cluster
from ..storage.fingerprint import Identity
from ..storage.folder import OutputFolder, open_folder
from ..storage.results import stored_result, write_results
from ..storage.saved import SavedResult
from ..storage.summary import base_summary, graph_summary
from .extras import add_extras
from .job import Input, Job
from .registry import ANALYSES
from .rerun import check_no_overlap, graph_identity, outstanding, step_record, step_settings
from .sources import checksum_of, device_for, move_to_gpu_if_deep, read_input

ATTRIBUTES = "attributes"


@dataclass
class InputRun:
    """One input on its way through a job."""

    job: Job
    entry: Input
    client: Any = None  # a Dask client that is already open
    whole: bool = False  # with a cluster: give each analysis to one worker, rather than spread it
    results: dict[str, Result] = field(default_factory=dict)
    timings: dict[str, float] = field(default_factory=dict)
    _checkpoints: dict[str, Checkpoint] = field(default_factory=dict)
    _verified: dict[str, Any] = field(default_factory=dict)
    _device_name: str = "cpu"
    _graph: SignedGraph | None = None

    def graph(self) -> SignedGraph:
        """The input's graph, read now if no step has needed it."""
        return self._graph or self._read(None)

    def in_memory(self) -> dict[str, Result]:
        """Compute every step, and write nothing."""
        attributes = self._attribute_table()
        with self._cluster() as client:
            self._compute(self._read(client), list(self._steps()), client, attributes)
        return self.results

    def into_folder(self) -> SavedResult:
        """Bring the input's output folder up to date."""
        path, running = self.job.folder_of(self.entry), self.job.running
        assert path is not None
        steps = self._steps()
        with open_folder(path, running.overwrite) as folder:
            check_no_overlap(folder, [self.entry])
            extras = self.job.writing.extras | set((folder.summary or {}).get("extras", ()))
            if not self._is_complete(folder, steps):
                folder.claim(["nodes.parquet", "edges.parquet"])
                self._update(folder, steps)
            if not self.results:
                note(f"{path} is complete and up to date, so nothing is computed.")
            add_extras(folder, extras)
            return folder.saved

    def _steps(self) -> dict[str, Identity]:
        """The settings of each analysis, and of the join of attributes if there is one."""
        joins = {} if self.entry.attributes.attributes is None else {ATTRIBUTES: self.entry.attributes}
        return {name: step_settings(options) for name, options in (self.job.graph_analyses | joins).items()}

    def _is_complete(self, folder: OutputFolder, steps: dict[str, Identity]) -> bool:
        """Whether the folder holds every step, as far as that can be told without parsing the input."""
        if folder.summary is None or not self.entry.is_path:
            return False
        identity = graph_identity(io.checksum(self.entry.source), self.entry.reading)
        return not outstanding(folder, identity, steps, self.job.running).steps

    def _update(self, folder: OutputFolder, steps: dict[str, Identity]) -> None:
        running, attributes = self.job.running, self._attribute_table()
        with self._cluster() as client:
            graph = self._read(client)
            checksum = checksum_of(graph)
            identity = graph_identity(checksum, graph.options)
            todo, kept = outstanding(folder, identity, steps, running)
            if not todo:
                return
            # A step that is stored and still outstanding lacks only its check, and must not change.
            stored = kept.get("analyses", {})
            unchecked = [name for name in todo if name in stored and stored[name]["settings"] == steps[name]]
            self.results = {name: stored_result(folder.saved, name, graph) for name in unchecked}
            for name in filter(_spreads, set(todo).difference(unchecked)):
                every = self.job.cluster.checkpoint_every
                self._checkpoints[name] = Checkpoint(
                    folder.path, {**identity, **steps[name]}, every, running.overwrite
                )
                self._checkpoints[name].check()
            self._compute(graph, todo, client, attributes)

        summary = base_summary(self.job.resolved(self.entry), self._device_name) | graph_summary(
            graph, checksum
        )
        records = {name: step_record(identity, steps[name]) | {"device": self._device_name} for name in todo}
        records |= {name: dict(stored[name]) for name in unchecked}
        for name in records.keys() - {ATTRIBUTES}:
            records[name]["verified"] = self._verified.get(name, False)
        summary |= {"identity": identity, "timings": self.timings, "analyses": records}
        write_results(folder, graph, self.results, summary, kept)
        for checkpoint in self._checkpoints.values():
            checkpoint.remove()

    def _attribute_table(self) -> Any:
        """The attributes to join. They are read first, so that a mistake in them costs no work."""
        options = self.entry.attributes
        if options.attributes is None:
            return None
        from ..io.attributes import read_attributes

        return read_attributes(options.attributes, options.attributes_key)

    def _cluster(self) -> AbstractContextManager[Any]:
        if self.job.batch:
            return nullcontext(self.client)
        return open_cluster(self.job.cluster, self.job.running.device, self.client)

    def _read(self, client: Any) -> SignedGraph:
        """The graph. With a cluster the device is the workers', and the graph waits on the host."""
        analyses, requested = self.job.graph_analyses, self.job.running.device
        device = device_for(self.entry, analyses, requested) if client is None else CPU
        with self._timing("read"):
            graph = read_input(self.entry, device)
            device.synchronize()
        if client is None:
            graph = move_to_gpu_if_deep(graph, analyses) if requested == "auto" else graph
            self._device_name = graph.device.name
        else:
            from .offload import workers_device_name

            self._device_name = workers_device_name(client, requested, self.job.cluster.cluster_timeout)
        self._graph = graph
        return graph

    def _compute(self, graph: SignedGraph, todo: list[str], client: Any, attributes: Any) -> None:
        # The analysis that saves checkpoints goes last, so that no later failure can cost its work.
        results = dict(self.results)
        for name in sorted([name for name in todo if name not in results], key=_spreads):
            announce_first_use(graph.device, name)
            with self._timing(name), graph.device.pooled():
                results[name] = self._step(name, graph, client, attributes)
            self.timings |= results[name].timings
        self.results = {name: results[name] for name in todo}
        if self.job.running.verify:
            from ..analyses.balance.verify import verify

            with self._timing("verify"):
                self._verified = verify(graph, self.results, self.job.analyses)

    def _step(self, name: str, graph: SignedGraph, client: Any, attributes: Any) -> Result:
        if name == ATTRIBUTES:
            from ..io.attributes import join_attributes

            return join_attributes(graph, attributes)
        options, running = self.job.analyses[name], self.job.running
        if client is not None and (self.whole or not _spreads(name)):
            from .offload import run_on_worker

            return run_on_worker(client, name, graph, options, running, self.job.cluster.cluster_timeout)
        return ANALYSES[name].module.run(
            graph, options, Context(running, client, self._checkpoints.get(name), self.job.cluster)
        )

    @contextmanager
    def _timing(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.timings[name] = time.perf_counter() - start


def _spreads(step: str) -> bool:
    return step in ANALYSES and ANALYSES[step].distributed
