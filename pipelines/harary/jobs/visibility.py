"""Finds out whether a worker sees a job's files as the client does."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..core.addresses import StandardInput
from ..core.errors import HararyError
from ..core.paths import Location, location, version_of
from ..io.open import find_files
from .job import Job


@dataclass(frozen=True)
class View:
    """What the client sees. A path may name another file on a worker, so each file's version counts."""

    origin: Path  # the working directory
    probe: Location  # a new file in the output folder
    versions: list[Any] | None

    @classmethod
    def of(cls, job: Job, probe: Location) -> "View":
        return cls(Path.cwd(), probe, _versions(job))

    def shared(self, job: Job) -> Job | None:
        """On a worker: `job` with the paths that it has here, or None if they lead elsewhere."""
        here = job if self.origin == Path.cwd() else self._from_origin(job)
        try:
            return (
                here
                if self.versions is not None and self.probe.exists() and _versions(here) == self.versions
                else None
            )
        except OSError:
            return None

    def _from_origin(self, job: Job) -> Job:
        def absolute(path: Any) -> Any:
            return self.origin / found if path and isinstance(found := location(path), Path) else path

        (entry,) = job.inputs
        joined = entry.attributes.with_files(absolute)
        entry = replace(
            entry, source=absolute(entry.source) if entry.is_path else entry.source, attributes=joined
        )
        analyses = {name: each.with_files(absolute) for name, each in job.analyses.items()}
        return replace(job, inputs=(entry,), analyses=analyses, output=absolute(job.output))


def _versions(job: Job) -> list[Any] | None:
    (entry,) = job.inputs
    sources = [*job.named_files(), *[entry.source] * entry.is_path]
    try:
        files = [file for source in sources for file in find_files(source)]
        return (
            None
            if any(isinstance(each, StandardInput) for each in files)
            else [(each.name, *version_of(each)) for each in files]
        )
    except (HararyError, OSError):  # the client then reads it, and says what is wrong
        return None
