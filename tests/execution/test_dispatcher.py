"""Faults of a cluster. Its workers live in this process and talk over TCP, so that a test can stage each."""

import gc
import signal
import threading
import time
from contextlib import contextmanager

import dask.config
import pytest
from distributed import Client, LocalCluster, get_worker

import harary
from execution.jobs import wait_until
from execution.toy import Toy, assert_exact
from harary.core.analysis import Context
from harary.core.errors import HararyWarning, RunError, UsageError
from harary.core.options.running import ClusterOptions
from harary.execution import dispatcher, inspection, worker_pool, worker_state
from harary.execution.cluster import open_executor
from harary.execution.local_sampler import LocalSampler
from harary.execution.sampling import open_sampling
from harary_kernels.runtime.device import CPU

TREES = 64_000

# What each batch does first. A problem is pickled, so it reaches this list through the module.
HOOKS = []


def run_hooks(trees):
    for hook in HOOKS:
        hook(trees)


HOOKED = Toy(run_hooks)


class Refusing(Toy):
    def start(self):
        raise UsageError("refused")


@pytest.fixture
def client(monkeypatch):
    monkeypatch.setattr(dispatcher, "SLICE_SECONDS", 0.01)
    monkeypatch.setattr(worker_pool, "ROLL_CALL_SECONDS", 0.02)
    settings = {
        "processes": False,
        "protocol": "tcp",
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with (
        dask.config.set({"distributed.comm.timeouts.connect": 3}),
        LocalCluster(
            n_workers=2, threads_per_worker=2, scheduler_kwargs={"dashboard": False}, **settings
        ) as cluster,
        Client(cluster, timeout=1, set_as_default=False) as client,
    ):
        yield client
        HOOKS.clear()


@contextmanager
def runner_of(client, checkpoint=None, problem=HOOKED, timeout=30):
    with (
        open_executor(ClusterOptions(cluster_timeout=timeout), "cpu", client) as executor,
        open_sampling(problem, Context(executor, checkpoint)) as runner,
    ):
        yield runner


def draw_until(runner, condition):
    """Ask for more and more trees, so that a test does not depend on how long a job takes."""
    while not condition():
        tally = runner.draw(runner.goal + 6400)
    assert_exact(tally, runner.goal)


def once_after(batches, action):
    calls = iter(range(10**9))
    HOOKS.append(lambda trees: next(calls) == batches and action())


def in_background(action, *arguments):
    threading.Thread(target=action, args=arguments).start()


def stop_workers(client):
    for worker in list(client.cluster.workers.values()):
        worker.loop.add_callback(worker.close, executor_wait=False)


def test_the_graph_goes_out_once_and_a_total_comes_back_once(client, monkeypatch):
    starts, totals, add = [], [], worker_state.Tally.packed
    monkeypatch.setattr(Toy, "start", lambda toy: starts.append(get_worker().address) or toy)
    monkeypatch.setattr(
        worker_state.Tally, "packed", lambda tally: totals.append(tally.samples) or add(tally)
    )
    with runner_of(client) as runner:
        assert_exact(runner.draw(TREES), TREES)
    assert len(starts) == len(set(starts))
    assert sum(totals) == TREES and len(totals) <= 2


def test_nothing_of_a_job_stays_on_the_cluster(client):
    with runner_of(client) as runner:
        runner.draw(1000)
    wait_until(lambda: not client.cluster.scheduler.tasks)
    wait_until(lambda: gc.collect() is not None and not worker_state._STATES)


def test_a_range_that_runs_again_on_its_worker_counts_once(client):
    def fail():
        raise OSError("a passing fault")

    once_after(100, fail)
    with runner_of(client) as runner:
        assert_exact(runner.draw(TREES), TREES)


def test_a_range_that_two_workers_drew_counts_once(client):
    with runner_of(client) as runner:
        runner.draw(64)
        wait_until(lambda: len(worker_state._STATES) >= 2)
        for each in worker_state._STATES.values():
            each.batches.tally.add(Toy().run(range(5000, 5100)))
        assert_exact(runner.draw(TREES), TREES)


def test_a_worker_that_joins_late_takes_part(client):
    first, seen = set(client.nthreads()), set()
    HOOKS.append(lambda trees: seen.add(get_worker().address))
    with runner_of(client) as runner:
        client.cluster.scale(3)
        draw_until(runner, lambda: seen - first)
    assert runner.workers == 3


def test_the_job_goes_on_when_every_worker_is_replaced(client):
    first, seen = set(client.nthreads()), set()
    HOOKS.append(lambda trees: seen.add(get_worker().address))
    once_after(50, lambda: stop_workers(client) or in_background(client.cluster.scale, 3))
    with runner_of(client) as runner:
        draw_until(runner, lambda: seen - first)


def test_workers_may_restart_unseen_at_their_old_addresses(client):
    cluster, addresses = client.cluster, set(client.nthreads())
    with runner_of(client) as runner:
        runner.draw(TREES)
        cluster.scale(0)
        wait_until(lambda: not client.nthreads() and not cluster.workers)
        for address in addresses:
            port = {"port": int(address.rpartition(":")[2])}
            cluster.worker_spec[address] = cluster.new_spec | {"options": cluster.new_spec["options"] | port}
        cluster.scale(2)
        wait_until(lambda: set(client.nthreads()) == addresses)
        assert_exact(runner.draw(2 * TREES), 2 * TREES)


def test_the_loss_of_all_workers_ends_the_job_with_its_progress_saved(client, checkpoint):
    with (
        pytest.raises(RunError, match="all workers are lost, and none joined in 1 s"),
        runner_of(client, checkpoint, timeout=1) as runner,
    ):
        runner.draw(1000)
        once_after(10, lambda: stop_workers(client))
        runner.draw(10**9)
    assert_exact(checkpoint.load().tally.to(CPU), 1000)


def test_an_analysis_on_one_worker_also_ends_when_all_are_lost(client):
    with open_executor(ClusterOptions(cluster_timeout=1), "cpu", client) as executor:
        results = executor.map(lambda *_: [time.sleep(0.5)], [(None, None)] * 100)
        next(results)
        stop_workers(client)
        with pytest.raises(RunError, match="all workers are lost"):
            list(results)


def test_workers_that_keep_dying_end_the_job(client, monkeypatch):
    monkeypatch.setattr(worker_pool, "DEATHS", 1)
    once_after(10, lambda: stop_workers(client))
    with pytest.raises(RunError, match="workers died 2 times"), runner_of(client) as runner:
        runner.draw(10**9)


def test_the_loss_of_the_scheduler_ends_the_job(client):
    scheduler = client.cluster.scheduler
    once_after(10, lambda: scheduler.loop.add_callback(scheduler.close))
    with pytest.raises(RunError, match="lost the Dask scheduler"), runner_of(client, timeout=1) as runner:
        runner.draw(10**9)


def test_ctrl_c_saves_what_the_workers_hold(client, checkpoint):
    once_after(100, lambda: signal.pthread_kill(threading.main_thread().ident, signal.SIGINT))
    with pytest.raises(KeyboardInterrupt), runner_of(client, checkpoint) as runner:
        runner.draw(10**9)
    assert checkpoint.load().tally.samples > 6400


def test_a_run_resumes_on_another_number_of_workers(client, checkpoint):
    checkpoint.every = 0.01
    once_after(500, lambda: signal.pthread_kill(threading.main_thread().ident, signal.SIGINT))
    with pytest.raises(KeyboardInterrupt), runner_of(client, checkpoint) as runner:
        runner.draw(TREES)
    with runner_of(None, checkpoint, Toy()) as runner:
        assert runner.resumed > 0
        assert_exact(runner.draw(TREES), TREES)


def test_a_workers_failure_is_one_message(client):
    def out_of_memory(trees):
        raise MemoryError

    HOOKS.append(out_of_memory)
    with (
        pytest.raises(RunError, match=r"^a worker failed: out of memory.*3\.0 MiB"),
        runner_of(client) as runner,
    ):
        runner.draw(1000)


def test_a_mistake_that_a_worker_finds_is_the_users(client):
    with pytest.raises(UsageError, match=r"^refused$"), runner_of(client, problem=Refusing()):
        pass


def test_a_worker_too_small_for_the_graph_is_left_out(client, monkeypatch):
    small, start = min(client.nthreads()), LocalSampler.__init__

    def start_unless_small(*arguments):
        if get_worker().address == small:
            raise RunError("too small")
        start(*arguments)

    monkeypatch.setattr(LocalSampler, "__init__", start_unless_small)
    with pytest.warns(HararyWarning, match="takes no part: too small") as caught, runner_of(client) as runner:
        runner.draw(64)
        draw_until(runner, lambda: runner.goal > 64 and len(caught))


@pytest.mark.parametrize(
    ("name", "words"),
    [("absent_package:__version__", "does not have Harary"), ("dask:__version__", r"has Harary 20\d\d")],
)
def test_another_release_is_reported_before_the_work(client, edges, monkeypatch, name, words):
    monkeypatch.setattr(inspection, "VERSION", name)
    with pytest.raises(UsageError, match=f"the scheduler {words}"):
        harary.balance(edges, client=client)
    monkeypatch.setattr(inspection, "_scheduler_fault", lambda *_: None)
    with pytest.raises(UsageError, match=rf"\(and 1 more\): the worker at tcp://\S+ {words}.*Install Harary"):
        harary.balance(edges, client=client)


def test_a_late_worker_with_another_release_is_left_out(client, monkeypatch):
    with (
        pytest.warns(HararyWarning, match="no part: it has Harary 20") as caught,
        runner_of(client) as runner,
    ):
        monkeypatch.setattr(inspection, "VERSION", "dask:__version__")
        client.cluster.scale(3)
        draw_until(runner, lambda: runner.goal and len(caught))
    assert runner.workers == 2


def test_a_callers_client_stays_open(client):
    with open_executor(ClusterOptions(), "cpu", client) as opened:
        assert opened.roster.client is client
    assert client.submit(sum, [1, 2]).result() == 3
