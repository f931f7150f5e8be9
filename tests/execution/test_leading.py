"""Jobs whose workers read, compute and write, while the client only plans and commits."""

import functools
import itertools
import os
import pkgutil
import random
import signal
import threading
import time
from contextlib import suppress

import pytest
from distributed import Client, LocalCluster, WorkerPlugin

import harary
from execution.jobs import log_of, outcome, tables_in, use_small_pieces, wait_until, write_edges
from harary.analyses.match import compute as match
from harary.core.options.running import ClusterOptions
from harary.execution import inspection
from harary.execution.cluster import open_executor
from harary.execution.local_sampler import LocalSampler

ANALYSES = {"balance": {"trees": 20_000}, "match": {}, "cluster": {}}
KILLS = range(int(os.environ.get("HARARY_KILL_SEEDS", 2)))


class Slowed(WorkerPlugin):
    """A pause after each batch and in `match`, so that faults find a job at work on any host."""

    def setup(self, worker):
        fill, run = LocalSampler.fill, match.run
        LocalSampler.fill = lambda batches, trees: (time.sleep(0.2) for _ in fill(batches, trees))
        match.run = lambda *arguments: time.sleep(1) or run(*arguments)


def job(edges, output, **more):
    return {"input": edges, "output": output, "device": "cpu", "analyses": ANALYSES} | more


@pytest.fixture(scope="module")
def expected(edges, tmp_path_factory):
    harary.run(job(edges, folder := tmp_path_factory.mktemp("alone")))
    return tables_in(folder)


@pytest.fixture(scope="module")
def cluster(expected):
    with open_executor(ClusterOptions(workers=3), "cpu") as executor:
        client = executor.roster.client
        client.register_plugin(Slowed())
        yield client


@pytest.fixture
def client(cluster):
    wait_until(lambda: len(cluster.nthreads()) == 3)
    return cluster


def test_the_client_reads_no_graph_and_hears_what_the_lead_says(
    client, edges, expected, tmp_path, monkeypatch, caplog
):
    monkeypatch.setattr("harary.jobs.pipeline.read_input", None)
    caplog.set_level("INFO", "harary")
    saved = harary.run(job(edges, tmp_path, verify=True), client=client).results["input"]
    assert tables_in(tmp_path) == expected and saved.summary["balance"]["workers"] == 3
    assert caplog.text.count("rows read") == 1 and "Verified match" in caplog.text
    assert not list(tmp_path.glob(".harary-*"))
    wait_until(lambda: not client.cluster.scheduler.tasks)


def test_a_mistake_that_the_lead_finds_names_its_line(client, tmp_path):
    (tmp_path / "in.csv").write_text("1,2,1\n2,3,what\n")
    with pytest.raises(harary.InputError, match=r"in\.csv, line 2"):
        harary.run(job(tmp_path / "in.csv", tmp_path / "out"), client=client)


@pytest.mark.skipif(not os.path.isdir("/proc/self/cwd"), reason="needs /proc")  # noqa: PTH112
@pytest.mark.parametrize("apart", ["input", "output"])
def test_a_path_that_names_another_file_on_the_workers_is_noticed(
    client, edges, expected, tmp_path, monkeypatch, caplog, apart
):
    for name, text in [("here", edges.read_text()), ("there", edges.read_text().replace("1\n", "2\n"))]:
        (tmp_path / name / "out").mkdir(parents=True)
        (tmp_path / name / "in.csv").write_text(text)
    monkeypatch.chdir(tmp_path / "here")
    client.run(os.chdir, tmp_path / "there")
    caplog.set_level("INFO", "harary")
    own = {"input": "/proc/self/cwd/in.csv", "output": "/proc/self/cwd/out"}
    harary.run(job("in.csv", "out") | {apart: own[apart]}, client=client)
    assert tables_in(tmp_path / "here" / "out") == expected and "which is slower" in caplog.text


@pytest.mark.parametrize("seed", KILLS)
def test_workers_that_are_killed_at_random_change_nothing(client, edges, expected, tmp_path, seed):
    """An even seed starts with the lead. HARARY_KILL_SEEDS asks for more seeds."""
    chance, processes = random.Random(seed), client.run(os.getpid)
    victims = sorted(
        processes, key=lambda address: chance.random() - (seed % 2 == 0 and address == min(processes))
    )

    def kill():
        for address in victims[: chance.randint(1, 3)]:
            time.sleep(chance.uniform(0, 1.5))
            with suppress(ProcessLookupError):
                os.kill(processes[address], signal.SIGKILL)

    killer = threading.Thread(target=kill)
    killer.start()
    harary.run(job(edges, tmp_path, checkpoint_every=0.5), client=client)
    killer.join()
    wait_until(lambda: victims[0] not in client.nthreads())
    assert tables_in(tmp_path) == expected


