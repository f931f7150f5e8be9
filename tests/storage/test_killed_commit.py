"""A job killed at any step of its commit leaves the old result or the new, and the next job tidies up."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import harary as api
from commands import harary
from graphs import random_rows
from harary.storage.files import replacing


def contents(folder):
    return {file.name: file.name == "summary.json" or file.read_bytes() for file in folder.iterdir()}


def tables_in(folder):
    saved = api.load(folder)
    return {name: saved.table(name) for name in saved.table_names}


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_kill_at_every_step(tmp_path):
    old, new, out = tmp_path / "old.csv", tmp_path / "new.csv", tmp_path / "out"
    for seed, file in enumerate([old, new]):
        np.savetxt(file, random_rows(seed, 20, 50), "%d", ",")
    harary("cluster", old, "-o", out, "--export", "both")
    command = ["balance", new, "--trees", 5, "--overwrite", "--device", "cpu"]
    script = Path(__file__).with_name("killed_at_each_step.py")
    threads = {"NUMBA_THREADING_LAYER": "workqueue", "NUMBA_NUM_THREADS": "1"}  # so that a fork can go on
    subprocess.run(
        [sys.executable, script, out, *map(str, command)],
        check=True,
        capture_output=True,
        env=os.environ | threads,
    )

    undisturbed, killed = tmp_path / "out-undisturbed", list(tmp_path.glob("out.*"))
    assert (
        len(killed) > 25
        and "clusters.csv" not in contents(undisturbed)
        and "trees.csv" in contents(undisturbed)
    )
    for folder in killed:
        if (folder / "summary.json").exists():
            assert tables_in(folder) in (tables_in(out), tables_in(undisturbed))
        harary(*command, "-o", folder)
        assert contents(folder) == contents(undisturbed), folder.name


def test_a_draft_of_a_dead_writer_goes_and_that_of_a_live_one_stays(tmp_path):
    dead = subprocess.Popen([sys.executable, "-c", ""])
    dead.wait()
    for process in (dead.pid, os.getppid()):
        (tmp_path / f".out.{process}.draft.csv").touch()
    with replacing(tmp_path / "out.csv") as draft:
        draft.touch()
    assert {file.name for file in tmp_path.iterdir()} == {"out.csv", f".out.{os.getppid()}.draft.csv"}
