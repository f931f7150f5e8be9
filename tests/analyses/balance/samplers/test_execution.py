"""Every sampler gives the same tables through workers, and when it resumes from a checkpoint."""

from contextlib import suppress

import networkx as nx
import numpy as np
import pytest

from analyses.balance.samplers.helpers import SAMPLERS, run, same_tables, signed_rows
from harary.analyses.balance import engine
from harary.core.analysis import Context
from harary.core.errors import UsageError
from harary.core.options.running import ClusterOptions
from harary.execution.checkpoint import Checkpoint
from harary.execution.dask_executor import DaskExecutor

ROWS = signed_rows(nx.disjoint_union_all([nx.petersen_graph(), nx.wheel_graph(6), nx.cycle_graph(4)]), seed=1)

JOBS = [
    *({"sampler": sampler} for sampler in SAMPLERS),
    *({"sampler": sampler, "components": "all", "majority": "larger-side"} for sampler in SAMPLERS),
    {"sampler": "uniform", "precision": 0.009, "components": "all"},
]


def name_of(job):
    return "-".join(map(str, job.values()))


@pytest.fixture(scope="module")
def client():
    distributed = pytest.importorskip("distributed")
    settings = {"protocol": "tcp", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        distributed.LocalCluster(
            n_workers=2, processes=False, scheduler_kwargs={"dashboard": False}, **settings
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.mark.parametrize("job", JOBS, ids=name_of)
def test_workers_give_the_tables_of_no_workers(client, device, job):
    spread = run(ROWS, context=Context(DaskExecutor(client, device.name, ClusterOptions())), **job)
    assert spread.summary["workers"] >= 1
    assert same_tables(spread, run(ROWS, **job))


def test_a_refusal_on_a_worker_is_the_users_mistake(client):
    vertex = np.arange(70_000)
    context = Context(DaskExecutor(client, "cpu", ClusterOptions()))
    with pytest.raises(UsageError, match="long and narrow"):
        run(np.c_[vertex, np.roll(vertex, 1), vertex], context=context, sampler="uniform")


@pytest.mark.parametrize("job", JOBS, ids=name_of)
def test_a_job_that_is_interrupted_again_and_again_ends_the_same(device, job, tmp_path, monkeypatch):
    expected, draw = run(ROWS, **job), engine.Balancer.draw
    stops = [300, 900, 1200, 2500]

    def interrupted(self, trees):
        if stops and trees.start >= stops[0]:
            stops.pop(0)
            raise KeyboardInterrupt
        return draw(self, trees)

    monkeypatch.setattr(engine.Balancer, "draw", interrupted)
    monkeypatch.setattr(engine, "batch_size", lambda *_: 100)
    context, result = Context(checkpoint=Checkpoint(tmp_path, job, every=60, overwrite=False)), None
    while result is None:
        with suppress(KeyboardInterrupt):
            result = run(ROWS, device, context, **job)
    assert result.summary["resumed_trees"] >= 900
    assert same_tables(result, expected)