@pytest.mark.parametrize("led", [True, False], ids=["beside the lead", "sent by the client"])
def test_an_analysis_outlives_its_worker(client, edges, expected, tmp_path, led, monkeypatch):
    grave = tmp_path / "grave"

    def doom():
        run = match.run

        def run_or_die(*arguments):
            with suppress(FileExistsError):
                grave.touch(exist_ok=False)
                os.kill(os.getpid(), signal.SIGKILL)
            return run(*arguments)

        match.run = run_or_die

    client.run(doom)
    if not led:
        monkeypatch.setattr("harary.execution.dask_executor.DaskExecutor.lead", lambda *_: [])
    harary.run(job(edges, tmp_path / "out"), client=client)
    assert grave.exists() and tables_in(tmp_path / "out") == expected


class Doomed(WorkerPlugin):
    """Reads in small pieces. The first worker, unless `spared`, to call a function twice dies."""

    name = "doomed"

    def __init__(self, function, grave, spared):
        self.function, self.grave, self.spared = function, grave, spared

    def setup(self, worker):
        self.patch, calls, run = pytest.MonkeyPatch(), itertools.count(), pkgutil.resolve_name(self.function)
        use_small_pieces(self.patch.setattr)

        @functools.wraps(run)
        def run_or_die(*arguments):
            with suppress(FileExistsError):
                if next(calls) and worker.address not in self.spared:
                    self.grave.touch(exist_ok=False)
                    os.kill(os.getpid(), signal.SIGKILL)
            time.sleep(0.02)  # so that every worker gets tasks
            return run(*arguments)

        self.patch.setattr(self.function, run_or_die)

    def teardown(self, worker):
        self.patch.undo()


@pytest.mark.parametrize(
    "function",
    [
        "io.pieces.packed",
        "graphs.routing._routed",
        "execution.shuffle._from_parcels",
        "storage.tables.write_parquet",
    ],
    ids=["reading", "sending", "receiving", "writing"],
)
def test_a_worker_that_dies_at_any_stage_of_a_shuffle_changes_nothing(client, tmp_path, function):
    log_of(1, 3000, 100).to_csv(path := tmp_path / "log.csv", index=False)
    client.register_plugin(Doomed(f"harary.{function}", tmp_path / "grave", [min(client.nthreads())]))
    try:
        found = outcome(path, tmp_path / "out", client, by="region", parts=True)
    finally:
        client.unregister_worker_plugin("doomed")
    assert (tmp_path / "grave").exists() and found == outcome(path, tmp_path / "alone", by="region")
    assert not list((tmp_path / "out").rglob(".*draft*"))


@pytest.fixture
def in_process():
    settings = {
        "processes": False,
        "protocol": "tcp",
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }

    def start(**more):
        return LocalCluster(n_workers=1, scheduler_kwargs={"dashboard": False}, **settings, **more)

    return start


def test_a_paused_worker_is_a_fault_with_its_remedy(in_process, edges, tmp_path, monkeypatch):
    monkeypatch.setattr(inspection, "PAUSE_SECONDS", 0.2)
    with in_process(memory_limit="1MB") as cluster, Client(cluster, set_as_default=False) as client:
        wait_until(lambda: all(inspection.roll_call(client, 5).values()))
        with pytest.raises(harary.UsageError, match=r"is paused.*--memory-limit 0"):
            harary.run(job(edges, tmp_path), client=client)


def test_a_late_worker_that_never_ends_its_imports_holds_nothing_up(in_process, tmp_path, monkeypatch):
    edges, released, asked = write_edges(tmp_path / "in.csv"), threading.Event(), threading.Event()
    with in_process() as cluster, Client(cluster, set_as_default=False) as client:
        fill = LocalSampler.fill

        def fill_once_it_has_joined(batches, trees):
            monkeypatch.setattr(inspection, "worker_device", lambda _: asked.set() or released.wait())
            cluster.scale(2)
            asked.wait()
            return fill(batches, trees)

        monkeypatch.setattr(LocalSampler, "fill", fill_once_it_has_joined)
        try:
            saved = harary.run(job(edges, tmp_path / "out"), client=client).results["input"]
        finally:
            released.set()
    assert saved.summary["balance"]["trees"] == 20_000
