"""`holdout_after`: the model knows the past alone."""

from collections import Counter
from datetime import date, datetime, timedelta, timezone

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import harary
from analyses.predict.oracle import features_by_hand
from commands import harary as command
from commands import summary_of, table_of
from graphs import random_rows
from harary.analyses.predict.spec import FEATURES

pytest.importorskip("sklearn")
pytestmark = pytest.mark.filterwarnings("ignore::harary.HararyWarning")

NEW_YEAR = 1_577_836_800  # 2020


def predict(rows, time, after, **options):
    log = {"source": rows[:, 0], "target": rows[:, 1], "sign": rows[:, 2], "when": time}
    return harary.predict(log, time="when", time_format="s", holdout_after=after, **options)


def merged(rows, time, rule):
    totals = Counter()
    for a, b, sign in rows[np.argsort(time, kind="stable")].tolist():
        totals[a, b] = sign + totals[a, b] * (rule == "mean")
    return {(a, b): np.sign(total) for (a, b), total in totals.items() if a != b and total}


@settings(max_examples=8)
@given(st.integers(0, 99), st.sampled_from([2, 3, 40]), st.sampled_from(["mean", "latest"]))
def test_each_side_is_cleaned_alone_and_later_rows_change_no_probability(device, seed, times, rule):
    rows, time = random_rows(seed, 14, 200), np.random.default_rng(seed).integers(0, times, 200)
    after, options = (times - 1) // 2, {"duplicates": rule, "device": device.name}
    result, later = predict(rows, time, after, verify=True, **options), time > after
    past, future = (merged(rows[own], time[own], rule) for own in (~later, later))
    table = {(row["source"], row["target"]): row for row in result.predictions.to_pylist()}
    assert {pair: row["sign"] for pair, row in table.items()} == future
    for pair, row in table.items():
        assert [row[name] for name in FEATURES] == features_by_hand(past, *pair)
        assert row["earlier_sign"] == past.get(pair, 0)
    assert result.summary["past_ties"] == len(past)
    assert result.summary["repeated_ties"] == len(past.keys() & future.keys())

    flipped = np.where(later[:, None], rows * [1, 1, -1], rows)
    more = random_rows(seed + 1, 30, 40) - [8, 8, 0]  # also of new vertices, with lower and higher ids
    other = predict(np.r_[more, flipped], np.r_[np.full(40, 99), time], after, **options)
    common = [row for row in other.predictions.to_pylist() if (row["source"], row["target"]) in table]
    assert len(common) > len(table) / 2
    for row in common:
        own = table[row["source"], row["target"]]
        assert (row["probability"], row["baseline"]) == (own["probability"], own["baseline"])


def test_a_tie_is_weak_or_not_by_the_rows_of_its_own_side(device):
    rows = np.array([(1, 2, 4), (1, 2, -5), (3, 4, 2), (3, 4, 9), (5, 6, 9), (5, 6, 2)])
    result = predict(rows, [0, 1] * 3, 0, min_abs=2, threshold=1, device=device.name, verify=True)
    found = result.predictions.select(["source", "sign", "earlier_sign"]).to_pydict()
    assert found == {"source": [1, 3], "sign": [-1, 1], "earlier_sign": [1, 0]}
    assert result.summary["past_ties"] == 2


@pytest.mark.parametrize("times", [2, 100])
def test_camps_that_last_are_learnt_beyond_the_baseline_and_camps_that_change_are_not(times):
    random = np.random.default_rng(0)
    ends = random.permutation(np.argwhere(np.triu(random.random((80, 80)) < 0.6, 1)))
    time, camps = np.arange(len(ends)) * times // len(ends), random.choice([-1, 1], (2, 80))
    after = (times - 1) * 0.7
    lasting, changing = (
        predict(np.c_[ends, camps[era[:, None], ends].prod(axis=1)], time, after).summary
        for era in (0 * time, 1 * (time > after))
    )
    assert lasting["auc"] > 0.95 and lasting["baseline_auc"] < 0.6
    assert changing["auc"] == pytest.approx(0.5, abs=0.08)


