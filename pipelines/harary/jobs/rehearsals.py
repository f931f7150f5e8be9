"""Small jobs that between them call each kernel with the types that ordinary jobs do.

Run as a program, this is one process of `warming.py`. It takes the rehearsals that no other has begun.
"""

import sys
import warnings
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from ..core.errors import HararyWarning
from ..core.log import messages_as_asked
from .job import Job
from .registry import ANALYSES
from .runner import run_input

READING = "reading"
TURNS = {"first": slice(1), "others": slice(1, None)}
_WINDOWS = {"time": "time", "window": "1y"}
_READINGS: list[dict[str, Any]] = [
    {"text_ids": True, "report": True},
    {"bipartite": True},
    {"project": "source", "agreement_threshold": "mean"},
    {"project": "source", "backbone": "sdsm"},
]

# By analysis, the slowest to compile first: the options of each job, and its input if not "small".
REHEARSALS: dict[str, list[dict[str, Any]]] = {
    "cluster": [{}, {"lower_bound": True}, {"clusters": 2}, _WINDOWS, {"input": "large", "time_limit": 0.3}],
    "frustration": [{}, {"weighted": True}, {"null": 2}, {"directed": True}, _WINDOWS],
    "canonical": [{}, {"input": "ring"}, {"input": "ring", "signs": True, "directed": True}, _WINDOWS],
    "balance": [
        {"trees": 4},
        {"trees": 4, "components": "all"},
        {"trees": 4} | _WINDOWS,
        *({"trees": 4, "sampler": name} for name in ("random-bfs", "mst", "uniform", "dfs")),
    ],
    "isomorphic": [{}, {"input": "ring"}, {"input": "ring", "switching": True}],
    "classes": [{"input": "ring"}, {"input": "ring", "hash": True}],
    "triangles": [{"null": 2, "directed": True}, {"null": 2, "null_model": "degree"}, _WINDOWS],
    "balanced-subgraph": [{}, _WINDOWS],
    "poles": [{}, _WINDOWS],
    "match": [{}, {"rule": "rama"}, _WINDOWS],
    "centrality": [{}, _WINDOWS],
    "predict": [{"holdout": 0.2}],
}


def write_inputs(folder: Path) -> None:
    """Logs of three years with weights, loops and repeats, and a ring in which all vertices are alike."""
    random, around = np.random.default_rng(0), np.arange(12)
    ends = {
        "small": random.integers(0, 40, (360, 2)),
        "large": random.integers(0, 6000, (30_000, 2)),
        "ring": np.c_[around, np.roll(around, 1)],
    }
    for name, pairs in ends.items():
        value = random.choice([-2, -1, 1, 1, 3], len(pairs)) if name != "ring" else np.full(len(pairs), -1)
        time = 1_600_000_000 + np.arange(len(pairs)) % 3 * 31_536_000
        np.savetxt(
            folder / f"{name}.csv",
            np.c_[pairs, value, time],
            "%d",
            ",",
            header="source,target,value,time",
            comments="",
        )


def tasks_for(analyses: Sequence[str], devices: Sequence[str]) -> list[str]:
    """The first job of each analysis, which compiles the most, and then the others of each."""
    names = [*(analyses or dict.fromkeys([*REHEARSALS, *ANALYSES])), READING]
    return [f"{name}:{device}:{turn}" for turn in TURNS for name in names for device in devices]


def rehearse(folder: Path, tasks: Sequence[str]) -> None:
    """Run `tasks` on the inputs in `folder`. Making a task's own folder claims it."""
    for task in tasks:
        try:
            (folder / task).mkdir()
        except FileExistsError:
            continue
        for job in _jobs(folder, task):
            with (
                warnings.catch_warnings(action="ignore", category=HararyWarning),
                messages_as_asked(job.messages),
            ):
                run_input(job)


def _jobs(folder: Path, task: str) -> Iterator[Job]:
    name, device, turn = task.split(":")
    if name == "predict" and not find_spec("sklearn"):
        return
    analysis, every = ("match", list(_READINGS)) if name == READING else (name, REHEARSALS.get(name, [{}]))
    if name == READING and device == "gpu" and find_spec("cudf"):
        every += [{"reader": "cudf"}, {"reader": "cudf", "text_ids": True}]
    for number, options in enumerate(every[TURNS[turn]]):
        files = [folder / f"{options.get('input', 'small')}.csv"] * (1 + (ANALYSES[analysis].inputs != "one"))
        values = {"columns": "source,target,value", "device": device, "quiet": True} | options
        yield Job.single(analysis, files, folder / task / str(number), values)


if __name__ == "__main__":
    from harary_kernels.runtime.jit import serial

    if serial(rehearse).stats.cache_path is None:  # type: ignore[attr-defined]
        sys.exit("there is no folder to keep them in. Set NUMBA_CACHE_DIR to one that can be written to")
    rehearse(Path(sys.argv[1]), sys.argv[2:])
