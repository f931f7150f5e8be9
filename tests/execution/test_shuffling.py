"""A cluster that reads in pieces and shuffles gives the tables, counts and warnings of a run without one."""

import errno
import logging
import threading
from concurrent.futures import ThreadPoolExecutor

import dask.dataframe as dd
import pytest
from distributed import Client, LocalCluster, get_worker

import harary
from execution.jobs import log_of, outcome, use_small_pieces, wait_until
from harary.analyses.match import compute as match
from harary.execution import dask_executor, shuffle, spill
from harary.execution.inspection import Roster
from harary.jobs import sharing, shuffling

RULES = ["mean", "sum", "first", "last", "latest", "negative", "drop", "error"]


@pytest.fixture(scope="module")
def client():
    """Its workers are threads of this process, so they see what a test patches."""
    settings = {"protocol": "tcp", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "memory_limit": 0}
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, processes=False, silence_logs=logging.CRITICAL, **settings
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch, caplog):
    use_small_pieces(monkeypatch.setattr)
    caplog.set_level("INFO", "harary")


def compare(client, tmp_path, frame, **config):
    frame.to_csv(path := tmp_path / "log.csv", index=False)
    found = outcome(path, tmp_path / "cluster", client, **config)
    assert found == outcome(path, tmp_path / "alone", **config | {"parts": False})
    return found


@pytest.mark.parametrize("rule", RULES)
def test_a_keyed_log_is_shuffled_under_every_rule(client, tmp_path, rule, caplog):
    seed, time = RULES.index(rule), {"time": "when"} if rule == "latest" else {}
    frame = log_of(seed, vertices=300 if rule == "error" else 14, text=seed % 2)
    found = compare(
        client, tmp_path, frame, by="region", duplicates=rule, row_map=True, parts=seed < 4, **time
    )
    assert "Shuffling the rows" in caplog.text
    assert ("repeats the pair of" in str(found["overview"])) == (rule == "error")


@pytest.mark.parametrize("rule", RULES[:-1])
def test_the_workers_clean_one_graph_under_every_rule(client, tmp_path, rule, caplog):
    seed, time = RULES.index(rule), {"time": "when"} if rule == "latest" else {}
    frame = log_of(seed, vertices=20, text=seed % 2)
    frame.loc[700, ["source", "target"]] = "alone" if seed % 2 else 99
    compare(client, tmp_path, frame, duplicates=rule, bipartite=seed % 3 == 0, parts=seed < 3, **time)
    assert "Shuffling the rows" in caplog.text


def test_rows_that_seldom_repeat_are_only_parsed_on_the_workers(client, tmp_path, caplog):
    compare(client, tmp_path, log_of(1, vertices=500))
    assert "Shuffling" not in caplog.text


@pytest.mark.parametrize(
    "split",
    [
        {"window": "1q", "by": "region", "analyses": ["poles"], "parts": True},
        {"window": "2mo", "step": "3w", "row_map": True},
        {"window": "10d", "step": "1mo", "sweep": {"threshold": [0, 0.15]}},
        {"window": "1q", "cumulative": True, "by": "4", "sign_map": "2=-"},
    ],
    ids=["keys", "overlapping", "gaps and a sweep", "cumulative"],
)
def test_windows_and_bad_rows(client, tmp_path, split, monkeypatch):
    monkeypatch.setattr(shuffling, "MOST_CELLS", 20 if "by" in split else 10**6)
    frame = log_of(2).astype({"weight": object, "when": object, "source": object})
    frame.loc[[3, 640], "when"], frame.loc[[500, 1100], "weight"], frame.loc[1150, "source"] = (
        "",
        "what",
        "Ann",
    )
    found = compare(client, tmp_path, frame, time="when", bad_rows="skip", **split)
    assert sorted(found["bad_rows"][1]["line"]) == [5, 502, 642, 1102]


def test_tracks_are_the_same_when_few_series_are_followed_at_a_time(tmp_path, monkeypatch):
    config = {"by": "region", "time": "when", "window": "1q", "analyses": ["poles"]}
    log_of(2).to_csv(path := tmp_path / "log.csv", index=False)
    expected = outcome(path, tmp_path / "at once", **config)
    monkeypatch.setattr("harary.jobs.tables.TRACKED_AT_ONCE", 100)
    assert outcome(path, tmp_path / "in turn", **config) == expected and "tracks" in expected


def test_a_log_in_order_of_time_needs_no_shuffle(client, tmp_path, caplog):
    compare(client, tmp_path, log_of(3).sort_values("when"), time="when", window="1mo")
    assert "Shuffling" not in caplog.text


def test_a_rerun_computes_what_has_changed_and_joins_attributes(client, tmp_path):
    (names := tmp_path / "names.csv").write_text("id,name\n" + "".join(f"{at},n{at}\n" for at in range(12)))
    config, frame = {"by": "region", "attributes": names, "parts": True}, log_of(4)
    compare(client, tmp_path, frame, **config)
    frame.loc[frame.region == "c", "weight"] *= -1
    compare(client, tmp_path, frame, **config)
    assert harary.load(tmp_path / "cluster").summary["partitions"]["computed"] == 1


