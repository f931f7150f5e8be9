"""Merges new results with those that a folder keeps, and writes them."""

import time
from collections.abc import Mapping
from typing import Any

import pyarrow as pa

from ..core.graph import SignedGraph
from ..core.result import Result
from ..core.tables import side_by_side
from .folder import OutputFolder, Summary
from .saved import SavedResult


def write_results(
    folder: OutputFolder, graph: SignedGraph, results: Mapping[str, Result], summary: Summary, kept: Summary
) -> None:
    """Write `results`, which `summary` describes. `kept` is the folder's summary if the rest stays."""
    start = time.perf_counter()
    tables = {
        "nodes": _extended(folder, kept, results, "nodes", graph.node_table()),
        "edges": _extended(folder, kept, results, "edges", graph.edge_table()),
    }
    if graph.origin.bad_rows is not None:
        tables["bad_rows"] = graph.origin.bad_rows
    for name, result in results.items():
        tables |= result.tables
        columns = {"nodes": _names(result.node_columns), "edges": _names(result.edge_columns)}
        summary["analyses"][name] |= {
            "headline": result.headline,
            "columns": columns,
            "tables": list(result.tables),
        }
        summary[name] = result.summary
    publish_tables(folder, tables, summary, kept, start)


def publish_tables(
    folder: OutputFolder, tables: dict[str, pa.Table], summary: Summary, kept: Summary, start: float
) -> None:
    """Write `tables` and `summary`, with those analyses of `kept` that the summary does not replace."""
    staying = {
        name: record for name, record in kept.get("analyses", {}).items() if name not in summary["analyses"]
    }
    old_tables = {table: kept["tables"][table] for record in staying.values() for table in record["tables"]}
    old_config = {
        name: each for name, each in kept.get("config", {}).get("analyses", {}).items() if name in staying
    }
    merged = summary | {name: kept[name] for name in staying}
    merged["config"] = summary["config"] | {"analyses": old_config | summary["config"]["analyses"]}
    merged["analyses"] = kept.get("analyses", {}) | summary["analyses"]
    merged["tables"] = folder.stage(tables) | old_tables
    merged["timings"] = kept.get("timings", {}) | summary["timings"] | {"write": time.perf_counter() - start}
    folder.publish(merged)


def stored_result(saved: SavedResult, name: str, graph: SignedGraph) -> Result:
    """The result of the step `name`, as `write_results` was given it."""
    record = saved.summary["analyses"][name]
    nodes, edges = (saved.table(table, record["columns"][table]) for table in ("nodes", "edges"))
    tables = {table: saved.table(table) for table in record["tables"]}
    return Result(graph, record["headline"], saved.summary[name], nodes, edges, tables)


def _extended(
    folder: OutputFolder, kept: Summary, results: Mapping[str, Result], name: str, base: pa.Table
) -> pa.Table:
    """The table `name`: its `base` columns, then those of the analyses that stay, then the new ones."""
    staying = [record for step, record in kept.get("analyses", {}).items() if step not in results]
    old_columns = [column for record in staying for column in record["columns"][name]]
    old = folder.saved.table(name, old_columns) if old_columns else None
    new = [result.node_columns if name == "nodes" else result.edge_columns for result in results.values()]
    return side_by_side(base, old, *new)


def _names(table: Any) -> list[str]:
    return [] if table is None else table.column_names
