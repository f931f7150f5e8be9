"""Logs for the tests of partitions, and an oracle that splits them with plain Python."""

from datetime import UTC, datetime, timedelta

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest

import harary
from graphs import are_close
from harary.jobs.registry import ANALYSES

START = datetime(2019, 11, 20, tzinfo=UTC)


def random_log(seed, rows=300, vertices=12, regions=("north", "south"), days=500, text_ids=False):
    random = np.random.default_rng(seed)
    ends = random.integers(0, vertices, (2, rows)).tolist()
    source, target = ([f"v{each}" for each in end] if text_ids else end for end in ends)
    return pa.table(
        {
            "region": [regions[each] for each in random.integers(0, len(regions), rows)],
            "source": source,
            "target": target,
            "rating": random.integers(-2, 4, rows),
            "when": [START + timedelta(days=each) for each in random.integers(0, days, rows).tolist()],
        }
    )


def rows_with(table, **keys):
    """The rows of one partition, without its keys."""
    for name, value in keys.items():
        table = table.filter(table[name].is_null() if value is None else pc.equal(table[name], value))
    return table.drop_columns(list(keys))


def own_rows(log, keys):
    """The log's rows in the partition of `keys`, each with its `position`."""
    return [
        row | {"position": position}
        for position, row in enumerate(log.to_pylist())
        if all(row[name] == value for name, value in keys.items() if name in row)
        if "window_start" not in keys or keys["window_start"] <= row["when"] < keys["window_end"]
    ]


def check_each_partition(saved, log, name, **options):
    """Every partition of a folder or a result has the tables and the figures of a run of its own."""
    names = saved.summary.get("partitions", saved.summary)["keys"]
    for figures in saved.overview.to_pylist():
        keys = {key: figures[key] for key in names}
        rows = pa.Table.from_pylist(own_rows(log, keys))
        own = options | {
            key: value for key, value in keys.items() if key not in log.column_names and "window" not in key
        }
        own |= {"time": "when"} if own.get("duplicates") == "latest" else {}
        own = {"threshold": 0} | own  # a partition without a negative rating is no mistake
        try:
            alone = getattr(harary, name.replace("-", "_"))(
                rows, columns="source,target,rating", device="cpu", **own
            )
        except harary.InputError:
            assert figures["failed"] and figures["error"] and not len(rows_with(saved.nodes, **keys))
            continue
        for table in ("nodes", "edges", *alone.tables):
            expected = getattr(alone, table)
            if table == "rows":
                expected = expected.set_column(0, "row", rows["position"])
            found = rows_with(getattr(saved, table), **keys).select(expected.column_names)
            assert are_close(found, expected, ANALYSES[name].tolerance)
        assert alone.graph.summary.items() <= figures.items()
        for key, value in alone.summary.items():
            if isinstance(value, int | float) and key not in ("workers", "resumed_trees"):
                assert figures[f"{name}_{key}".replace("-", "_")] == pytest.approx(
                    value, rel=0, abs=ANALYSES[name].tolerance
                ), key
