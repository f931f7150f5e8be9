"""Each partition equals a run of its own."""

import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import harary
from graphs import EVERY_TABLE
from harary.jobs import computing
from harary.jobs.registry import ANALYSES
from jobs.partitions.logs import check_each_partition, random_log

pytestmark = pytest.mark.filterwarnings("ignore::harary.HararyWarning")

LOGS = st.builds(
    random_log,
    st.integers(0, 99),
    st.sampled_from([6, 40, 200]),
    st.sampled_from([3, 12, 60]),
    text_ids=st.booleans(),
)
WINDOWS = [{"window": "1y"}, {"window": "6mo", "step": "1q"}, {"window": "20w", "cumulative": True}]
SPLITS = st.sampled_from(
    [{"by": "region"}, *({"time": "when", **by, **each} for each in WINDOWS for by in ({}, {"by": "region"}))]
)
CLEANING = st.fixed_dictionaries(
    {
        "duplicates": st.sampled_from([None, "first", "last", "latest", "sum", "negative", "drop"]),
        "threshold": st.just(0),  # a short log may have no negative rating
        "zeros": st.sampled_from(["positive", "drop"]),
        "bipartite": st.booleans(),
        "row_map": st.booleans(),
    }
)
BALANCING = st.fixed_dictionaries(
    {
        "trees": st.sampled_from([1, 70]),
        "sampler": st.sampled_from(["bfs", "random-bfs", "mst", "uniform", "dfs"]),
        "majority": st.sampled_from(["largest-component", "larger-side"]),
        "components": st.sampled_from(["largest", "all"]),
    }
)


def with_time(split, cleaning):
    return split | ({"time": "when"} if cleaning["duplicates"] == "latest" else {})


@given(LOGS, SPLITS, CLEANING, BALANCING)
def test_balancing_in_bulk(device, log, split, cleaning, options):
    result = harary.balance(log, device=device.name, **with_time(split, cleaning), **cleaning, **options)
    check_each_partition(result, log, "balance", **cleaning, **options)


@pytest.mark.parametrize("name", [name for name, each in ANALYSES.items() if each.inputs == "one"])
def test_every_analysis_of_one_graph_verified_and_reported(name, device, tmp_path):
    log, split = random_log(1, 60), {"by": "region", "time": "when", "window": "1y"}
    split |= EVERY_TABLE.get(name, {})
    getattr(harary, name.replace("-", "_"))(
        log, output=tmp_path, device=device.name, verify=True, report=True, export="csv", **split
    )
    saved = harary.load(tmp_path)
    check_each_partition(saved, log, name, **EVERY_TABLE.get(name, {}))
    assert saved.summary["analyses"][name]["verified"]["method"]
    assert (tmp_path / "report.html").read_text().count("<article>") > 1  # its finding, and the graphs'
    assert all(field.metadata[b"description"] for table in saved.table_names for field in saved.schema(table))


@pytest.mark.parametrize("options", [{"sampler": "exhaustive"}, {"sampler": "mst", "precision": 0.05}])
def test_graphs_that_each_take_their_own_number_of_trees(options):
    log = random_log(2, 16, 5)
    check_each_partition(harary.balance(log, by="region", **options), log, "balance", **options)


def test_many_groups_and_a_large_partition_among_small_ones(device, monkeypatch):
    monkeypatch.setattr(computing, "BATCH_ROWS", {"cpu": 7000, "gpu": 7000})
    log = random_log(3, 12_000, 900, regions=[*range(8), *[99] * 8])
    check_each_partition(harary.balance(log, 70, by="region", device=device.name), log, "balance", trees=70)


def test_a_sweep_gives_each_combination(tmp_path):
    log = random_log(4, 80)
    pq.write_table(log, tmp_path / "log.parquet")
    sweep = {"threshold": [0, 1.5], "sampler": ["bfs", "mst"]}
    config = {"input": tmp_path / "log.parquet", "output": tmp_path / "out", "by": "region", "sweep": sweep}
    outcome = harary.run(config | {"analyses": {"balance": {"trees": 9}}})
    assert outcome.overview.select(["threshold", "sampler"]).to_pylist()[::2] == [
        {"threshold": threshold, "sampler": sampler} for threshold in (0, 1.5) for sampler in ("bfs", "mst")
    ]
    check_each_partition(outcome.results["input"], log, "balance", trees=9)


@pytest.fixture(scope="module")
def client():
    distributed = pytest.importorskip("distributed")
    with distributed.Client(
        n_workers=2, threads_per_worker=1, dashboard_address=None, host="127.0.0.1"
    ) as opened:
        yield opened


@settings(max_examples=6)
@given(LOGS, SPLITS, CLEANING, st.sampled_from(["balance", "match"]), st.booleans())
def test_on_a_cluster(device, client, tmp_path_factory, log, split, cleaning, name, led):
    output = tmp_path_factory.mktemp("out") if led else None
    split = with_time(split, cleaning) | {"client": client, "output": output, "device": device.name}
    check_each_partition(getattr(harary, name)(log, **split, **cleaning), log, name, **cleaning)


def test_bitcoin_otc_by_year(shared, device):
    file = shared / "data" / "signed" / "soc-sign-bitcoinotc.csv.gz"
    result = harary.frustration(file, duplicates="sum", time=4, window="1y", device=device.name)
    years = {
        row["window_start"].year: (row["edges"], row["frustration_upper"])
        for row in result.overview.to_pylist()
    }
    expected = [(4367, 72), (5794, 248), (8210, 419), (2871, 178), (674, 21)]
    assert [years[year] for year in range(2011, 2016)] == expected


@pytest.mark.gpu("pylibcudf")
@pytest.mark.parametrize("regions", [["a/b", "", None], [3, 1]])
def test_libcudf_writes_the_same_tables(regions, tmp_path, monkeypatch):
    monkeypatch.setattr("harary.storage.parquet.ROWS_FOR_LIBCUDF", 0)
    log = random_log(5, regions=regions, text_ids=True)
    harary.balance(log, 70, by="region", device="gpu", output=tmp_path)
    assert "cudf" in pq.read_metadata(tmp_path / "trees.parquet").created_by.lower()
    check_each_partition(harary.load(tmp_path), log, "balance", trees=70)
