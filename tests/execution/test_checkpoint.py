"""The checkpoint file: what it keeps, whose it is, and what happens when it or the disk is damaged."""

import errno
import json
import os
import shutil
import warnings
import zipfile
from pathlib import Path

import numpy as np
import pytest

import harary
from execution.jobs import tables_in, tables_of
from execution.toy import Toy, assert_exact
from harary.core.errors import HararyWarning, RunError, UsageError
from harary.execution.checkpoint import Checkpoint, Progress
from harary.execution.tally import Tally
from harary_kernels.runtime.device import CPU

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1" / "interrupted"


def save(checkpoint, trees):
    checkpoint.save(Progress(Toy().run(range(trees)), 1000))


def test_values_types_gaps_and_goal_come_back(checkpoint, device):
    columns = {"small": np.array([1, 2], np.int32), "share": np.array([0.5, -1.5]), "none": np.zeros(0, bool)}
    counts = {"large": [2**40, 0], "negative": [-3, 3], "small": [1, 200]}
    rows = {range(2): columns, range(70, 72): columns}
    checkpoint.save(
        Progress(Tally({name: device.put(np.array(each)) for name, each in counts.items()}, rows), 99)
    )
    tally, goal = checkpoint.load()
    assert (goal, tally.spans) == (99, list(rows))
    assert {name: each.tolist() for name, each in tally.counts.items()} == counts
    for name, column in columns.items():
        np.testing.assert_array_equal(tally.rows[range(70, 72)][name], column, strict=True)


@pytest.mark.parametrize(
    ("change", "words"),
    [({"trees": 2000}, "trees was 1000, now 2000"), ({"input_checksum": "x"}, "input's contents differ")],
)
def test_another_jobs_checkpoint_is_refused_unless_overwritten(checkpoint, tmp_path, change, words):
    save(checkpoint, 100)
    other = {"input_checksum": "abc", "trees": 1000} | change
    with pytest.raises(UsageError, match=f"{words}.*--overwrite"):
        Checkpoint(tmp_path, other, 60, overwrite=False).check()
    assert Checkpoint(tmp_path, other, 60, overwrite=True).load().tally.samples == 0


def test_overwrite_still_resumes_a_matching_checkpoint(tmp_path):
    identity = {"labels": ("a", "b")}
    save(Checkpoint(tmp_path, identity, 60, overwrite=False), 100)
    assert Checkpoint(tmp_path, identity, 60, overwrite=True).load().tally.samples == 100


def test_a_later_format_is_refused_and_kept(checkpoint):
    with zipfile.ZipFile(checkpoint.path, "w") as archive:
        archive.writestr("header.json", json.dumps({"format_version": 2}))
    with pytest.raises(UsageError, match="format 2, which needs a later release"):
        checkpoint.check()
    assert checkpoint.path.exists()


def test_no_cut_and_no_changed_byte_gives_a_wrong_tally(checkpoint):
    save(checkpoint, 10)
    whole = checkpoint.path.read_bytes()
    cut = [whole[:length] for length in range(0, len(whole), 7)]
    changed = [
        whole[:at] + bytes([whole[at] ^ 1 << at % 8]) + whole[at + 1 :] for at in range(0, len(whole), 3)
    ]
    for content in cut + changed:
        checkpoint.path.write_bytes(content)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", HararyWarning)
            tally, goal = checkpoint.load()
        if caught:
            assert "is damaged" in str(caught[0].message) and (tally.samples, goal) == (0, 0)
        else:  # the byte was in a field of the archive that holds no data, such as a date
            assert len(content) == len(whole) and goal == 1000
            assert_exact(tally.to(CPU), 10)


def test_a_full_disk_leaves_the_last_checkpoint(checkpoint, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    save(checkpoint, 100)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(RunError, match="No space left on device"):
        save(checkpoint, 200)
    assert_exact(checkpoint.load().tally.to(CPU), 100)
    assert list(tmp_path.iterdir()) == [checkpoint.path]


def test_a_checkpoint_of_format_1_resumes(tmp_path, device):
    """The fixture is never written again: if this fails, users' checkpoints no longer resume."""
    edges = FORMAT_1 / "edges.csv"
    shutil.copy(FORMAT_1 / "harary.checkpoint", tmp_path)
    made_with = {"duplicates": "first", "zeros": "positive"}
    resumed = harary.balance(edges, 300, output=tmp_path, device=device.name, **made_with)
    assert resumed.summary["resumed_trees"] == 128
    assert tables_in(tmp_path) == tables_of(harary.balance(edges, 300, **made_with))
    assert not (tmp_path / "harary.checkpoint").exists()
