"""The command line, stopped in every way. Each rerun must end with the tables of an undisturbed run."""

import errno
import json
import os
import shutil
import signal
import tempfile

import psutil
import pytest

import harary
from execution.jobs import running, tables_in, tables_of, wait_until, write_edges
from harary.core.errors import HararyWarning, RunError, UsageError
from harary.execution import sampling
from harary.execution.checkpoint import FILE_NAME

TREES = 30_000


@pytest.fixture(scope="module")
def expected(edges):
    return tables_of(harary.balance(edges, TREES, device="cpu"))


def command(edges, output, *flags):
    return running(
        "execution.slow_command", "balance", edges, "-o", output, "--trees", TREES, "--device", "cpu", *flags
    )


def wait_for_a_checkpoint(process, output):
    wait_until(lambda: (output / FILE_NAME).exists() or process.poll() is not None)
    assert process.poll() is None, process.stderr.read()


def rerun(edges, output, device="cpu", **options):
    """The number of trees that were resumed."""
    harary.balance(edges, TREES, output=output, device=device, **options)
    assert not (output / FILE_NAME).exists()
    return json.loads((output / "summary.json").read_text())["balance"]["resumed_trees"]


@pytest.fixture(scope="module")
def killed(edges, expected, tmp_path_factory):
    """The folder of a job that was killed in mid-run. While it lived, it kept a second job out."""
    output = tmp_path_factory.mktemp("killed")
    with command(edges, output, "--checkpoint-every", 0.01) as process:
        wait_for_a_checkpoint(process, output)
        process.send_signal(signal.SIGSTOP)
        with pytest.raises(UsageError, match="another job is writing"):
            rerun(edges, output)
        process.kill()
        assert process.wait() == -signal.SIGKILL
    return output


@pytest.fixture
def output(killed, tmp_path):
    return shutil.copytree(killed, tmp_path / "output")


def test_a_killed_job_resumes_on_any_device(edges, output, expected, device):
    assert 0 < rerun(edges, output, device.name) < TREES
    assert tables_in(output) == expected


def test_a_checkpoint_cut_short_is_reported_and_not_used(edges, output, expected):
    os.truncate(output / FILE_NAME, (output / FILE_NAME).stat().st_size - 10)
    with pytest.warns(HararyWarning, match="is damaged"):
        assert rerun(edges, output) == 0
    assert tables_in(output) == expected


def test_other_settings_or_another_input_need_overwrite(edges, output, tmp_path):
    with pytest.raises(UsageError, match="trees was 30000, now 64"):
        harary.balance(edges, 64, output=output)
    with pytest.raises(UsageError, match="the input's contents differ"):
        rerun(write_edges(tmp_path / "other.csv", seed=2), output)
    assert harary.balance(edges, 64, output=output, overwrite=True).summary["resumed_trees"] == 0
    assert not (output / FILE_NAME).exists()


def test_a_disk_that_fills_during_the_results_costs_no_work(edges, output, expected, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(sampling, "FINAL_SAVE_SECONDS", 0)
        patch.setattr("harary.storage.tables.write_parquet", full)
        with pytest.raises(RunError, match="No space left on device"):
            rerun(edges, output)
    assert rerun(edges, output) == TREES
    assert tables_in(output) == expected


def test_a_read_only_folder_is_found_before_the_input_is_read(output, tmp_path, monkeypatch):
    def read_only(**_):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS))

    (tmp_path / "broken.csv").write_text("1,2,1\n2,3,what\n")
    before = (output / FILE_NAME).read_bytes()
    monkeypatch.setattr(tempfile, "TemporaryFile", read_only)  # permissions would not stop root
    with pytest.raises(UsageError, match=r"cannot write to the output folder.*Read-only file system"):
        rerun(tmp_path / "broken.csv", output)
    assert (output / FILE_NAME).read_bytes() == before


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    ("number", "flags"),
    [
        pytest.param(signal.SIGINT, [], id="ctrl-c"),
        pytest.param(signal.SIGTERM, ["--workers", 1], id="sigterm with a worker"),
        pytest.param(signal.SIGKILL, ["--workers", 1, "--checkpoint-every", 0.01], id="client killed"),
    ],
)
def test_a_stopped_job_leaves_no_process_or_scratch_and_resumes(
    edges, expected, tmp_path, tmp_path_factory, monkeypatch, number, flags
):
    monkeypatch.setenv("DASK_TEMPORARY_DIRECTORY", str(scratch := tmp_path_factory.mktemp("scratch")))
    with command(edges, tmp_path, *flags) as process:
        assert "drew a batch\n" in process.stderr
        if number == signal.SIGKILL:
            wait_for_a_checkpoint(process, tmp_path)
        children = psutil.Process(process.pid).children(recursive=True)
        # A terminal and Slurm signal every process of a job. The kernel kills one.
        (os.kill if number == signal.SIGKILL else os.killpg)(process.pid, number)
        messages = process.stderr.read()
        wait_until(lambda: all(map(is_gone, children)))
    assert not list(scratch.iterdir())
    if number != signal.SIGKILL:
        assert process.wait() == 128 + number
        assert "The same command resumes" in messages and "Traceback" not in messages
    assert rerun(edges, tmp_path) > 0
    assert tables_in(tmp_path) == expected
