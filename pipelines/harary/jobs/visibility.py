"""Finds out whether a worker sees a partition's files as the client does."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..core.addresses import Address, StandardInput
from ..core.errors import HararyError
from ..core.paths import Location, location
from ..io.open import find_files
from ..storage.files import writing
from ..storage.folder import OutputFolder
from .job import Partition


@dataclass(frozen=True)
class View:
    """What the client sees. A path may name another file on a worker, so each file's version counts."""

    origin: Path  # the working directory
    probe: Location  # a new file in the output folder
    versions: list[Any] | None

    @classmethod
    def of(cls, partition: Partition, probe: Location) -> "View":
        return cls(Path.cwd(), probe, _versions(partition))

    def shared(self, partition: Partition) -> Partition | None:
        """On a worker: `partition` with the paths that it has here, or None if they lead elsewhere."""
        here = partition if self.origin == Path.cwd() else self._from_origin(partition)
        try:
            return (
                here
                if self.versions is not None and self.probe.exists() and _versions(here) == self.versions
                else None
            )
        except OSError:
            return None

    def _from_origin(self, partition: Partition) -> Partition:
        def absolute(path: Any) -> Any:
            return self.origin / found if path and isinstance(found := location(path), Path) else path

        (entry,) = partition.inputs
        joined = entry.attributes.model_copy(update={"attributes": absolute(entry.attributes.attributes)})
        entry = replace(
            entry, source=absolute(entry.source) if entry.is_path else entry.source, attributes=joined
        )
        analyses = {
            name: each.model_copy(update={key: absolute(file) for key, file in each.files().items()})
            for name, each in partition.analyses.items()
        }
        return replace(partition, inputs=(entry,), analyses=analyses, output=absolute(partition.output))


def new_probe(folder: OutputFolder) -> Location:
    """It is in a new draft, and goes with that."""
    folder.start_draft()
    probe = (folder.path / folder.draft / "probe").absolute()
    with writing(folder.path):
        probe.parent.mkdir()
        probe.write_bytes(b"")
    return probe


def _versions(partition: Partition) -> list[Any] | None:
    (entry,) = partition.inputs
    sources = [
        file for each in (entry.attributes, *partition.analyses.values()) for file in each.files().values()
    ]
    sources += [entry.source] * entry.is_path
    try:
        files = [file for source in sources for file in find_files(source)]
        return None if any(isinstance(each, StandardInput) for each in files) else list(map(_version, files))
    except (HararyError, OSError):  # the client then reads it, and says what is wrong
        return None


def _version(file: Location) -> tuple[Any, ...]:
    if isinstance(file, Address):
        return file.name, *file.version()
    found = file.stat()
    return file.name, found.st_size, found.st_mtime_ns
