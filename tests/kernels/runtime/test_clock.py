"""The search clock stands while a compiler runs, and only then."""

import uuid
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from numba.core import event

from harary_kernels.runtime import clock
from harary_kernels.runtime.clock import SEARCH_CLOCK, Clock
from harary_kernels.runtime.device import GPU
from harary_kernels.runtime.subroutines import Kernel


def stands():
    return len({SEARCH_CLOCK() for _ in range(100_000)}) == 1


def test_stops_that_overlap_or_fail_are_left_out_once(monkeypatch):
    now = SimpleNamespace(monotonic=lambda: now.seconds, seconds=10)
    monkeypatch.setattr(clock, "time", now)
    read, first, second = Clock(), ExitStack(), ExitStack()
    steps = [
        (lambda: first.enter_context(read.stopped()), 11),
        (lambda: second.enter_context(read.stopped()), 11),
        (first.close, 11),
        (second.close, 11),
        (lambda: None, 12),
    ]
    for step, shown in steps:
        now.seconds += 1
        step()
        assert read() == shown
    with pytest.raises(KeyboardInterrupt), read.stopped():
        raise KeyboardInterrupt
    now.seconds += 1
    assert read() == 13


def test_the_clock_stands_while_numba_compiles():
    seen, listener = [], event.RecordingListener()
    listener.on_start = lambda started: seen.append(stands())
    with event.install_listener("numba:compile", listener):
        assert Kernel(lambda number: number + 1, nopython=True)(1) == 2
    assert seen == [True] and not stands()


@pytest.mark.gpu
def test_the_clock_stands_while_cupy_compiles(monkeypatch):
    seen, nvrtc = [], GPU.xp.cuda.compiler.nvrtc
    ones, compile_program = GPU.xp.ones(3), nvrtc.compileProgram
    monkeypatch.setattr(
        nvrtc, "compileProgram", lambda *each: seen.append(stands()) or compile_program(*each)
    )
    monkeypatch.setenv("CUPY_CACHE_IN_MEMORY", "1")
    assert GPU.xp.ElementwiseKernel("T x", "T y", "y = 2 * x", f"new_{uuid.uuid4().hex}")(ones).sum() == 6
    assert seen and all(seen) and not stands()
