"""Jobs on workers that are processes of their own."""

import os
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress

import pyarrow as pa
import pytest

import harary
from execution.jobs import (
    log_of,
    outcome,
    running,
    tables_in,
    tables_of,
    tls_flags,
    use_small_pieces,
    wait_until,
)
from execution.toy import Toy, assert_exact
from harary.core.analysis import Context
from harary.core.devices import worker_device
from harary.core.errors import UsageError
from harary.core.options.running import ClusterOptions
from harary.execution.cluster import open_executor
from harary.execution.local_sampler import LocalSampler
from harary.execution.sampling import open_sampling

TREES = 5000


@pytest.fixture(scope="module")
def expected(edges):
    return tables_of(harary.balance(edges, TREES, device="cpu"))


@pytest.fixture(scope="module")
def cpu_cluster(expected):
    with open_executor(ClusterOptions(workers=1), "cpu") as executor:
        client = executor.roster.client
        yield client


@pytest.fixture(scope="module")
def two_on_one_gpu(tmp_path_factory):
    with open_executor(ClusterOptions(workers=1), "auto") as executor:
        client = executor.roster.client
        assert type(client.cluster).__name__ == "LocalCUDACluster"
        with running(
            *("dask", "cuda", "worker", client.scheduler.address, "--host=127.0.0.1", "--no-dashboard"),
            *tls_flags(client, tmp_path_factory.mktemp("tls")),
        ):
            wait_until(lambda: len(client.nthreads()) == 2)
            yield client


def scaled(client, workers):
    client.cluster.scale(workers)
    wait_until(lambda: len(client.nthreads()) == workers)
    return client


def doom_a_worker(client, grave):
    """The first worker to hold more than 1,024 trees in its total is killed."""

    def doom():
        fill = LocalSampler.fill

        def fill_and_die(batches, trees):
            for step in fill(batches, trees):
                if batches.tally.samples > 1024:
                    with suppress(FileExistsError):
                        grave.touch(exist_ok=False)
                        os.kill(os.getpid(), signal.SIGKILL)
                yield step

        LocalSampler.fill = fill_and_die

    client.run(doom)


@pytest.mark.parametrize("workers", [1, 2, 3])
def test_the_tables_are_those_of_no_cluster(cpu_cluster, edges, expected, workers):
    result = harary.balance(edges, TREES, client=scaled(cpu_cluster, workers), device="cpu")
    assert result.summary["workers"] == workers
    assert tables_of(result) == expected


def test_arrow_has_all_the_threads_of_its_worker(cpu_cluster):
    cpu_cluster.run(pa.set_cpu_count, 99)
    with open_executor(ClusterOptions(), "cpu", cpu_cluster):
        found = cpu_cluster.run(lambda: (pa.cpu_count(), int(os.environ["NUMBA_NUM_THREADS"])))
    assert all(arrow == own for arrow, own in found.values())


def test_faster_workers_take_more_trees(cpu_cluster):
    slowest, *others = scaled(cpu_cluster, 3).run(os.getpid).values()
    problem = Toy(lambda trees: time.sleep(0.1 if os.getpid() == slowest else 0.002))
    with (
        open_executor(ClusterOptions(), "cpu", cpu_cluster) as executor,
        open_sampling(problem, Context(executor)) as runner,
    ):
        tally = runner.draw(64_000)
    assert_exact(tally, 64_000)
    rows = Counter(tally.sample_columns()["process"].tolist())
    assert rows[slowest] < min(rows[other] for other in others)


def test_a_killed_worker_changes_nothing(cpu_cluster, edges, tmp_path):
    doom_a_worker(scaled(cpu_cluster, 3), tmp_path / "grave")
    result = harary.balance(edges, 20_000, client=cpu_cluster, device="cpu")
    assert (tmp_path / "grave").exists()
    assert tables_of(result) == tables_of(harary.balance(edges, 20_000, device="cpu"))


