"""`warm` leaves nothing for ordinary jobs to compile. The caches stay as they are, so no test starts cold."""

import subprocess
import sys

import pytest

import harary as api
from commands import harary
from harary.jobs import rehearsals
from harary.jobs.registry import ANALYSES

# A kernel has a signature for each way in which this process has called it, compiled now or before.
PROGRAM = """
import gc, pathlib, warnings
import numpy as np, harary
from harary.jobs import rehearsals
from harary.jobs.registry import ANALYSES
from harary_kernels.runtime.subroutines import Kernel

def signatures():
    return {(k.py_func, s) for k in gc.get_objects() if type(k) is Kernel for s in k.signatures}

names = [name for name in ANALYSES if name != "predict"]  # whose library takes seconds to import
rehearsals.write_inputs(pathlib.Path())
del rehearsals._READINGS[0]["report"]
rehearsals.rehearse(pathlib.Path(), rehearsals.tasks_for(names, ["cpu"]))
before = signatures()

warnings.simplefilter("ignore")
a, b, key = np.random.default_rng(1).integers(0, 14, (3, 60))
texts = {"source": [f"v{each}" for each in a], "target": [f"v{each}" for each in b], "weight": key / 3 - 2}
integers = {"source": a * 10**12, "target": b * 10**12, "sign": 1 - key % 2 * 2, "key": key % 3}
for name in names:
    call, inputs = getattr(harary, name.replace("-", "_")), ANALYSES[name].inputs
    call(*{"one": [texts], "pair": [texts, texts], "many": [[texts, texts]]}[inputs], device="cpu")
    if inputs == "one":
        call(integers, by="key", device="cpu")
assert len(before) > 50
exit("\\n".join(sorted(f"{f.__module__}.{f.__name__}{s}" for f, s in signatures() - before)) or None)
"""


def test_ordinary_jobs_call_no_kernel_in_a_way_that_the_rehearsals_do_not(tmp_path):
    ended = subprocess.run([sys.executable, "-c", PROGRAM], cwd=tmp_path, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
    assert rehearsals.REHEARSALS.keys() == ANALYSES.keys()


def test_the_command_leaves_no_files_and_reports_a_failure(tmp_path, monkeypatch, device):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr(rehearsals, "tasks_for", lambda names, on: [f"{names[0]}:{on[0]}:first"])
    assert f"for the {device.name.upper()}." in harary("warm", "match", "--device", device.name).stdout
    monkeypatch.setattr(rehearsals, "tasks_for", lambda *_: ["nothing:cpu:first"])
    with pytest.raises(api.RunError, match="could not be compiled: KeyError: 'nothing'"):
        api.warm(["match"], "balanced_subgraph", device="cpu")
    assert not any(tmp_path.iterdir())
    assert "Did you mean 'cluster'" in harary("warm", "clustre", code=2).stderr
