"""Times as people write them, `--duplicates latest`, and the row map."""

import subprocess
import sys
from datetime import UTC, date, datetime

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyarrow import parquet

import harary

pytestmark = pytest.mark.filterwarnings("ignore::harary.HararyWarning")
MOMENTS = [datetime(2011, 3, 5, 0, 7, 9, tzinfo=UTC), datetime(2014, 11, 25, 15, 0, 1, tzinfo=UTC)]


def times_of(times, **options):
    log = {"source": [0] * len(times), "target": list(range(1, len(times) + 1)), "when": times}
    graph = harary.read(pa.table(log), time="when", duplicates="latest", **options)
    return [datetime.fromtimestamp(each / 1e6, UTC) for each in graph.time]


@pytest.mark.parametrize(
    "pattern",
    [
        "%Y-%m-%dT%H:%M:%SZ",
        "%Y-%m-%d %H:%M:%S",
        "%Y-%m-%d %H:%M:%S UTC",
        "%Y/%m/%d %H:%M:%S",
        "%d.%m.%Y %H:%M:%S",
        "%m/%d/%Y %I:%M:%S %p",
        "%a, %d %b %Y %H:%M:%S +0000",
        "%a %b %d %H:%M:%S +0000 %Y",
        "%H:%M:%S, %d %B %Y",
        "%B %d, %Y %H:%M:%S",
        "%Y%m%dT%H%M%SZ",
        "%G-W%V-%uT%H:%M:%S",
        "%d-%b-%y %H:%M:%S",
        "%b %d, %Y, %I:%M:%S\N{NARROW NO-BREAK SPACE}%p",
    ],
)
def test_spellings(pattern):
    assert times_of([each.strftime(pattern) for each in MOMENTS]) == MOMENTS


@pytest.mark.parametrize("scale", [1, 10**3, 10**6, 10**9])
@pytest.mark.parametrize("kind", [int, float, str, "{},0".format])
def test_epoch_numbers_in_any_unit(scale, kind):
    assert times_of([kind(int(each.timestamp()) * scale) for each in MOMENTS]) == MOMENTS


def test_zones_dates_and_types():
    day = datetime(2011, 3, 5, tzinfo=UTC)
    assert (
        times_of(["2011-03-05", "2011-03-05T01:30+01:30", "2011-03-04 19:00:00-05", "5 Mar 2011"])
        == [day] * 4
    )
    assert times_of([date(2011, 3, 5)]) == times_of(["20110305"], time_format="%Y%m%d") == [day]
    assert times_of(pa.array(MOMENTS, pa.timestamp("ns", "Asia/Tokyo"))) == MOMENTS
    assert times_of([1816, 2011], time_format="%Y")[0] == datetime(1816, 1, 1, tzinfo=UTC)
    assert times_of([5], time_format="s")[0].second == 5


@pytest.mark.parametrize(
    "pattern, text, day",
    [
        ("%Y-%W", "2024-11", date(2024, 3, 11)),
        ("%Y-%U", "2024-11", date(2024, 3, 17)),
        ("%G-W%V", "2021-W01", date(2021, 1, 4)),
        ("%Y/%V", "2020/01", date(2019, 12, 30)),
        (None, "2020-W01", date(2019, 12, 30)),
        (None, "March 2011", date(2011, 3, 1)),
        (None, "Sat 25/03/2011", date(2011, 3, 25)),
        (None, "03/2011", date(2011, 3, 1)),
        (None, "2011-03", date(2011, 3, 1)),
        (None, "Sat, 5th of March 2011", date(2011, 3, 5)),
        (None, "25-Mar-67", date(1967, 3, 25)),
        (None, "25.03.67", date(1967, 3, 25)),
        ("%m/%d/%y", "03/25/67", date(1967, 3, 25)),
        ("%Y", "1950.0", date(1950, 1, 1)),
    ],
)
def test_weeks_months_and_short_years(pattern, text, day):
    assert times_of([text], time_format=pattern)[0].date() == day


def test_far_times_of_spark_do_not_wrap(tmp_path):
    far = [datetime(1500, 1, 2), datetime(2500, 3, 4)]
    table = pa.table({"source": [0, 0], "target": [1, 2], "when": far})
    parquet.write_table(table, tmp_path / "log", use_deprecated_int96_timestamps=True, store_schema=False)
    graph = harary.read(tmp_path / "log", time="when", duplicates="latest")
    assert graph.time.astype("datetime64[us]").tolist() == far


@pytest.mark.parametrize("frequency", ["D", "W", "M", "Q", "Y"])
def test_a_period_of_pandas_is_its_start(tmp_path, frequency):
    periods = pd.period_range("2011-03-05", periods=2, freq=frequency)
    frame = pd.DataFrame({"source": [0, 0], "target": [1, 2], "when": periods})
    frame.to_parquet(tmp_path / "log")
    for source in (frame, tmp_path / "log"):
        graph = harary.read(source, time="when", duplicates="latest")
        assert graph.time.astype("datetime64[us]").tolist() == list(periods.start_time)


