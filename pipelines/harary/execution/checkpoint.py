"""`Checkpoint`: the saved progress of one job in its output folder."""

import json
from contextlib import suppress
from typing import Any, NamedTuple

from ..core.errors import RunError, UsageError
from ..core.messages import warn
from ..core.paths import Location
from ..storage.files import local_copy, replacing, writing
from ..storage.fingerprint import Identity, differences, way_on
from ..storage.format_1 import GRAPH, completed
from . import checkpoint_file
from .checkpoint_file import FORMAT_VERSION, DamagedError
from .tally import Tally

FILE_NAME = "harary.checkpoint"


class Progress(NamedTuple):
    tally: Tally
    goal: int  # the number of samples that the run was working toward


class Checkpoint:
    """The caller holds the folder's lock. `every` is the time between saves, in seconds."""

    def __init__(
        self, folder: Location, identity: Identity, every: float, overwrite: bool, analysis: str = "balance"
    ) -> None:
        self.path = folder / (FILE_NAME if analysis == "balance" else f"harary-{analysis}.checkpoint")
        self.every = every
        self._identity = json.loads(json.dumps(dict(identity)))  # in the form in which it is read back
        self._overwrite, self._analysis = overwrite, analysis

    def check(self) -> None:
        """Refuse a checkpoint of another job, unless it may be overwritten. Only its header is read."""
        with suppress(DamagedError):  # `load` reports it
            self._own_header()

    def load(self) -> Progress:
        """This job's saved progress, or none at all if there is no whole checkpoint of it."""
        try:
            if header := self._own_header():
                with local_copy(self.path) as copy:
                    return Progress(checkpoint_file.read_tally(copy, header), header["goal"])
        except DamagedError:
            warn(f"{self.path} is damaged and is not used. The run starts from the beginning.")
        return Progress(Tally(), 0)

    def save(self, progress: Progress) -> None:
        """Replace the checkpoint in one step. If that fails, the last one is left as it was."""
        try:
            with writing(self.path):
                self.path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(self.path) as draft, draft.open("wb") as file:
                checkpoint_file.write(file, self._identity, progress.goal, progress.tally)
        except RunError as error:
            raise RunError(
                f"cannot save the checkpoint {str(error).removeprefix('cannot write ')}. "
                "Any earlier checkpoint is intact, and the same command resumes from it."
            ) from None

    def remove(self) -> None:
        self.path.unlink(missing_ok=True)
        (self.path.parent / f".{FILE_NAME}.partial").unlink(missing_ok=True)  # release 0.1's draft

    def remove_own(self) -> None:
        """Remove it unless it is that of another run."""
        with suppress(UsageError, DamagedError):
            if self._own_header() or not self.path.exists():
                self.remove()

    def _own_header(self) -> dict[str, Any] | None:
        """The header of this job's checkpoint, or None if there is none or one that may be overwritten."""
        try:
            header = checkpoint_file.read_header(self.path)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise UsageError(f"cannot read the checkpoint {self.path}: {error.strerror}") from None
        way = ""
        if header["format_version"] == FORMAT_VERSION:
            stored, wanted = (
                completed(each, GRAPH, self._analysis) for each in (header["identity"], self._identity)
            )
            causes, way = differences(stored, wanted), way_on(stored, wanted)
        else:
            causes = [f"it has format {header['format_version']!r}, which needs a later release of Harary"]
        if causes and not self._overwrite:
            raise UsageError(
                f"{self.path} is the checkpoint of another run: {'; '.join(causes)}. "
                f"{way}Use --overwrite to discard it, or choose another output folder."
            )
        return None if causes else header
