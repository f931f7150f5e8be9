"""Long searches: what they find, how they spread over workers, and what an interrupt leaves."""

import json
import logging
import signal

import numpy as np
import pytest

import harary
from commands import harary as command
from commands import summary_of
from graphs import random_rows
from harary.analyses.frustration import exact, upper
from harary.analyses.frustration.search import Search
from harary.core import messages
from harary.execution import lookahead

pytestmark = pytest.mark.filterwarnings("ignore:.*(repeated|loop|both signs).*:harary.HararyWarning")
GLASS = random_rows(5, 60, 500, negative=0.5)


@pytest.fixture(autouse=True)
def without_highs(monkeypatch):
    monkeypatch.setattr(exact, "MAX_EDGES", 0)


@pytest.fixture
def interrupt(monkeypatch):
    """Sends a real signal during the first round of packing."""
    pack, waiting = Search._pack, []

    def interrupted(search):
        if waiting and len(search.camp) > 5:
            signal.raise_signal(waiting.pop())
        pack(search)

    monkeypatch.setattr(Search, "_pack", interrupted)
    return waiting.append


def test_a_hard_graph_gets_within_a_fifth_of_a_percent_of_the_best_known_cut(shared, monkeypatch):
    monkeypatch.setattr(upper, "MAX_SWEEPS", 4096)
    monkeypatch.setattr(upper, "MAX_FRUITLESS", 6)
    rows = np.loadtxt(shared / "data/gset/G18.txt.gz", skiprows=1, dtype=int)
    assert (rows[:, 2] > 0).sum() - harary.frustration(rows * [1, 1, -1]).summary["upper"] >= 991


def test_restarts_on_other_workers_give_the_same_tables(monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(lookahead, "WORTH_SENDING_SECONDS", 0)
    alone, result, taken = harary.frustration(GLASS, device="cpu"), lookahead.Lookahead.result, []
    monkeypatch.setattr(lookahead.Lookahead, "result", lambda *each: taken.append(result(*each)) or taken[-1])
    with distributed.Client(
        n_workers=3, threads_per_worker=1, processes=False, dashboard_address=None
    ) as client:
        spread = harary.frustration(GLASS, device="cpu", client=client)
    assert sum(each is not None for each in taken) >= len(taken) / 2 > 2
    assert (spread.summary, spread.nodes, spread.cycles) == (alone.summary, alone.nodes, alone.cycles)


def test_a_restart_that_a_worker_fails_is_computed_here(monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(lookahead, "WORTH_SENDING_SECONDS", 0)
    monkeypatch.setattr(upper.Restarts, "__call__", lambda *_: 1 / 0)
    with distributed.Client(
        n_workers=2, threads_per_worker=1, processes=False, dashboard_address=None
    ) as client:
        assert harary.frustration(GLASS, device="cpu", client=client).nodes == harary.frustration(GLASS).nodes


def test_an_interrupted_call_returns_the_best_so_far(interrupt):
    interrupt(signal.SIGINT)
    with pytest.warns(harary.HararyWarning, match="best so far"):
        partial = harary.frustration(GLASS, verify=True, null=5).summary
    whole = harary.frustration(GLASS).summary
    assert partial["interrupted"] and not partial["time_limit_reached"] and "interrupted" not in whole
    assert 0 < partial["lower"] <= whole["lower"] <= whole["upper"] <= partial["upper"]
    interrupt(signal.SIGTERM)
    with pytest.raises(SystemExit, match="143"):
        harary.frustration(GLASS)


@pytest.mark.parametrize("number, raised", [(signal.SIGINT, KeyboardInterrupt), (signal.SIGTERM, SystemExit)])
def test_an_interrupted_job_saves_stops_and_searches_again(interrupt, number, raised, tmp_path):
    np.savetxt(tmp_path / "in.csv", GLASS, "%d", ",")
    job = {
        "input": str(tmp_path / "in.csv"),
        "output": str(tmp_path / "out"),
        "analyses": ["frustration", "match"],
    }
    (tmp_path / "job.yaml").write_text(json.dumps(job | {"report": True}))
    interrupt(number)
    with pytest.warns(harary.HararyWarning, match="searches again"), pytest.raises(raised):
        harary.run(tmp_path / "job.yaml")
    saved = harary.load(tmp_path / "out")
    assert list(saved.summary["analyses"]) == ["frustration"]
    assert saved.summary["frustration"]["upper"] == sum(saved.edges["frustrated"].to_pylist())
    assert "An interrupt cut" in (tmp_path / "out/report.html").read_text()
    command("run", tmp_path / "job.yaml")
    assert "interrupted" not in summary_of(tmp_path / "out")["frustration"] and "match" in summary_of(
        tmp_path / "out"
    )


def test_progress_shows_the_interval(monkeypatch, caplog):
    monkeypatch.setattr(messages, "SECONDS_BETWEEN_LINES", 0)
    with caplog.at_level(logging.INFO, "harary"):
        summary = harary.frustration(GLASS).summary
    lines = [line for line in caplog.messages if line.startswith("Frustration:")]
    assert lines[-1].endswith(f"of 60 seconds, {summary['lower']} to {summary['upper']}")
