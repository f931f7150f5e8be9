"""What schedulers need: silence, events in JSON, and configs that read the environment."""

import json

import pytest

import harary as api
from commands import harary, summary_of
from harary.core import messages


@pytest.fixture
def edges(tmp_path):
    (tmp_path / "in.csv").write_text("a,b,1\nb,a,-1\nb,c,-1\n")
    return tmp_path / "in.csv"


def test_quiet_leaves_warnings_and_the_answer(edges, tmp_path):
    said = harary("balance", edges, "-o", tmp_path / "out", "--quiet")
    assert [line[:8] for line in said.stderr.splitlines()] == ["Warning:"] and "Results in" in said.stdout


@pytest.mark.parametrize("by", ["flag", "config"])
def test_each_line_is_an_event(edges, tmp_path, monkeypatch, by):
    monkeypatch.setattr(messages, "SECONDS_BETWEEN_LINES", 0)
    config = tmp_path / "job.yaml"
    config.write_text("input: in.csv\noutput: out\ntrees: 7\n" + "log_format: json" * (by == "config"))
    command = ["run", config, *["--log-format", "json"] * (by == "flag")]
    events = list(map(json.loads, harary(*command).stderr.splitlines()))
    assert {each["event"] for each in events} == {"note", "warning", "progress", "done"}
    assert {"task": "Balancing", "done": 7, "total": 7}.items() <= next(
        each for each in events if each.get("unit") == "trees"
    ).items()
    last = json.loads(harary(*command, "--set", "trees=8", code=2).stderr.splitlines()[-1])
    assert (last["level"], last["exit_code"]) == ("error", 2) and "trees was 7" in last["message"]


def test_a_python_call_can_ask_for_events(edges, capsys):
    api.match(edges, log_format="json", quiet=True)
    assert [json.loads(line)["event"] for line in capsys.readouterr().err.splitlines()] == ["warning"]


def test_a_config_takes_values_from_the_environment(edges, tmp_path, monkeypatch):
    config = tmp_path / "job.yaml"
    config.write_text("input: in.csv\noutput: run-${env:NIGHT}\ntrees: ${env:TREES}")
    monkeypatch.setenv("NIGHT", "a: b")
    assert (
        "job.yaml, line 3: the environment variable TREES is not set" in harary("run", config, code=2).stderr
    )
    monkeypatch.setenv("TREES", "12")
    harary("run", config)
    assert summary_of(tmp_path / "run-a: b")["balance"]["trees"] == 12
