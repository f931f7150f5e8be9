"""Which partitions a job has, and that other programs read them."""

import json
import shutil
from datetime import UTC, date, datetime, timedelta

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import csv, dataset

import harary as api
from commands import harary, table_of
from execution.jobs import log_of
from harary.io.table.collecting import Collector
from jobs.partitions.logs import check_each_partition, random_log

pytestmark = pytest.mark.filterwarnings("ignore::harary.HararyWarning")
ODD = ["a/b", "..", "", None, "x=1", "=1+1", "<b>", "é", "__HIVE", "007"]


def windows(times, **options):
    log = pa.table({"source": range(len(times)), "target": range(1, len(times) + 1), "when": times})
    overview = api.match(log, time="when", **options).overview.to_pylist()
    return [
        (row["window_start"].replace(tzinfo=None), row["window_end"].replace(tzinfo=None), row["rows"])
        for row in overview
    ]


def later(moment, span):
    count, unit = int(span.rstrip("moyqwdh")), span.lstrip("0123456789")
    if unit in "wdh":
        return (
            moment + count * {"w": timedelta(weeks=1), "d": timedelta(days=1), "h": timedelta(hours=1)}[unit]
        )
    return pytest.importorskip("pandas").Timestamp(moment) + pytest.importorskip("pandas").DateOffset(
        months=count * {"y": 12, "q": 3, "mo": 1}[unit]
    )


@given(
    st.lists(st.datetimes(datetime(1968, 11, 1), datetime(1971, 4, 1)), min_size=1, max_size=6),
    st.sampled_from(["1y", "1q", "1mo", "5mo", "2w", "45d"]),
    st.sampled_from([None, "1mo", "1w", "9d"]),
    st.booleans(),
)
def test_windows_are_those_of_a_walk_along_the_calendar(times, window, step, cumulative):
    stride = step or window
    start = (
        datetime(1960, 1, 1)
        if stride[-1] in "yqo"
        else datetime(1970, 1, 5 if stride[-1] == "w" else 1) - timedelta(630 * 2)
    )
    while later(start, stride) <= min(times):
        start = later(start, stride)
    first, expected = start, {}
    while start <= max(times) and not (cumulative and expected and max(expected)[1] > max(times)):
        bounds = first if cumulative else start, later(start, window)
        expected[bounds] = sum(bounds[0] <= each < bounds[1] for each in times)
        start = later(start, stride)
    if expected := [(*bounds, rows) for bounds, rows in expected.items() if rows]:
        assert windows(times, window=window, step=step, cumulative=cumulative) == expected


def test_a_window_holds_its_start_and_not_its_end():
    times = ["2020-12-31T23:59:59.999999Z", "2021-01-01T00:00:00Z", "2021-01-01T00:30:00+01:00"]
    assert [(start.year, rows) for start, _, rows in windows(times, window="1y")] == [(2020, 2), (2021, 1)]
    assert windows([date(2026, 12, 27)], window="week")[0][0] == datetime(2026, 12, 21)


@pytest.mark.parametrize(
    "flags, words",
    [
        ("--window 1y", "window needs time"),
        ("--time when", "time has no effect"),
        ("--time when --window 1m", "1mo or 1min"),
        ("--time when --window 0d", "must be a count"),
        ("--step 1d", "step needs window"),
        ("--duplicates latest", "needs time"),
        ("--by regoin", "has no column 'regoin' for --by or --time; its columns are 'region'"),
        ("--by region,Region", "each column once"),
        ("--by region --export graphml", "GraphML holds one graph"),
        ("--time when --window 1y --step 1s", "the limit is 2,000,000"),
    ],
)
def test_a_mistake_is_named(flags, words, tmp_path):
    csv.write_csv(random_log(0), tmp_path / "log.csv")
    assert (
        words
        in harary("balance", tmp_path / "log.csv", "-o", tmp_path / "out", *flags.split(), code=2).stderr
    )


