"""Drawing in this process: resuming, signals, and running out of memory."""

import signal
import weakref
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest

import harary
from execution.jobs import tables_of
from execution.toy import Toy, assert_exact
from graphs import make_graph, random_rows
from harary.analyses.balance import compute as balance
from harary.core.analysis import Context
from harary.core.errors import RunError
from harary.execution import sampling as sampling_module
from harary.execution import signals
from harary.execution.sampling import open_sampling
from harary_kernels.graph.signed import SignedCsr
from harary_kernels.runtime.device import GPU


def draw(problem, trees, checkpoint=None):
    with open_sampling(problem, Context(checkpoint=checkpoint)) as runner:
        return runner.draw(trees)


def at_tree(tree, action):
    return Toy(lambda trees: tree in trees and action())


def fail(error):
    raise error


def test_a_later_draw_adds_only_the_new_trees(device):
    batches = []
    with open_sampling(Toy(batches.append, device), Context()) as runner:
        assert_exact(runner.draw(100), 100)
        assert_exact(runner.draw(1000), 1000)
        with pytest.raises(ValueError, match="cannot go back"):
            runner.draw(100)
    assert sum(map(len, batches)) == 1000


@pytest.mark.parametrize(
    ("number", "ending"), [(signal.SIGINT, KeyboardInterrupt), (signal.SIGTERM, SystemExit)]
)
def test_a_signal_saves_the_batch_in_hand_and_the_goal(checkpoint, device, number, ending):
    before = signal.getsignal(number)
    twice = at_tree(300, lambda: [signal.raise_signal(number) for _ in range(2)])
    with pytest.raises(ending), open_sampling(twice.to(device), Context(checkpoint=checkpoint)) as runner:
        runner.draw(128)
        runner.draw(700)
    assert signal.getsignal(number) == before
    with open_sampling(Toy(), Context(checkpoint=checkpoint)) as runner:
        assert (runner.resumed, runner.goal) == (320, 700)
        assert_exact(runner.draw(700), 700)


def test_a_second_ctrl_c_does_not_wait_for_the_batch(checkpoint, monkeypatch):
    monkeypatch.setattr(signals, "ECHO_SECONDS", -1)
    with pytest.raises(KeyboardInterrupt):
        draw(at_tree(300, lambda: [signal.raise_signal(signal.SIGINT) for _ in range(2)]), 700, checkpoint)
    assert checkpoint.load().tally.samples == 256


def test_a_callers_handler_that_returns_lets_the_run_go_on(checkpoint):
    saved = []
    before = signal.signal(signal.SIGTERM, lambda *_: saved.append(checkpoint.load().tally.samples))
    try:
        assert_exact(draw(at_tree(300, lambda: signal.raise_signal(signal.SIGTERM)), 700, checkpoint), 700)
    finally:
        signal.signal(signal.SIGTERM, before)
    assert saved == [320]


def test_a_half_added_tally_is_never_saved(checkpoint):
    class Interrupting(np.ndarray):
        def __array_ufunc__(self, *_, **__):
            raise KeyboardInterrupt

    class Tearing(Toy):
        def run(self, trees):
            tally = super().run(trees)
            tally.counts["last"] = np.zeros(1, np.int64).view(Interrupting if trees.start else np.ndarray)
            return tally

    with pytest.raises(KeyboardInterrupt):
        draw(Tearing(), 700, checkpoint)
    assert not checkpoint.path.exists()


def test_progress_is_saved_as_often_as_asked(checkpoint, monkeypatch):
    monkeypatch.setattr(sampling_module, "WORK_PER_SAVE", 0)
    checkpoint.every, seen = 0, []
    draw(Toy(lambda trees: seen.append(checkpoint.load().tally.samples)), 200, checkpoint)
    assert seen == [0, 64, 128, 192]


def test_a_short_run_saves_nothing_and_a_long_one_saves_its_end(checkpoint, monkeypatch):
    draw(Toy(), 200, checkpoint)
    assert not checkpoint.path.exists()
    monkeypatch.setattr(sampling_module, "FINAL_SAVE_SECONDS", 0)
    draw(Toy(), 200, checkpoint)
    assert checkpoint.load().tally.samples == 200


@pytest.mark.parametrize(
    ("drawing", "saving", "saved"), [(11, 10, 0), (29, 10, 0), (40, 10, 200), (11, 1, 200)]
)
def test_the_end_is_saved_if_drawing_took_clearly_longer_than_saving_would(
    checkpoint, monkeypatch, drawing, saving, saved
):
    counts, batches = sum(each.size for each in draw(Toy(), 200).counts.values()), []
    monkeypatch.setattr(sampling_module, "SAVE_SECONDS_PER_COUNT", saving / counts)
    monkeypatch.setattr(
        sampling_module, "time", SimpleNamespace(monotonic=lambda: drawing * len(batches) / 4)
    )
    draw(Toy(batches.append), 200, checkpoint)
    assert checkpoint.load().tally.samples == saved


def test_drawing_works_off_the_main_thread():
    with ThreadPoolExecutor(1) as pool:
        assert_exact(pool.submit(draw, Toy(), 200).result(), 200)


@pytest.mark.parametrize("error", [MemoryError(), RuntimeError("CUDA_ERROR_OUT_OF_MEMORY: out of memory")])
def test_the_batch_is_halved_until_it_fits(error):
    sizes = []
    assert_exact(
        draw(Toy(lambda trees: sizes.append(len(trees)) or (len(trees) > 20 and fail(error))), 80), 80
    )
    assert sizes == [64, 32] + [16] * 5


def test_if_one_tree_does_not_fit_the_need_is_named_and_the_work_saved(checkpoint):
    with pytest.raises(RunError, match=r"in batches of one: this graph needs about 3\.0 MiB"):
        draw(at_tree(300, lambda: fail(MemoryError())), 700, checkpoint)
    assert checkpoint.load().tally.samples == 300


def test_the_csr_is_freed_before_the_measures_are_made(device, monkeypatch):
    graphs, build, measure = [], SignedCsr.build, balance.measure

    def watched_build(*arguments):
        graph = build(*arguments)
        graphs.append(weakref.ref(graph))
        return graph

    def checked_measure(*arguments, **keywords):
        assert [graph() for graph in graphs] == [None]
        return measure(*arguments, **keywords)

    monkeypatch.setattr(SignedCsr, "build", watched_build)
    monkeypatch.setattr(balance, "measure", checked_measure)
    assert len(harary.balance(make_graph(random_rows(3, 30, 90)), 70, device=device.name).trees) == 70


@pytest.mark.gpu
@pytest.mark.parametrize("allocator", ["CuPy's pool", "a function, as cuDF installs"])
def test_a_gpu_that_runs_out_of_memory_gives_the_same_tables(allocator, caplog):
    graph, cuda = make_graph(random_rows(3, 100_000, 200_000), device=GPU), GPU.xp.cuda
    roomy, tight = cuda.MemoryPool(), cuda.MemoryPool()
    with cuda.using_allocator(roomy.malloc):
        expected = tables_of(harary.balance(graph, 1024, device="gpu"))
    tight.set_limit(size=roomy.total_bytes() // 2)
    allocate = tight.malloc if allocator == "CuPy's pool" else lambda size: tight.malloc(size)
    with cuda.using_allocator(allocate), caplog.at_level("INFO", "harary"):
        assert tables_of(harary.balance(graph, 1024, device="gpu")) == expected
    assert "Out of memory: going on" in caplog.text
