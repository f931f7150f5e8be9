"""The functions, keywords, flags, config keys and attributes that the released manual shows still exist."""

import inspect
import json

import pytest
import typer

import harary
from commands import harary as command
from harary.cli.commands import build_app

READING = """device duplicates bipartite threshold sign_map zeros bad_rows format columns header skip_lines
    separator comments quote decimal encoding text_ids relation time time_format reader"""
JOB = f"{READING} output overwrite verify report export figures quiet log_format"
ONE_GRAPH = f"""{JOB} workers scheduler tls_ca_file tls_cert tls_key dashboard cluster_timeout
    checkpoint_every by window step cumulative row_map attributes attributes_key"""
ISOMORPHISM = "switching signs weights directed labels time_limit"
# Each is a keyword, a flag and a config key.
OPTIONS = {
    "balance": f"{ONE_GRAPH} trees sampler majority components seed precision",
    "frustration": f"{ONE_GRAPH} null null_model time_limit weighted directed seed components",
    "match": f"{ONE_GRAPH} rule mean_factor seed components",
    "cluster": f"{ONE_GRAPH} time_limit weighted clusters alpha lower_bound seed components",
    "triangles": f"{ONE_GRAPH} null null_model directed seed",
    "centrality": ONE_GRAPH,
    "predict": f"{ONE_GRAPH} pairs holdout seed",
    "poles": f"{ONE_GRAPH} min_share time_limit seed",
    "balanced-subgraph": f"{ONE_GRAPH} time_limit seed",
    "canonical": f"{ONE_GRAPH} {ISOMORPHISM}",
    "isomorphic": f"{JOB} {ISOMORPHISM}",
    "classes": f"{JOB} {ISOMORPHISM} hash",
}
GENERATE = "nodes edges factions noise between imbalance skew seed"
# For each function, the parameters that can be given by position, and those that only have a name.
FUNCTIONS = {name.replace("-", "_"): ("graph", f"{each} client") for name, each in OPTIONS.items()} | {
    "balance": ("graph trees", f"{OPTIONS['balance']} client"),
    "isomorphic": ("a b", OPTIONS["isomorphic"]),
    "classes": ("graphs", OPTIONS["classes"]),
    "read": ("source", READING),
    "generate": ("", GENERATE),
    "load": ("folder", ""),
    "run": ("config overrides", "client"),
    "export": ("results to output", "overwrite"),
    "write_report": ("results output", "overwrite figures"),
}
COMMANDS = OPTIONS | {
    "run": "set dry_run overwrite",
    "inspect": f"{READING} json",
    "graphbplus": "device overwrite",
    "report": "output overwrite figures",
    "export": "to output overwrite",
    "generate": f"{GENERATE} output overwrite",
    "schema": "",
    "doctor": "",
}
ERRORS = {
    "HararyError": "Exception",
    "HararyWarning": "UserWarning",
    "InputError": "UsageError",
    "RunError": "HararyError",
    "UndecidedError": "HararyError",
    "UsageError": "HararyError",
}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_functions_keep_their_parameters(name):
    positional, named = map(str.split, FUNCTIONS[name])
    parameters = inspect.signature(getattr(harary, name)).parameters
    by_position = [key for key, each in parameters.items() if each.kind == each.POSITIONAL_OR_KEYWORD]
    assert by_position[: len(positional)] == positional and set(named) <= parameters.keys()


def test_commands_keep_their_flags():
    commands = typer.main.get_command(build_app()).commands
    for name, options in COMMANDS.items():
        flags = {flag for each in commands[name].params for flag in each.opts}
        assert {"--" + key.replace("_", "-") for key in options.split()} <= flags, name


def test_configs_keep_their_keys():
    keys = json.loads(command("schema").stdout)["properties"].keys()
    assert {"input", "inputs", "analyses", "sweep", *" ".join(OPTIONS.values()).split()} <= keys


def test_errors_keep_their_bases():
    for name, base in ERRORS.items():
        assert base in [each.__name__ for each in getattr(harary, name).__mro__]


def test_what_is_returned_keeps_its_attributes(tmp_path):
    (tmp_path / "in.csv").write_text("g,source,target,sign\na,1,2,1\na,2,3,1\na,1,3,-1\n")
    graph = harary.read(tmp_path / "in.csv")
    result = "headline summary tables timings config nodes edges trees to_pandas to_polars to_cudf"
    comparison = "headline summary tables timings device exit_code config"
    job = {"input": tmp_path / "in.csv", "output": tmp_path / "out", "analyses": ["match"]}
    attributes = [
        (
            graph,
            """ids part rows edges origin options time device node_count edge_count negative_edge_count csr
            degree component summary to ids_of node_table edge_table to_arrow to_pandas to_polars to_cudf
            to_scipy to_networkx to_cugraph""",
        ),
        (graph.origin, "counts bad_rows"),
        (harary.balance(graph, 2), f"{result} graph"),
        (harary.balance(tmp_path / "in.csv", 2, by="g"), f"{result} overview"),
        (harary.isomorphic(graph, graph), f"{comparison} answer reason mapping"),
        (harary.classes([graph]), f"{comparison} classes"),
        (harary.run(job), "results failures overview overview_file"),
        (
            harary.load(tmp_path / "out"),
            "summary nodes edges table_names headline failure table schema batches check describe",
        ),
        (harary.generate(nodes=5), "edges truth write"),
    ]
    for returned, names in attributes:
        assert [name for name in names.split() if not hasattr(returned, name)] == []
    assert isinstance(graph, harary.SignedGraph) and isinstance(attributes[2][0], harary.Result)