@pytest.mark.parametrize(
    "sweep, words",
    [
        ("{tres: [1, 2]}", "line 4: sweep: unknown option 'tres'. Did you mean 'trees'"),
        ("{trees: 5}", "needs a list"),
        ("{trees: [0, 1]}", "line 4: sweep: trees = "),
        ("{trees: [1, 1]}", "twice"),
        ("{separator: [tab, comma]}", "reads it once"),
    ],
)
def test_a_mistake_in_a_sweep_is_named(sweep, words, edges, write_config):
    config = write_config(f"input: in.csv\noutput: out\n\nsweep: {sweep}")
    assert words in harary("run", config, code=2).stderr


def test_a_sweep_of_one_analysis_leaves_the_other_and_combines_with_inputs(edges, out, write_config):
    config = write_config(
        "inputs: [in.csv]\noutput: out\nanalyses: [balance, match]\nsweep: {balance: {trees: [3, 5]}}"
    )
    assert "balance.trees" in harary("run", config, "--dry-run").stdout
    harary("run", config)
    overview = table_of(out / "in", "overview").to_pydict()
    assert (
        overview["balance_trees"] == [3, 5]
        and overview["match_pairs"] == [api.match(edges).summary["pairs"]] * 2
    )


def write_json_lines(log, path):
    path.write_text("".join(json.dumps(row, default=str) + "\n" for row in log.to_pylist()))


def write_untidy(log, path):
    rows = [
        f"{r['region']} ; {r['source']};{r['target']};{r['rating']};{r['when']:%d.%m.%Y}"
        for r in log.to_pylist()
    ]
    path.write_text(
        "\r\n".join(
            ["Ratings", "", "REGION;Source;Target;Rating;When", *rows[:9], ";;;;", "# more", *rows[9:]]
        )
    )


def write_hive(kind):
    def write(log, path):
        log = log.append_column("shard", pa.array([0] * len(log)))
        dataset.write_dataset(
            log,
            path,
            format=kind,
            partitioning=["shard", "region"],
            partitioning_flavor="hive",
            use_threads=False,
        )
        (path / "_SUCCESS").touch()

    return write


def write_packed_hive(log, path):
    write_hive("csv")(log, path.with_name("folder"))
    shutil.move(shutil.make_archive(path, "gztar", path.with_name("folder")), path)


@pytest.mark.parametrize(
    "write",
    [
        csv.write_csv,
        pq.write_table,
        write_json_lines,
        write_untidy,
        write_hive("csv"),
        write_hive("parquet"),
        write_packed_hive,
    ],
)
def test_every_kind_of_table_gives_the_same_partitions(write, tmp_path):
    log, options = random_log(5, regions=["a/b", "south"]), {"by": "region", "time": "when", "window": "1y"}
    write(log, tmp_path / "log")
    found, expected = (api.balance(each, 5, **options) for each in (tmp_path / "log", log))
    assert (found.edges, found.overview) == (expected.edges, expected.overview)


def test_columns_by_number_and_keys_that_are_named_like_results(tmp_path):
    log = random_log(6, regions=[2011, 2012])
    csv.write_csv(log.drop_columns("when"), tmp_path / "log.csv", csv.WriteOptions(include_header=False))
    found = api.balance(tmp_path / "log.csv", 5, by=1).nodes
    assert found.rename_columns({"column_1": "region"}) == api.balance(log, 5, by="region").nodes
    egos = api.match(log, by=["source"]).edges
    assert egos["key_source"] == egos["source"]


def test_ids_have_one_type_across_partitions():
    log = {"source": ["1", "2", "x"], "target": ["2", "3", "1"], "sign": [1, 1, -1], "group": [0, 0, 1]}
    assert api.match(log, by="group").nodes["node"].to_pylist() == ["1", "2", "3", "1", "x"]


@pytest.fixture(scope="module")
def odd_keys(tmp_path_factory):
    folder, log = tmp_path_factory.mktemp("odd"), random_log(7, 400, regions=ODD)
    api.balance(log, 5, by="region", time="when", window="1y", output=folder, report=True, export="csv")
    check_each_partition(api.load(folder), log, "balance", trees=5)
    return folder


