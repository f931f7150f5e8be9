import json
from pathlib import Path

import pytest
import yaml

from commands import harary, summary_of
from harary.jobs.config import load_config

jsonschema = pytest.importorskip("jsonschema")

CONFIGS = Path(__file__).parents[2] / "configs"
BASE = "input: in.csv\noutput: out\n"


@pytest.mark.parametrize(
    "text, message",
    [
        (BASE + "tress: 5", "line 3: unknown key 'tress'. Did you mean 'trees'?"),
        (
            BASE + "analyses:\n  balance:\n    sampeler: bfs",
            "line 5: unknown key 'sampeler'. Did you mean 'sampler'?",
        ),
        (BASE + "analyses: [balanse]", "unknown analysis 'balanse'. Did you mean 'balance'?"),
        (
            BASE + "analyses:\n  balance: {trees: 0}",
            "line 4: trees = '0': must be greater than or equal to 1",
        ),
        (BASE + "analyses:\n  balance: {device: cpu}", "belongs at the top level"),
        (BASE + "analyses:\n  balance: 5", "balance must hold keys and values"),
        (BASE + "balance: {trees: 5}", "belongs under analyses"),
        (BASE + "rule: rama", "option of match, which this job does not run"),
        (BASE + "trees: true", "line 3: trees"),
        (BASE + "trees: 5\ntrees: 6", "line 4: trees is given twice"),
        (BASE + "workers: 2\nscheduler: tcp://127.0.0.1:1", "not both"),
        (BASE + "inputs: [in.csv]", "either input"),
        (BASE + "trees: [", "not valid YAML"),
        (BASE + "loop: &a [*a]", "an anchor holds itself"),
        ("input: in.csv", "give output"),
        ("input: [a.csv, b.csv]\noutput: out", "use inputs"),
        ("inputs: [a/x.csv, b/x.csv]\noutput: out", "Give each a name"),
        ("inputs: [{path: in.csv, name: ../up}]\noutput: out", "must be a folder name"),
        ("inputs: ['*.tsv']\noutput: out", "no file matches"),
        ("inputs: [in.csv]\noutput: out\nanalyses: isomorphic", "two inputs, not 1"),
        ("", "must hold keys and values"),
    ],
)
def test_a_mistake_is_named_before_any_work(edges, out, write_config, text, message):
    error = harary("run", write_config(text), code=2).stderr
    assert "job.yaml" in error and message in error
    assert not out.exists()


def test_anchors_that_multiply_are_refused(write_config):
    lines = ["a0: &a0 [x, x]", *(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]" for n in range(1, 40))]
    assert "anchors expanded" in harary("run", write_config("\n".join(lines)), code=2).stderr


def test_paths_follow_the_config_but_those_of_set_the_working_directory(
    edges, write_config, tmp_path, monkeypatch
):
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")
    harary("run", write_config(BASE))
    harary("run", "../job.yaml", "--set", "output=here")
    assert summary_of(tmp_path / "out")["graph"] == summary_of(tmp_path / "elsewhere" / "here")["graph"]


def test_the_narrowest_key_wins_except_over_set(write_config):
    config = write_config(
        "inputs: [a.csv, {path: b.csv, threshold: 3}]\noutput: out\nthreshold: 1\nseed: 7\n"
        "sign_map: {0: +, 1: '-'}\nanalyses: {match: , cluster: {seed: 8}}"
    )

    def settings(*overrides):
        job = load_config(config, overrides)
        return [each.reading.threshold for each in job.inputs], [each.seed for each in job.analyses.values()]

    assert settings() == ([1, 3], [7, 8])
    assert settings("threshold=2", "seed=9") == ([2, 2], [9, 9])
    assert settings("match.seed=1", "analyses.cluster.seed=2") == ([1, 3], [1, 2])
    assert load_config(config).inputs[0].reading.sign_map == "0=+,1=-"
    assert load_config(config, ["sign_map=0=-,1=+"]).inputs[0].reading.sign_map == "0=-,1=+"
    assert "--set sed=1: unknown key" in harary("run", config, "--set", "sed=1", code=2).stderr


def test_a_dry_run_checks_every_input_and_prints_a_config_that_runs(edges, out, write_config, tmp_path):
    (tmp_path / "image.csv").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    failed = harary(
        "run", write_config("inputs: [in.csv, gone.csv, image.csv]\noutput: out"), "--dry-run", code=2
    )
    assert "gone.csv" in failed.stderr and "image.csv" in failed.stderr and "in.csv" not in failed.stderr
    plan = harary("run", write_config(BASE + "trees: 12"), "--dry-run").stdout
    assert not out.exists()
    jsonschema.validate(yaml.safe_load(plan), json.loads(harary("schema").stdout))
    harary("run", write_config(plan))
    assert summary_of(out)["config"] == yaml.safe_load(plan)


def test_the_stored_schema_is_current_and_fits_the_example_configs():
    schema = json.loads((CONFIGS / "schema.json").read_text())
    assert schema == json.loads(harary("schema").stdout), "run: harary schema > configs/schema.json"
    for config in CONFIGS.glob("*.yaml"):
        jsonschema.validate(yaml.safe_load(config.read_text()), schema)
        assert load_config(config, ["input=edges.csv"]).analyses
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"input": "a.csv", "output": "out", "tress": 5}, schema)