def test_periods_in_a_file_before_pandas_is_imported(tmp_path):
    pd.DataFrame({"u": [0], "v": [1], "when": [pd.Period("1970-02")]}).to_parquet(tmp_path / "log")
    program = "import harary; print(harary.read('log', time='when', duplicates='latest').time[0])"
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.strip() == str(31 * 86400 * 10**6), done.stderr


@pytest.mark.parametrize(
    "times, words",
    [
        (["03/04/2011", "05/05/2011"], "row 1: the date '03/04/2011' may be %d/%m/%Y or %m/%d/%Y"),
        (["13/04/2011", "04/13/2011"], "may be %d/%m/%Y or %m/%d/%Y"),
        ([2011, 2012], "row 2: the time 2012 may be a date or a count since 1970; give --time-format %Y,"),
        ([20110305], "give --time-format %Y%m%d,"),
        ([45292, 45293], "spreadsheet's day number"),
        (["2024-01-10 00:30 CET"], "names its zone CET"),
        (["2011-03-05", "2011-13-05"], "row 2: .* is not a time"),
        (["2011-03-05", "March 5"], "row 2: .* is not a time"),
        (["2011-03-05", "5 March 2011 7"], "row 2: .* is not a time"),
        (pa.array([10**15], pa.timestamp("s")), "row 1: .* is not a time"),
        ([1, 2, 3], "no recent count"),
        ([1_300_000_000, 1_300_000_000_000], "row 1: the time 1300000000 seems to be in s"),
        (["2011-03-05", "2011-02-30"], "row 2: '2011-02-30' is not a time"),
        (["2011-03-05", "2011-03-05 25:00"], "row 2: .* is not a time"),
        (["1300000000", "soon", "1300000001"], "row 2: 'soon' is not a time"),
        (["2011-03-05", None], "row 2: the time is empty"),
        ([1.3e9, float("nan")], "row 2: 'nan' is not a time"),
    ],
)
def test_a_doubtful_time_is_named(times, words):
    with pytest.raises(harary.InputError, match=words):
        times_of(times)


ROWS = st.lists(
    st.tuples(
        st.integers(0, 3),
        st.integers(0, 3),
        st.sampled_from(["-1", "0", "1", "2", "?"]),
        st.sampled_from([1, 2, 3, None]),
    ),
    max_size=14,
)


@given(
    ROWS,
    st.sampled_from(["first", "last", "latest", "negative", "sum", "drop"]),
    st.sampled_from(["positive", "drop"]),
)
def test_the_row_map_and_the_latest_row(device, tmp_path_factory, rows, duplicates, zeros):
    rows, file = [(8, 9, "1", 1), *rows], tmp_path_factory.mktemp("log") / "log.csv"
    file.write_text(
        "source,target,sign,time\n"
        + "".join(f"{a},{b},{c},{f'2020-01-0{t}' if t else ''}\n" for a, b, c, t in rows)
    )
    timed = {"time": "time"} if duplicates == "latest" else {}
    result = harary.match(
        file, duplicates=duplicates, zeros=zeros, bad_rows="skip", row_map=True, device=device.name, **timed
    )
    edges, pairs, fates = result.edges.to_pylist(), {}, {}
    for index, (a, b, value, time) in enumerate(rows):
        if value == "?" or (timed and time is None):
            fates[index] = "bad_row"
        elif (value == "0" and zeros == "drop") or a == b:
            fates[index] = "dropped_zero" if value == "0" and zeros == "drop" else "loop"
        else:
            pairs.setdefault(frozenset((a, b)), []).append(index)
    edge_of, places = {frozenset((each["source"], each["target"])): at for at, each in enumerate(edges)}, {}
    ranks = {
        "last": lambda at: at,
        "latest": lambda at: (rows[at][3], at),
        "negative": lambda at: rows[at][2] == "-1",
    }
    for pair, own in pairs.items():
        fates |= dict.fromkeys(own, "repeated" if pair in edge_of else "dropped_pair")
        if pair in edge_of:
            fates[winner := max(own, key=ranks.get(duplicates, lambda at: -at))] = "edge"
            places |= dict.fromkeys(own, edge_of[pair])
            assert duplicates == "sum" or edges[edge_of[pair]]["weight"] == float(rows[winner][2])
    assert result.rows.to_pylist() == [
        {"row": at, "edge": places.get(at), "fate": fates[at]}
        | {end: edges[places[at]][end] if at in places else None for end in ("source", "target")}
        for at in range(len(rows))
    ]


def test_the_row_map_counts_on_through_files_and_stays_in_its_folder(tmp_path):
    (tmp_path / "in").mkdir()
    for name, text in {"a.csv": "1,2,1\n2,3,what\n", "b.csv": "3,4,1\n5,6,?\n2,1,1\n"}.items():
        (tmp_path / "in" / name).write_text(f"source,target,sign\n{text}")
    options = {"output": tmp_path / "out", "bad_rows": "skip"}
    harary.match(tmp_path / "in", row_map=True, **options)
    harary.balance(tmp_path / "in", **options)
    assert harary.load(tmp_path / "out").rows["edge"].to_pylist() == [0, None, 1, None, 0]