@pytest.mark.gpu("dask_cuda")
def test_two_workers_on_one_gpu_give_the_tables_of_no_cluster(two_on_one_gpu, edges, expected):
    result = harary.balance(edges, TREES, client=two_on_one_gpu, device="gpu")
    assert result.summary["workers"] == 2
    assert tables_of(result) == expected


@pytest.mark.gpu("dask_cuda")
def test_a_killed_gpu_worker_changes_nothing(two_on_one_gpu, edges, tmp_path):
    doom_a_worker(two_on_one_gpu, tmp_path / "grave")
    result = harary.balance(edges, 200_000, client=two_on_one_gpu, device="gpu")
    assert (tmp_path / "grave").exists()
    assert tables_of(result) == tables_of(harary.balance(edges, 200_000, device="gpu"))


@pytest.mark.gpu
def test_more_workers_than_gpus_are_refused(edges):
    with pytest.raises(UsageError, match=r"999 workers need a GPU each, but this host shows \d"):
        harary.balance(edges, workers=999)


@pytest.mark.gpu("dask_cuda", "cudf")
def test_gpu_workers_read_and_write_the_tables_of_no_cluster(two_on_one_gpu, edges, tmp_path):
    job = {"input": edges, "device": "gpu", "analyses": {"balance": {"trees": 500_000}, "match": {}}}
    harary.run(job | {"output": tmp_path / "alone"})
    saved = harary.run(job | {"output": tmp_path / "led"}, client=two_on_one_gpu).results["input"]
    assert saved.summary["input"]["detected"]["reader"] == "cudf"
    assert tables_in(tmp_path / "led") == tables_in(tmp_path / "alone")


@pytest.mark.gpu("dask_cuda")
def test_the_client_of_gpu_workers_makes_no_cuda_context(edges, tmp_path):
    script = f"""
import ctypes, harary
saved = harary.run(dict(input={str(edges)!r}, output={str(tmp_path)!r}, workers=1)).results["input"]
active, driver = ctypes.c_int(), ctypes.CDLL("libcuda.so.1")
driver.cuDevicePrimaryCtxGetState(0, ctypes.byref(ctypes.c_uint()), ctypes.byref(active))
print(saved.summary["device"], active.value)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split()[-2:] == ["gpu", "0"]


def test_a_worker_of_dask_cuda_does_not_move_to_the_cpu(monkeypatch):
    monkeypatch.setattr("harary.core.devices.gpu_problem", lambda: "it fell off the bus.")
    monkeypatch.setitem(sys.modules, "dask_cuda", sys)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    with pytest.raises(UsageError, match="its GPU cannot be used: it fell off"):
        worker_device("auto")


@pytest.mark.gpu("dask_cudf")
@pytest.mark.parametrize(
    "config",
    [
        {"by": "region", "parts": True, "row_map": True},
        {"by": "region", "time": "when", "window": "1q", "duplicates": "latest"},
        {"duplicates": "last"},
        {"bipartite": True, "parts": True},
    ],
    ids=["by", "windows", "one graph", "two modes"],
)
def test_two_workers_on_one_gpu_shuffle_through_dask_cudf(two_on_one_gpu, tmp_path, caplog, config):
    caplog.set_level("INFO", "harary")
    two_on_one_gpu.run(use_small_pieces)
    log_of(1, text=len(config) % 2).to_csv(path := tmp_path / "log.csv", index=False)
    found = outcome(path, tmp_path / "out", two_on_one_gpu, device="gpu", **config)
    assert "with dask-cudf" in caplog.text and found == outcome(path, tmp_path / "alone", **config)


@pytest.mark.gpu("dask_cudf")
def test_a_dask_cudf_frame_is_read_on_the_workers(two_on_one_gpu):
    import cudf
    import dask_cudf

    frame = log_of(2, text=True)
    lazy = dask_cudf.from_cudf(cudf.DataFrame(frame), npartitions=5)
    found = harary.balance(lazy, 8, by="region", duplicates="sum", client=two_on_one_gpu)
    assert found.edges == harary.balance(frame, 8, by="region", duplicates="sum", device="cpu").edges