def test_a_tie_that_comes_again_is_predicted_from_its_earlier_sign():
    rows = np.unique(random_rows(0, 60, 150, negative=0.5), axis=0)
    summary = predict(np.tile(rows, (4, 1)), np.repeat(np.arange(4), len(rows)), 2).summary
    assert summary["auc"] == summary["baseline_auc"] == 1 and summary["repeated_ties"] == summary["pairs"]


@pytest.fixture
def log(tmp_path):
    """Three rows a day, around New Year."""

    def write(written=lambda moment: moment.isoformat()):
        times = [written(datetime(2019, 12, 31) + timedelta(hours=8 * at)) for at in range(9)]
        lines = [f"{at % 5},{5 + at},{1 - 2 * (at % 3 == 0)},{time}" for at, time in enumerate(times)]
        (tmp_path / "log.csv").write_text("\n".join(["source,target,sign,when", *lines]))
        return tmp_path / "log.csv"

    return write


@pytest.mark.parametrize(
    "after",
    [
        *["2020-01-01", "2020", "20200101", "2020-01", "1 Jan 2020", "2020-01-01 02:00+02:00", "01.01.2020"],
        *[2020, NEW_YEAR, float(NEW_YEAR), str(1000 * NEW_YEAR), date(2020, 1, 1), datetime(2020, 1, 1)],
        *[
            datetime(2019, 12, 31, 19, tzinfo=timezone(timedelta(hours=-5))),
            np.datetime64("2020-01-01", "ns"),
        ],
    ],
    ids=repr,
)
def test_a_time_is_read_as_people_give_it(log, after):
    summary = harary.predict(log(), time="when", holdout_after=after).summary
    assert (summary["holdout_after"], summary["past_ties"], summary["pairs"]) == (
        "2020-01-01T00:00:00Z",
        4,
        5,
    )


@pytest.mark.parametrize("after", ["02/01/2020 00h", "2020-01-02"])
def test_the_format_of_the_column_holds_for_the_time_too(log, after):
    form = "%d/%m/%Y %Hh"
    graph = harary.read(log(lambda moment: moment.strftime(form)), time="when", time_format=form)
    assert harary.predict(graph, holdout_after=after).summary["pairs"] == 2


def test_a_config_a_report_and_another_analysis_in_the_folder(log, tmp_path):
    config, out = tmp_path / "job.yaml", tmp_path / "out"
    config.write_text(
        f"input: {log()}\noutput: out\ntime: when\nanalyses: predict\nholdout_after: 2020-01-01"
    )
    command("run", config, "--set", "report=true")
    assert "Beside a baseline" in (out / "report.html").read_text()
    words = "predict", tmp_path / "log.csv", "-o", out, "--time", "when", "--holdout-after"
    assert "up to date" in command(*words, "2020-01-01").stderr
    assert "holdout_after was '2020-01-01'" in command(*words, "2020-01-02", code=2).stderr
    command("match", *words[1:-1])
    assert len(table_of(out, "predictions")) == 5 and "match" in summary_of(out)


@pytest.mark.parametrize(
    "flags, message",
    [
        ("--holdout-after 2020", "holdout_after needs time"),
        ("--time when --holdout-after 2020 --project source", "those of a projection have none"),
        ("--time when --holdout 0.2", "time has no effect"),
        ("--time when --holdout 0.2 --holdout-after 2020", "needs either"),
        ("--time when --holdout-after soon", "'soon': must be a time"),
        ("--time when --holdout-after 02/01/2020", "may be %d/%m/%Y or %m/%d/%Y"),
        ("--time when --holdout-after 2021", "no tie is after 2021-01-01T00:00:00Z"),
        ("--time when --holdout-after 2019", "The times run from 2019-12-31T00:00:00Z to 2020-01-02T16"),
    ],
)
def test_mistakes(log, tmp_path, flags, message):
    assert message in command("predict", log(), "-o", tmp_path / "out", *flags.split(), code=2).stderr


def test_the_verifier_finds_a_row_on_the_wrong_side(log, monkeypatch):
    from harary.analyses.predict import compute

    monkeypatch.setattr(compute, "written", lambda _: "2019-12-31T23:00:00Z")
    with pytest.raises(harary.RunError, match="the later ties"):
        harary.predict(log(), time="when", holdout_after="2020-01-01", verify=True)
