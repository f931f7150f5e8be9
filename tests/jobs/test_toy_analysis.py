"""A whole analysis from outside the package: registering it is all that it takes."""

from pydantic import Field

import harary as api
from commands import harary, summary_of, table_of
from harary.algorithms.verification.checks import column, expect
from harary.api.calls import analyse
from harary.core.analysis import Analysis, Findings
from harary.core.options.base import Options
from harary.jobs.registry import ANALYSES
from harary.report.page import Section


class HubOptions(Options):
    least: int = Field(5, ge=1, description="The degree that makes a hub.")


class Hubs(Analysis):
    name, help, options = "hubs", "Find the hubs.", HubOptions
    columns = {"nodes": {"hub": "Whether the vertex has many edges"}}  # noqa: RUF012

    def cpu_seconds(self, edges, options):
        return 1e-9 * edges

    def run(self, graph, options, context):
        hub = graph.degree >= options.least
        return Findings(f"Hubs: {int(hub.sum())}.", {"count": int(hub.sum())}, {"nodes": {"hub": hub}})

    def verify(self, graph, findings, options):
        expect("the hubs", column(findings, "nodes", "hub"), (graph.to_scipy() != 0).sum(0) >= options.least)
        return {"method": "the matrix's columns counted"}

    def sections(self, contents):
        yield Section("hubs", "Hubs", f"There are {contents.summary['hubs']['count']} hubs.", [])


def hubs(graph, *, output=None, least: int = 5):
    return analyse("hubs", graph, locals())


def test_it_works_by_command_config_and_python(device, edges, out, write_config, monkeypatch):
    monkeypatch.setitem(ANALYSES, "hubs", Hubs())
    expected = [degree >= 4 for degree in api.read(edges).degree.tolist()]
    command = ["hubs", edges, "-o", out, "--least", 4, "--verify", "--report", "--device", device.name]
    assert f"Hubs: {sum(expected)}." in harary(*command).stdout
    assert table_of(out, "nodes")["hub"].to_pylist() == expected
    assert "up to date" in harary(*command).stderr
    assert "least was 4, now 5" in harary("hubs", edges, "-o", out, code=2).stderr
    assert "Find the hubs." in harary("--help").stdout and "makes a hub" in harary("schema").stdout

    harary("run", write_config("input: in.csv\noutput: out\nanalyses: {hubs: {least: 4}, match: }"))
    assert list(summary_of(out)["analyses"]) == ["hubs", "match"]
    assert f"There are {sum(expected)} hubs." in (out / "report.html").read_text()
    assert hubs(edges, least=4).nodes["hub"] == hubs(edges, output=out, least=4).nodes["hub"]
