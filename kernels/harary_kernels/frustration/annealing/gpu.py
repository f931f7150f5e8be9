"""Launches `annealing.cu`."""

import cupy as cp
import numpy as np

from ...runtime.device import Array
from ...runtime.launch import WARP, CudaModule
from ...runtime.stopping import Stop
from . import Spins

_KERNELS = CudaModule(__file__, "annealing.cu")


def sweep(
    spins: Spins,
    states: Array,
    temperatures: Array,
    key: np.uint64,
    flips: Array | None,
    first_word: int,
    stop: Stop,
) -> None:
    vertices, words = states.shape
    # Barriers slow down as the grid grows, so it is only as large as an average colour needs.
    threads = -(-vertices // spins.colours) * words * WARP
    arrivals = cp.zeros(1, cp.uint32)
    _KERNELS.launch_resident(
        "sweep",
        threads,
        spins,
        states,
        words,
        flips,
        len(spins.heads),
        first_word,
        temperatures,
        len(temperatures),
        key,
        arrivals,
    )