def test_odd_keys_stay_data(odd_keys):
    assert not any(path.is_dir() for path in odd_keys.iterdir())
    assert (
        "<b>" not in (odd_keys / "report.html").read_text()
        and "'=1+1" in (odd_keys / "overview.csv").read_text()
    )
    file, count = str(odd_keys / "nodes.parquet"), len(table_of(odd_keys, "nodes"))
    for regions in (
        pq.read_table(file)["region"].to_pylist(),
        pytest.importorskip("polars").read_parquet(file)["region"].to_list(),
        [row[0] for row in pytest.importorskip("duckdb").sql(f"select region from '{file}'").fetchall()],
    ):
        assert set(regions) == set(ODD) and len(regions) == count


def test_spark_reads_each_table(odd_keys):
    sql = pytest.importorskip("pyspark.sql", reason="needs PySpark and Java, which the dev extra leaves out")
    builder = sql.SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false")
    with (
        builder.config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .getOrCreate() as spark
    ):
        for name in api.load(odd_keys).table_names:
            rows = [
                {
                    key: each.astimezone(UTC) if isinstance(each, datetime) else each
                    for key, each in row.asDict().items()
                }
                for row in spark.read.parquet(str(odd_keys / f"{name}.parquet")).collect()
            ]
            assert rows == table_of(odd_keys, name).to_pylist()


def test_the_report_names_the_vertex_that_changed_sides(tmp_path):
    clique = [(a, b) for a in range(8) for b in range(a)]
    rows = [
        (a, b, -1 if year == 2021 and a == 7 else 1, f"{year}-06-01")
        for year in (2020, 2021)
        for a, b in clique
    ]
    (tmp_path / "names.csv").write_text("id,name,window_start\n7,Ann,x\n")
    result = api.balance(rows, time=4, window="1y", attributes=tmp_path / "names.csv")
    assert result.nodes["name"].to_pylist() == ([None] * 7 + ["Ann"]) * 2
    page = api.write_report(result, tmp_path).read_text()
    assert "That of Ann: from 1.00 (2020) to 0.00 (2021)." in page and "Chart: Negative edges" in page


def test_a_key_may_be_named_like_a_column_of_the_tracks_or_of_an_absent_analysis():
    log, split = random_log(1, 40), {"time": "when", "window": "1y"}
    named = {name: log.rename_columns({"region": name}) for name in ("track", "pole")}
    assert api.cluster(named["track"], by="track", **split).tracks.column_names[0] == "key_track"
    assert "tracks" not in api.match(named["pole"], by="pole", **split).tables


@pytest.mark.gpu("cudf")
@pytest.mark.parametrize("kind", ["numbers", "dates", "spelt", "parquet", "frame"])
def test_cudf_reads_keys_and_times_as_arrow_does(kind, tmp_path, monkeypatch):
    import cudf

    monkeypatch.setattr("harary.io.open.streams.FIRST_CHUNK_BYTES", 900)
    monkeypatch.setattr("harary.io.formats.text.reader.CUDF_BLOCK", 5000)
    frame, path = log_of(3), tmp_path / "log"
    moments = frame.when.astype("M8[s]")
    frame["team"] = (frame.source % 3).astype(object).where((frame.index != 900) | (kind != "spelt"), "")
    frame["when"] = {"dates": moments, "spelt": moments.dt.strftime("%d.%m.%Y"), "parquet": moments}.get(
        kind, frame.when
    )
    frame = frame.astype({"team": int}) if kind in ("parquet", "frame") else frame
    frame.to_parquet(path) if kind == "parquet" else frame.to_csv(path, index=False)
    split = {
        "by": "team" if kind == "parquet" else "region,team",
        "time": "when",
        "window": "1q",
        "duplicates": "latest",
    }
    expected = api.match(frame if kind == "frame" else path, device="cpu", **split)
    parsed, add_batch = [], Collector.add_batch
    monkeypatch.setattr(
        Collector, "add_batch", lambda own, batch, *more: parsed.append(batch) or add_batch(own, batch, *more)
    )
    found = api.match(
        cudf.DataFrame(frame) if kind == "frame" else path, device="gpu", reader="cudf", **split
    )
    assert found.edges == expected.edges
    least = 900 if kind == "spelt" else 1000  # Arrow takes the block with the empty key
    assert sum(len(each.lines) for each in parsed if type(each.source).__name__ == "DeviceIds") > least
