"""Decides whether an input is read in pieces, or in one pass by the process that leads its job."""

from harary_kernels.runtime.device import CPU, Device

from ..core.addresses import Address, StandardInput
from ..core.memory import room_on
from ..core.options.reading import ReadOptions
from ..execution.executor import Executor
from ..io import Source
from ..io.formats import TABLES
from ..io.objects.dask_frames import is_dask_frame
from ..io.source import sample_of, with_keys
from ..io.table.folders import folder_keys
from ..storage.memo import Memo
from .job import Job
from .scanning import Scan

PIECE_ROWS = {"cpu": 2**20, "gpu": 2**23}  # and those of a bucket
PIECES = 500  # past which pieces grow, since a shuffle's cost grows with the square of their number
MOST_GROWTH = 8
HOST_BYTES_PER_ROW = 200  # with which one process reads and regroups a log at ease


def has_keys_in_folders(job: Job, source: Source) -> bool:
    """Whether Hive folders give each file one value of every key, and the job has a folder for a memo."""
    keys = {key.casefold() for key in job.split.keys}
    return bool(keys and job.output and _can_be_reopened(source)) and all(
        keys <= set(map(str.casefold, folder_keys(file))) for file in source.files
    )


def scanned(
    job: Job, source: Source, reading: ReadOptions, device: Device, executor: Executor, is_in_folders: bool
) -> Scan | None:
    """The input of `job` in pieces, if that pays and every worker can read them."""
    rows = PIECE_ROWS[executor.device_name(device)]
    if not is_dask_frame(source.given):
        if not (is_in_folders or (_can_be_reopened(source) and _pays(job, source, reading, rows, executor))):
            return None
        if not executor.sees([each.path.absolute() for each in sample_of(source.files)]):
            return None
        rows *= 1 if is_in_folders else min(max(source.estimate_rows() // (PIECES * rows), 1), MOST_GROWTH)
    memo = Memo(job.output if is_in_folders else None, job.running.overwrite)
    on = job.running.device if executor.device else device.name
    scan = Scan(source, with_keys(reading, job.split.keys), rows, on, executor, memo)
    return None if scan.declares_vertices else scan


def _can_be_reopened(source: Source) -> bool:
    paths = [each.path for each in source.files]
    return bool(paths) and not any(
        isinstance(each, StandardInput) or (isinstance(each, Address) and each.is_on_web) for each in paths
    )


def _pays(job: Job, source: Source, reading: ReadOptions, piece_rows: int, executor: Executor) -> bool:
    """A client reads nothing that its workers can. A lead alone has only its memory to gain."""
    if executor.device is None or not (executor.is_client or source.estimate_rows() > 1.5 * piece_rows):
        return False
    if not executor.other_workers:
        room = min(executor.memory_limit, room_on(CPU))
        if not (job.split.by or job.split.window) or HOST_BYTES_PER_ROW * source.estimate_rows() < room:
            return False
    return source.check(reading, job.split.keys)["format"] in TABLES
