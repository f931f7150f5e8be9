"""A folder on a file system without flock."""

import errno
import fcntl
import shutil

import pytest

from harary.core.errors import UsageError
from harary.storage import locks
from harary.storage.folder import open_folder


def test_a_live_job_keeps_others_out_and_a_killed_one_does_not(tmp_path, monkeypatch):
    def missing(*_):
        raise OSError(errno.ENOSYS, "not implemented")

    monkeypatch.setattr(fcntl, "flock", missing)
    monkeypatch.setattr(locks, "RENEW_SECONDS", 0.05)
    with open_folder(tmp_path / "live"):
        with pytest.raises(UsageError, match="another job is writing"), open_folder(tmp_path / "live"):
            pass
        killed = shutil.copytree(tmp_path / "live", tmp_path / "killed")
    monkeypatch.setattr(locks, "LEASE_SECONDS", 0.3)
    assert (killed / locks.LEASE).exists()
    with open_folder(killed):
        pass
    assert not (killed / locks.LEASE).exists()
