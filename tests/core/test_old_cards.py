"""A card that is too old for the installed CUDA is found at install and before any kernel is compiled."""

import os
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

from harary.core import devices
from harary.core.errors import UsageError


@pytest.mark.parametrize(
    ("card", "cuda", "words"),
    [
        ("70", 13000, "7.0, and CUDA 13 needs 7.5.*cuda12"),
        ("61", 12090, "6.1, and CUDA 12 needs 7.0.*--device cpu"),
    ],
)
def test_auto_takes_the_cpu_and_gpu_says_why(card, cuda, words, monkeypatch):
    runtime = SimpleNamespace(getDeviceCount=lambda: 1, runtimeGetVersion=lambda: cuda)
    cupy = SimpleNamespace(
        cuda=SimpleNamespace(runtime=runtime, Device=lambda: SimpleNamespace(compute_capability=card))
    )
    monkeypatch.setattr(devices, "GPU", SimpleNamespace(xp=cupy))
    monkeypatch.setattr(devices, "has_cupy", lambda: True)
    monkeypatch.setattr(devices, "gpu_problem", devices.gpu_problem.__wrapped__)
    assert devices.choose_device("auto", 100).name == "cpu"
    with pytest.raises(UsageError, match=words):
        devices.choose_device("gpu", 100)


@pytest.mark.skipif(shutil.which("make") is None, reason="needs make")
@pytest.mark.parametrize(
    ("driver", "cards", "extra"),
    [
        ("13.0", "9.0", "[cuda13]"),
        ("13.0", "10.0 7.0", "[cuda12]"),
        ("12.4", "8.0", "[cuda12]"),
        ("13.0", "6.1", ""),
    ],
)
def test_make_installs_what_the_oldest_card_can_run(driver, cards, extra, tmp_path):
    tool = tmp_path / "nvidia-smi"
    tool.write_text(
        f'#!/bin/sh\nif [ $# = 0 ]; then echo "CUDA Version: {driver}"; else printf "%s\\n" {cards}; fi\n'
    )
    tool.chmod(0o755)
    command = ["make", "--dry-run", "run", f"VENV={tmp_path / 'venv'}"]
    environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    planned = subprocess.run(
        command, cwd=Path(__file__).parents[2], env=environment, capture_output=True, text=True
    )
    assert f"--editable '.{extra}'" in planned.stdout
