"""`Spilled`: a table on a worker's disk. Dask itself would spill it only under a memory limit."""

import os
import tempfile
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
from distributed.worker import WORKER_ANY_RUNNING, Worker

from ..core.errors import RunError
from ..core.messages import recording


class Spilled:
    """Its file is in Dask's scratch folder for as long as it lives. On another worker it gets one there."""

    def __init__(self, table: pa.Table) -> None:
        workers = (each for each in Worker._instances if each.status in WORKER_ANY_RUNNING)
        scratch = next((each.local_directory for each in workers), None)
        self._bytes = table.nbytes
        try:
            descriptor, name = tempfile.mkstemp(".arrow", "harary-", scratch)
            self._file = Path(name)
            weakref.finalize(self, self._file.unlink, missing_ok=True)
            os.close(descriptor)
            with pa.OSFile(name, "wb") as file, pa.ipc.new_stream(file, table.schema) as writer:
                writer.write_table(table)
        except OSError as error:
            with suppress(AttributeError):  # the traceback would keep it
                self._file.unlink()
            raise spill_error(error) from None

    def read(self) -> pa.Table:
        """The table, mapped from its file."""
        with pa.memory_map(str(self._file)) as source:
            return pa.ipc.open_stream(source).read_all()

    def __reduce__(self) -> tuple[Any, ...]:
        return Spilled, (self.read(),)

    def __sizeof__(self) -> int:
        """Dask weighs this when it decides whether a task or its input should move."""
        return int(self._bytes)


def spill_error(error: OSError) -> RunError:
    cause = os.strerror(error.errno) if error.errno else "No space left on device"
    return RunError(
        f"a worker cannot spill rows to its disk: {cause}. The workers together need about 50 bytes for "
        "each row, and more for text ids. DASK_TEMPORARY_DIRECTORY, or a worker's --local-directory, "
        "names the place."
    )


def evaluate(function: Callable[..., Any], *inputs: Any) -> Any:
    """Runs on a worker: the value of a `Lazy`. Whoever asked for it reports the progress."""
    with recording([]):
        return function(*(each.read() if isinstance(each, Spilled) else each for each in inputs))


def evaluate_and_spill(function: Callable[..., Any], *inputs: Any) -> Any:
    value = evaluate(function, *inputs)
    return Spilled(value) if isinstance(value, pa.Table) else value
