"""Cooling schedules for simulated annealing: a temperature for each step, falling from `hot` to `cold`."""

import numpy as np

QUENCHES = 2  # closing sweeps at temperature 0, after which hardly a flip of one vertex gains


def geometric(hot: float | np.ndarray, cold: float, steps: int, quenches: int = 0) -> np.ndarray:
    """Return temperatures that fall by a constant factor, then zeros. Several `hot` give a column each."""
    return _quenched(np.geomspace(hot, cold, steps), quenches)


def linear(hot: float, cold: float, steps: int, quenches: int = 0) -> np.ndarray:
    """Return temperatures that fall by a constant amount, then zeros."""
    return _quenched(np.linspace(hot, cold, steps), quenches)


def _quenched(temperatures: np.ndarray, quenches: int) -> np.ndarray:
    return np.concatenate([temperatures, np.zeros((quenches, *temperatures.shape[1:]))])
