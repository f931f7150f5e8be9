"""Running again: which of a partition's steps its folder holds, and whether the rest may be written."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..core.errors import RunError, UsageError
from ..core.graph import GRAPH_COLUMNS
from ..core.messages import warn
from ..core.options.base import Options
from ..core.options.output import RowMapOptions
from ..core.options.reading import ReadOptions
from ..core.paths import Location, is_within, location
from ..execution.checkpoint import Checkpoint
from ..io import Source
from ..io.open import below, find_files, holds_data
from ..storage.fingerprint import CHECKSUM, NAMES, Identity, differences, fingerprint
from ..storage.folder import OutputFolder, Summary
from ..storage.results import SHARED
from ..storage.saved import EXTRAS
from .extras import file_names, orphans_in
from .job import Job, Partition
from .registry import ANALYSES, is_distributed

ATTRIBUTES, ROW_MAP = "attributes", "row_map"


class Plan(NamedTuple):
    identity: Identity
    compute: list[str]
    verify: list[str]  # steps that are stored, and lack only their check
    kept: Summary  # the folder's summary, with only the steps that stay
    rewrite: bool  # whether the tables change
    checkpoints: dict[str, Checkpoint]

    @property
    def is_empty(self) -> bool:
        return not (self.rewrite or self.verify)


def steps_of(partition: Partition) -> dict[str, Options]:
    """Its analyses, and the join of attributes and the row map if it has them."""
    joined, steps = partition.inputs[0].attributes, dict(partition.analyses)
    if joined.attributes and partition.takes == "one":
        steps[ATTRIBUTES] = joined
    return steps | ({ROW_MAP: RowMapOptions(row_map=True)} if partition.row_map else {})


class Rerun:
    """A partition and its folder. Making one refuses, before any work, files that must not be replaced."""

    def __init__(self, job: Job, partition: Partition, folder: OutputFolder) -> None:
        self._job, self._partition, self._folder = job, partition, folder
        self._summary = folder.summary or {}
        self._settings = self._read_settings()
        self.extras = job.writing.extras.union(self._summary.get("extras", ()))
        if not self._summary and job.running.overwrite:
            orphans = orphans_in(folder.path)
            folder.own.update(*orphans.values())
            self.extras |= {kind for kind in EXTRAS if orphans.get(kind)}
        tables = {table for name in partition.analyses for table in ANALYSES[name].columns}
        if partition.takes != "one":
            self.extras.discard("graphml")
            if job.writing.export == "both" and not job.graph_analyses:
                warn("A comparison has no GraphML form, so it is exported as CSV alone.")
        else:
            tables |= {*SHARED, *["bad_rows"] * (partition.inputs[0].reading.bad_rows == "skip")}
            tables |= {"rows"} if partition.row_map else set()
        self._check_no_overlap()
        folder.claim(f"{table}.parquet" for table in sorted(tables))
        every = tables.union(self._summary.get("tables", ()))
        folder.claim(name for kind in sorted(self.extras) for name in file_names(kind, sorted(every)))

    def is_complete(self) -> bool:
        """Whether nothing is left to do. It hashes the inputs only if all else says so, and parses none."""
        if not self._summary or not all(entry.is_path for entry in self._partition.inputs):
            return False
        return self.plan(None).is_empty and self.plan(self.file_checksums()).is_empty

    def file_checksums(self) -> list[str]:
        return [_checksum(entry.source) for entry in self._partition.inputs]

    def plan(self, checksums: Sequence[str] | None) -> Plan:
        """What to do for inputs with these checksums, or with the stored ones. It may need `overwrite`."""
        identity, running, stored = (
            self._identity(checksums),
            self._job.running,
            self._summary.get("analyses", {}),
        )
        if self._summary and (
            obstacles := differences(self._summary.get("identity", {}), identity) or self._folder.damage()
        ):
            self.need_overwrite("other results", obstacles)
            stored = {}
        staying = {name: record for name, record in stored.items() if self._stays(name, record)}
        compute = [name for name in self._settings if name not in staying]
        _check_names([name for name in compute if name in ANALYSES], staying)
        unchecked = [
            name for name in self._partition.analyses if name in staying and not _is_verified(staying[name])
        ]
        checkpoints = {
            name: self._checkpoint(name, identity)
            for name in compute
            if is_distributed(name, self._partition.analyses.get(name))
        }
        for checkpoint in checkpoints.values():
            checkpoint.check()
        kept = self._summary | {"analyses": staying} if stored else {}
        rewrite = bool(compute) or staying != stored
        return Plan(identity, compute, unchecked if running.verify else [], kept, rewrite, checkpoints)

    def check_unchanged(self) -> None:
        """Refuse to store what came from a table of attributes or labels that was replaced meanwhile."""
        for step, settings in self._read_settings().items():
            for cause in differences(self._settings[step], settings):
                raise RunError(
                    f"a file changed while it was read: {cause}. Run the job again once it is whole."
                )

    def remove_checkpoints(self) -> None:
        """Remove those of the steps that the folder now holds, also if a job was killed before it could."""
        for name, options in self._partition.analyses.items():
            if is_distributed(name, options):
                self._checkpoint(name, self._folder.saved.summary["identity"]).remove_own()

    def _read_settings(self) -> dict[str, Identity]:
        reading = self._partition.inputs[0].reading
        return {
            step: settings_of(step, options, reading) for step, options in steps_of(self._partition).items()
        }

    def _checkpoint(self, name: str, identity: Identity) -> Checkpoint:
        every, overwrite = self._job.cluster.checkpoint_every, self._job.running.overwrite
        return Checkpoint(self._folder.path, {**identity, **self._settings[name]}, every, overwrite, name)

    def record(self, step: str, identity: Identity) -> dict[str, Any]:
        """What a summary keeps of a step, so that a later job can recognise it."""
        settings = self._settings[step]
        record = {"fingerprint": fingerprint({**identity, **settings}), "settings": settings}
        return record | (
            {"joined_for": list(self._partition.analyses)} if step == ATTRIBUTES else {"verified": False}
        )

    def _identity(self, checksums: Sequence[str] | None) -> Identity:
        """What fixes the graphs. In a comparison names count too, because the table of classes lists them."""
        inputs, stored = self._partition.inputs, self._summary.get("identity", {}).get(CHECKSUM)
        reading = inputs[0].reading
        if self._partition.takes == "one":
            duplicates = reading.duplicates or "first"  # unset, it only adds a warning
            return (
                {CHECKSUM: checksums[0] if checksums else stored}
                | reading.settings()
                | {"duplicates": duplicates}
            )
        each = [[str(entry.source) if entry.is_path else None, entry.reading.settings()] for entry in inputs]
        checksum = fingerprint({"inputs": checksums}) if checksums else stored
        return {CHECKSUM: checksum} | reading.settings() | {NAMES: fingerprint({"inputs": each})[:12]}

    def _stays(self, step: str, record: dict[str, Any]) -> bool:
        """Other jobs' steps stay. Attributes go when the job that joined them is run again without."""
        if step in self._settings:
            if record.get("interrupted"):
                return False
            changes = differences(record["settings"], self._settings[step])
        else:
            config = self._summary["config"]
            last_job = config["analyses"] if step == ATTRIBUTES and config["input"]["attributes"] else ()
            repeated = self._settings.keys() & record.get("joined_for", last_job)
            changes = ["they were joined, and are now left out"] if repeated else []
        if changes:
            self.need_overwrite(f"another result of {step}", changes)
        return not changes

    def need_overwrite(self, what: str, reasons: list[str]) -> None:
        if not self._job.running.overwrite:
            raise UsageError(
                f"{self._folder.path} holds {what}: {'; '.join(reasons)}. "
                "Use --overwrite, or choose another output folder."
            )

    def _check_no_overlap(self) -> None:
        """Refuse a job whose results would replace its input, or be read as part of it the next time."""
        output = self._folder.path.resolve()
        results = {output / name for name in self._folder.own}
        for entry in self._partition.inputs:
            named = [
                entry.attributes,
                *(self._partition.analyses.values() if self._partition.takes == "one" else ()),
            ]
            files: list[Location] = [file for each in named for file in each.files().values()]
            if entry.is_path:
                files += find_files(entry.source)
                source = location(entry.source).resolve()
                if is_within(output, source) and holds_data(below(output, source)):
                    raise UsageError(
                        f"results in {self._folder.path} would become part of the input {entry.source}. "
                        "Choose an output folder outside it."
                    )
            for file in files:
                if file.resolve() in results:
                    raise UsageError(
                        f"{file} is an input, and also a result that this job would replace. "
                        "Choose another output folder."
                    )


