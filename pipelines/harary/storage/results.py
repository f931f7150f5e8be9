"""Merges new findings with those that a folder keeps, and stages them."""

import time
from collections.abc import Mapping

from ..core.analysis import Findings
from ..core.columns import Columns, from_arrow, side_by_side
from .folder import OutputFolder, Summary
from .saved import SavedResult

SHARED = ("nodes", "edges")  # the tables to which every analysis of one graph adds columns


def staged_results(
    folder: OutputFolder,
    base: dict[str, Columns],
    found: Mapping[str, Findings],
    summary: Summary,
    kept: Summary,
) -> Summary:
    """Stage the graph's `base` tables and what was `found`, beside the steps `kept`. Gives the summary."""
    start, staying = time.perf_counter(), kept.get("analyses", {})
    tables = dict(base)
    for name in base.keys() & SHARED:
        if old := [column for record in staying.values() for column in record["columns"][name]]:
            tables[name] = side_by_side(tables[name], from_arrow(folder.saved.table(name, old)))
    for step, findings in found.items():
        tables |= {name: side_by_side(tables.get(name, {}), own) for name, own in findings.tables.items()}
        summary[step] = findings.summary
        summary["analyses"][step] |= {
            "headline": findings.headline,
            "exit_code": findings.exit_code,
            "columns": {name: list(findings.tables.get(name, ())) for name in SHARED},
            "tables": [name for name in findings.tables if name not in SHARED],
        }
    old_tables = {table: kept["tables"][table] for record in staying.values() for table in record["tables"]}
    old_config = {
        name: each for name, each in kept.get("config", {}).get("analyses", {}).items() if name in staying
    }
    merged = summary | {name: kept[name] for name in staying}
    merged["config"] = summary["config"] | {"analyses": old_config | summary["config"]["analyses"]}
    merged["analyses"] = staying | summary["analyses"]
    merged["tables"] = folder.stage(tables) | old_tables
    merged["timings"] = kept.get("timings", {}) | summary["timings"] | {"write": time.perf_counter() - start}
    return merged


def stored_findings(saved: SavedResult, step: str) -> Findings:
    """What `staged_results` was given for one step."""
    record = saved.summary["analyses"][step]
    wanted = {name: columns for name, columns in record.get("columns", {}).items() if columns}
    tables = {name: from_arrow(saved.table(name, wanted.get(name))) for name in [*wanted, *record["tables"]]}
    return Findings(record["headline"], saved.summary[step], tables, {}, record.get("exit_code", 0))