@pytest.mark.parametrize("split", [{}, {"by": "region"}], ids=["one graph", "by"])
def test_a_dask_frame_stays_on_the_workers(client, split, monkeypatch):
    frame = log_of(5, text=True)
    lazy = dd.from_pandas(frame, npartitions=7).map_partitions(
        lambda rows: get_worker() and rows, meta=frame[:0]
    )
    found, expected = (
        harary.balance(each, 8, device="cpu", duplicates="sum", **split, **more)
        for each, more in [(lazy, {"client": client}), (frame, {})]
    )
    assert (found.nodes, found.edges, found.trees) == (expected.nodes, expected.edges, expected.trees)


def test_a_dask_frame_names_the_partition_of_a_mistake_and_works_without_a_cluster(client):
    frame = log_of(6).set_index("region").sort_index()
    lazy = dd.from_pandas(frame, npartitions=3)
    assert len(harary.match(lazy, by="region", duplicates="sum").overview) == 8
    broken = dd.from_pandas(log_of(6).assign(weight=[1.0] * 1199 + [None]), npartitions=3)
    with pytest.raises(harary.InputError, match="Dask frame, partition 2, row 400: the sign is null"):
        harary.match(broken, client=client)


def test_a_python_call_parses_nothing_itself(client, tmp_path, monkeypatch):
    log_of(7).to_csv(path := tmp_path / "log.csv", index=False)
    expected, read = harary.match(path, duplicates="sum"), harary.io.Source.read
    monkeypatch.setattr(harary.io.Source, "read", lambda *given: get_worker() and read(*given))
    found = harary.match(path, duplicates="sum", client=client)
    assert found.edges == expected.edges and len(found.graph.rows.source) == 1200


def test_a_job_that_is_run_again_computes_only_what_the_workers_have_not_saved(client, tmp_path, monkeypatch):
    log_of(8).to_csv(path := tmp_path / "log.csv", index=False)
    with monkeypatch.context() as patch, pytest.raises(harary.RunError):
        patch.setattr("harary.storage.tables.write_parquet", None)
        outcome(path, tmp_path / "out", client, by="region")
    max((tmp_path / "out" / ".harary-parts").iterdir(), key=lambda each: each.stat().st_size).unlink()
    assert outcome(path, tmp_path / "out", client, by="region") == outcome(
        path, tmp_path / "alone", by="region"
    )
    assert harary.load(tmp_path / "out").summary["partitions"]["computed"] == 1


@pytest.mark.parametrize("full", ["pieces", "shuffle"])
def test_a_full_spill_disk_is_named_and_the_old_result_stays(client, tmp_path, monkeypatch, full):
    def no_room(*arguments, **keywords):
        raise OSError(errno.ENOSPC, "No space left on device")

    log_of(8).to_csv(path := tmp_path / "log.csv", index=False)
    before = outcome(path, tmp_path / "out", by="region")
    log_of(9).to_csv(path, index=False)
    if full == "pieces":
        monkeypatch.setattr(spill.tempfile, "mkstemp", no_room)
    else:
        monkeypatch.setattr("distributed.shuffle._disk.DiskShardsBuffer._write_frames", no_room)
    with pytest.raises(
        harary.RunError, match=r"cannot spill rows to its disk: No space left.*local-directory"
    ):
        outcome(path, tmp_path / "out", client, by="region")
    assert harary.load(tmp_path / "out").edges.to_pydict() == before["edges"][1]
    wait_until(lambda: not client.cluster.scheduler.tasks, 20)


def test_an_unfit_worker_that_joins_the_shuffle_changes_no_table(client, tmp_path, monkeypatch, caplog):
    first, recording, fault_of = set(client.nthreads()), spill.recording, Roster._fault_of

    def fail_on_a_late_worker(events):
        if get_worker().address not in first:
            raise harary.RunError("no GPU")
        return recording(events)

    def shuffle_among_three(*arguments):
        client.cluster.scale(3)
        client.wait_for_workers(3)
        return shuffle.shuffle(*arguments)

    async def late_fault(roster, address):
        return await fault_of(roster, address) if address in first else "is not ready: no GPU"

    monkeypatch.setattr(spill, "recording", fail_on_a_late_worker)
    monkeypatch.setattr(dask_executor, "shuffle", shuffle_among_three)
    monkeypatch.setattr(Roster, "_fault_of", late_fault)
    try:
        compare(client, tmp_path, log_of(9), by="region")
    finally:
        client.cluster.scale(2)
        wait_until(lambda: set(client.nthreads()) == first, 20)
    assert caplog.text.count("The job starts again without the worker") == 1


def test_two_jobs_take_two_leads(client, edges, tmp_path, monkeypatch):
    leads, both, run = set(), threading.Barrier(2, timeout=60), match.run

    def run_together(*arguments):
        leads.add(get_worker().address)
        both.wait()
        return run(*arguments)

    monkeypatch.setattr(sharing, "PIECE_ROWS", {"cpu": 10**6})
    monkeypatch.setattr(match, "run", run_together)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda name: outcome(edges, tmp_path / name, client, analyses=["match"]), "ab"))
    assert len(leads) == 2