def _is_verified(record: dict[str, Any]) -> bool:
    """Release 0.1 named no method, and for most analyses checked only the components."""
    return "method" in (record.get("verified") or ())


def _check_names(new: list[str], staying: Summary) -> None:
    """Refuse analyses that would give a table, or a column of a shared table, the same name."""
    given: dict[str, dict[str, Any]] = {"the graph": GRAPH_COLUMNS}
    given |= {step: each.get("columns", {}) | dict.fromkeys(each["tables"]) for step, each in staying.items()}
    given.pop(ROW_MAP, None)  # its table is among the graph's
    given |= {name: dict(ANALYSES[name].columns) for name in new}
    owners: dict[str, str] = {}
    for step, tables in given.items():
        for table, columns in tables.items():
            for what in (
                [f"column {name!r} of {table}" for name in columns]
                if table in SHARED
                else [f"table {table!r}"]
            ):
                if owners.setdefault(what, step) != step:
                    raise UsageError(
                        f"{owners[what]} and {step} both give the {what}, so one folder cannot hold both"
                    )


def settings_of(step: str, options: Options, reading: ReadOptions) -> Identity:
    """What fixes one step's result on a given graph. A file counts by its contents, not by its name."""
    settings = options.settings()
    if step in ANALYSES and ANALYSES[step].keeps_repeats and reading.duplicates:
        settings["merges_repeats"] = True  # for the graph itself, no rule is the same as "first"
    for key, value in options.files().items():
        if key in settings:
            settings[key] = [_checksum(file) for file in (value if isinstance(value, tuple) else [value])]
    return settings


def _checksum(path: Any) -> str:
    with Source(path) as source:
        return source.checksum()
