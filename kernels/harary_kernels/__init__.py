"""Harary's graph kernels: arrays in, arrays out, with the same answer on the CPU and on a GPU.

Each subpackage is one subject, and holds families of kernels. A family has CUDA sources, their CuPy
launchers (`gpu.py`) and their Numba twins (`cpu.py`), and its `__init__` picks between them by `Device`.
"""

__version__ = "0.2.0"
