"""The rule for running again: which results of a folder stay, and which may be replaced only on request.

A step stays if the graphs' identity and its own settings are as stored. Of a step that stays, each partition
whose rows are unchanged keeps its result. A job without partitions has one, whose rows are in the identity.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple, NoReturn

from harary_kernels import __version__

from ..core.errors import InputError, RunError, UsageError
from ..core.options.base import Options
from ..core.paths import Location
from ..execution.checkpoint import Checkpoint
from ..storage.fingerprint import CHECKSUM, Identity, differences, way_on
from ..storage.folder import OutputFolder
from ..storage.format_1 import CLEANING_DEFAULTS, GRAPH, completed
from ..storage.memo import MEMO
from ..storage.step_results import SavedSteps
from ..storage.tables import has_other_layout
from .claims import check_names, claim_files
from .job import ATTRIBUTES, Job, options_class
from .registry import ANALYSES, is_distributed
from .settings import checksum_of_input, identity_of, joint_checksum, settings_with_contents


class Step(NamedTuple):
    """One step that the folder is to hold: this job's, or one that another job left there."""

    options: Options | None  # None if it never has to be computed again
    settings: Identity
    record: dict[str, Any] | None  # from the folder's summary, if the step stays
    outdated: Sequence[str] = ()  # why computing it now would not give what its settings say


class Plan(NamedTuple):
    identity: Identity
    steps: dict[str, Step]  # in the order of their columns
    unchecked: list[str]  # this job's analyses that stay, and lack the check that it asks for
    replaces: bool  # whether the folder holds anything that does not stay

    @property
    def new(self) -> list[str]:
        return [name for name, step in self.steps.items() if not step.record]

    @property
    def staying(self) -> list[str]:
        return [name for name, step in self.steps.items() if step.record]


