"""Keeps a second job out of a folder: with `flock` where there is one, and elsewhere with a lease."""

import errno
import fcntl
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from ..core.addresses import Address
from ..core.deadline import Deadline
from ..core.errors import RunError, UsageError
from ..core.messages import note
from ..core.paths import Location

LOCK, LEASE = ".harary.lock", ".harary.lease"
RENEW_SECONDS = 2.0  # at least, between two writes. Google's store allows one a second
LEASE_SECONDS = 15.0  # without a renewal, after which the holder counts as dead


@contextmanager
def locking(folder: Location) -> Iterator[Callable[[], None]]:
    """Yield a check to call before each change. It raises if another job has taken the folder."""
    if not isinstance(folder, Address):
        with (folder / LOCK).open("ab") as file:
            if _flock(file.fileno(), folder):
                yield lambda: None
                return
    lease = _Lease(folder)
    try:
        yield lease.renew
    finally:
        lease.release()


def _flock(descriptor: int, folder: Location) -> bool:
    """Whether the file system has locks. The operating system drops that of a job that is killed."""
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise _busy(folder) from None
    except OSError as error:
        if error.errno in (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP):
            return False
        raise
    return True


class _Lease:
    """A file that its holder keeps changing. Others watch it for a change, so no two clocks need agree."""

    def __init__(self, folder: Location) -> None:
        self._folder, self._file, self._name = folder, folder / LEASE, uuid.uuid4().hex.encode()
        self._turn, self._ended = threading.Lock(), threading.Event()
        if self._read() is not None or not self._create():  # a store may not honour "only if new"
            self._take_over()
        self._due = Deadline(RENEW_SECONDS)
        self._renewer = threading.Thread(target=self._keep, daemon=True)
        self._renewer.start()

    def renew(self) -> None:
        with self._turn:
            if not self._is_own():
                raise RunError(f"another job took over {self._folder} while this one was silent")
            if self._due.expired:  # until then, no other job can have waited long enough to take over
                self._file.write_bytes(self._stamp())
                self._due = Deadline(RENEW_SECONDS)

    def release(self) -> None:
        self._ended.set()
        self._renewer.join(LEASE_SECONDS)
        with suppress(OSError):
            if not self._renewer.is_alive() and self._is_own():
                self._file.unlink()

    def _create(self) -> bool:
        try:
            if isinstance(self._file, Address):
                self._file.write_bytes(self._stamp(), only_if_new=True)
            else:
                with self._file.open("xb") as file:
                    file.write(self._stamp())
        except OSError:
            if not self._file.exists():
                raise
            return False
        return True

    def _take_over(self) -> None:
        note(f"Waiting up to {LEASE_SECONDS:g} s to see whether the last job in {self._folder} still runs")
        seen, deadline = self._read(), Deadline(LEASE_SECONDS)
        while seen is not None and not deadline.expired:
            time.sleep(RENEW_SECONDS / 2)
            if (now := self._read()) not in (seen, None):
                raise _busy(self._folder)
            seen = now
        self._file.write_bytes(self._stamp())
        time.sleep(RENEW_SECONDS)  # of two jobs that take over at once, the later one stays
        if not self._is_own():
            raise _busy(self._folder)

    def _keep(self) -> None:
        while not self._ended.wait(RENEW_SECONDS / 2):
            with suppress(OSError, RunError):  # the next change meets it
                self.renew()

    def _stamp(self) -> bytes:
        return b"%s %d" % (self._name, time.monotonic_ns())

    def _is_own(self) -> bool:
        return (self._read() or b"").startswith(self._name)

    def _read(self) -> bytes | None:
        with suppress(FileNotFoundError):
            return self._file.read_bytes()
        return None


def _busy(folder: Location) -> UsageError:
    return UsageError(f"another job is writing to {folder}. Wait for it, or choose another folder.")