class Rerun:
    """A job and its folder, if it has one. Making this refuses files that must not be replaced."""

    def __init__(self, job: Job, folder: OutputFolder | None) -> None:
        self.folder, self.summary, self._reading = (
            folder,
            (folder and folder.summary) or {},
            job.inputs[0].reading,
        )
        self.job = _with_stored_rule(job, self.summary.get("identity", {}))
        self.extras = claim_files(job, folder) if folder else set()
        self._settings = {name: self._read_settings(name, options) for name, options in job.steps.items()}

    @property
    def is_of_another_release(self) -> bool:
        """Whether the folder's input may have been read otherwise than it is now."""
        identity = self.summary.get("identity", {})
        return bool(identity) and (
            self.summary["versions"]["harary"] != __version__ or completed(identity, GRAPH) != identity
        )

    @property
    def has_other_layout(self) -> bool:
        """Whether the stored tables are in parts and the job wants files, or the other way round."""
        return has_other_layout(self.summary.get("tables", {}), self.job.writing.parts)

    @cached_property
    def probe(self) -> Location:
        """A new file in the folder, by which a worker can tell whether it sees that."""
        assert self.folder is not None
        return self.folder.new_probe()

    def is_complete(self) -> bool:
        """Whether nothing is left to do. It hashes the inputs only if all else says so, and parses none."""
        job, held = self.job, self.summary.get("partitions", {})
        if not self.summary or self.is_of_another_release or not all(entry.is_path for entry in job.inputs):
            return False
        plan = self.plan()
        is_open = held.get("failed") or (held.get("gone") and job.running.overwrite)
        has_other_sweep = self.summary["config"].get("sweep") != job.resolved().get("sweep")
        if plan.replaces or plan.unchecked or plan.new or is_open or has_other_sweep or self.has_other_layout:
            return False
        if self.folder and job.is_split and (self.folder.path / MEMO).exists():
            return False  # the memo tells without reading the files
        return self.plan(self.file_checksum()).identity[CHECKSUM] == self.summary["identity"][CHECKSUM]

    def file_checksum(self) -> str:
        return joint_checksum(self.job, [checksum_of_input(entry.source) for entry in self.job.inputs])

    def plan(
        self, checksum: str | None = None, format: str | None = None, compare: Callable[[], list[str]] = list
    ) -> Plan:
        """What to do for an input of this checksum and format, or of the stored ones. It may refuse.

        `compare` says how the stored graph differs from the one that was read, if all else is the same.
        """
        job, summary = self.job, self.summary
        before = completed(summary.get("identity", {}), GRAPH)
        format = format or summary.get("input", {}).get("detected", {}).get("format")
        identity = identity_of(job, checksum or before.get(CHECKSUM), format)
        records = {
            name: record | {"settings": completed(record["settings"], name)}
            for name, record in summary.get("analyses", {}).items()
        }
        if self.folder and summary:
            # With partitions, other rows are no obstacle: they decide which partitions are computed.
            now = {**identity, CHECKSUM: before[CHECKSUM]} if job.is_split else identity
            if obstacles := differences(before, now) or self.folder.damage() or compare():
                self.need_overwrite("other results", obstacles, self._way_on(before, now, records))
                records = {}
            if changed := [f"{name} is changed" for name in sorted(self.folder.changed_extras)]:
                self.need_overwrite("a report or export that is not as Harary wrote it", changed)
        steps = {name: step for name, record in records.items() if (step := self._staying(name, record))}
        new = {
            name: Step(job.steps[name], self._settings[name], None) for name in job.steps if name not in steps
        }
        check_names([name for name in new if name in ANALYSES], {name: records[name] for name in steps})
        unchecked = [
            name
            for name in job.analyses
            if job.running.verify and name in steps and "method" not in (records[name].get("verified") or ())
        ]
        for name in new if checksum else ():
            if checkpoint := self.checkpoint(name, identity):
                checkpoint.check()
        return Plan(identity, steps | new, unchecked, len(steps) < len(summary.get("analyses", ())))

    def checkpoint(self, name: str, identity: Identity) -> Checkpoint | None:
        """Where a step of this job saves its samples. With partitions, whole results are saved instead."""
        job = self.job
        if self.folder is None or job.is_split or not is_distributed(name, job.steps.get(name)):
            return None
        every, overwrite = job.cluster.checkpoint_every, job.running.overwrite
        return Checkpoint(self.folder.path, {**identity, **self._settings[name]}, every, overwrite, name)

    def remove_progress(self, computed: Collection[str], has_published: bool) -> None:
        """Remove what was saved on the way to the folder's results, also if a killed job left it."""
        assert self.folder is not None
        identity = completed(self.folder.saved.summary["identity"], GRAPH)
        for name in self.job.analyses:
            if checkpoint := self.checkpoint(name, identity):
                checkpoint.remove() if name in computed else checkpoint.remove_own()
        if self.job.is_split and has_published:  # or else they may be those of another job
            SavedSteps(self.folder.path).remove()

    def check_unchanged(self, plan: Plan) -> None:
        """Refuse to store what came from a file of attributes, labels or pairs that changed meanwhile."""
        for name, step in plan.steps.items():
            if step.options and not step.outdated and step.options.files():
                for cause in differences(step.settings, self._read_settings(name, step.options)):
                    raise RunError(
                        f"a file changed while it was read: {cause}. Run the job again once it is whole."
                    )

    def need_overwrite(self, what: str, reasons: Sequence[str], way: str = "") -> None:
        """Refuse, unless the job may overwrite. `way` says how to go on with the stored results instead."""
        if not self.job.running.overwrite:
            raise UsageError(
                f"{self.job.output} holds {what}: {'; '.join(reasons)}. "
                f"{way}Use --overwrite to start again, or choose another output folder."
            )

    def refuse_outdated(self, name: str, step: Step) -> NoReturn:
        """Refuse a job whose new partitions need a step that can no longer be computed as it was."""
        raise UsageError(
            f"{self.job.output} holds a result of {name} that new partitions cannot get: "
            f"{'; '.join(step.outdated)}. Restore what it used, or run its own job again with --overwrite."
        )

    def _read_settings(self, name: str, options: Options) -> Identity:
        settings = settings_with_contents(name, options, self._reading)
        if "merges_repeats" in settings and name not in self.job.analyses:  # that is its own job's choice
            settings["merges_repeats"] = self.summary["analyses"][name]["settings"].get(
                "merges_repeats", False
            )
        return settings

    def _staying(self, name: str, record: dict[str, Any]) -> Step | None:
        """The stored step `name`, if it stays. Attributes go when the job that joined them has none now."""
        if name in self._settings:
            if record.get("interrupted"):
                return None
            step = Step(self.job.steps[name], self._settings[name], record)
            changes, way = (
                differences(record["settings"], step.settings),
                way_on(record["settings"], step.settings),
            )
        else:
            config = self.summary["config"]
            last_job = config["analyses"] if name == ATTRIBUTES and config["input"]["attributes"] else ()
            repeated = self._settings.keys() & record.get("joined_for", last_job)
            changes, way = ["they were joined, and are now left out"] * bool(repeated), ""
            step = self._of_another_job(name, record)
        if changes:
            self.need_overwrite(f"another result of {name}", changes, way)
        return None if changes else step

    def _of_another_job(self, name: str, record: dict[str, Any]) -> Step:
        """Such a step keeps its stored settings. New partitions get it too, if its files are as they were."""
        if "options" not in record or not self.job.is_split:
            return Step(None, record["settings"], record)
        options = options_class(name).parse(record["options"])
        try:
            now = self._read_settings(name, options)
        except InputError as error:
            return Step(options, record["settings"], record, [str(error)])
        if (outdated := differences(record["settings"], now)) and self.job.running.overwrite:
            return Step(options, now, None)
        return Step(options, record["settings"], record, outdated)

    def _way_on(self, before: Identity, now: Identity, records: dict[str, Any]) -> str:
        for name in self._settings.keys() & records.keys():
            before, now = {**before, **records[name]["settings"]}, {**now, **self._settings[name]}
        return way_on(before, now)


def _with_stored_rule(job: Job, stored: Identity) -> Job:
    """`job`, with its folder's rule for duplicates if it could not name that without changing its analyses.

    `canonical` keeps repeated rows unless a rule is given. So it goes on in a folder of the earlier default
    only if the rule, which then shapes just the table of edges, is taken from there.
    """
    entry, rule = job.inputs[0], CLEANING_DEFAULTS["duplicates"]
    starts_again = job.running.overwrite and stored.get("zeros") != entry.reading.zeros
    is_open = entry.reading.duplicates is None and "duplicates" not in job.sweep and job.keeps_repeats
    if not is_open or starts_again or job.compares or stored.get("duplicates") != rule:
        return job
    return replace(
        job, inputs=(replace(entry, reading=entry.reading.model_copy(update={"duplicates": rule})),)
    )
