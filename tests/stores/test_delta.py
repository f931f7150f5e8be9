"""Delta tables, against deltalake's own scan, and the tables that are refused."""

import json
import shutil
import struct
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import harary as api
import needs
from views import edges_of

ROWS = pa.table(
    {
        "source": np.arange(12),
        "target": np.arange(12) + 100,
        "sign": [1, -1, -1] * 4,
        "region": ["a b/é%41"] * 4 + ["north"] * 4 + ["south"] * 4,
    }
)
MAPPED = {"delta.columnMapping.mode": "name"}

pytestmark = pytest.mark.filterwarnings("ignore:No value is", "ignore:Of 15 ids")


@pytest.fixture
def delta(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return needs.module("deltalake")


def scanned(table, predicate=None):
    rows = pa.table(table.scan(["source", "target", "sign"], predicate))
    return sorted(zip(*rows.to_pydict().values(), strict=True))


def edges_in(source, **options):
    return sorted(edges_of(api.read(source, duplicates="error", **options)))


def after_deleting(delta, path, storage_options=None, **layout):
    delta.write_deltalake(path, ROWS, storage_options=storage_options, **layout)
    table = delta.DeltaTable(path, storage_options=storage_options)
    table.delete("source = 1 OR region = 'south'")
    return table


@pytest.mark.parametrize("configuration", [None, MAPPED])
@pytest.mark.parametrize("partition_by", [None, ["region"], ["sign", "region"]])
def test_deleted_rows_never_count(delta, partition_by, configuration, monkeypatch):
    table = after_deleting(delta, "lake/ties", partition_by=partition_by, configuration=configuration)
    Path("link").symlink_to("lake/ties")
    assert len(present := scanned(table)) == 7
    for source in ("lake/ties", "lake", "lake/*", "lake/ties/*", "lake/**/*.parquet", "link"):
        assert edges_in(source) == present
    totals = api.triangles("lake/ties", by="region").overview
    assert totals.select(["region", "edges"]).to_pydict() == {
        "region": ["a b/é%41", "north"],
        "edges": [3, 4],
    }
    monkeypatch.chdir("lake/ties")
    assert edges_in("**/*.parquet") == present


def test_ids_may_be_text_or_a_partition_column(delta):
    rows = ROWS.set_column(1, "target", ROWS["target"].cast("string"))
    delta.write_deltalake("ties", rows, partition_by=["region"], configuration=MAPPED)
    wanted = zip(*rows.select(["region", "target", "sign"]).to_pydict().values(), strict=True)
    assert edges_in("ties", columns="region,target,sign") == sorted(wanted)


def test_a_part_of_a_table_has_its_present_rows(delta):
    table = after_deleting(delta, "ties", partition_by=["region"])
    assert edges_in("ties/region=a*") == scanned(table, "region != 'north'")
    for gone in ("ties/region=south", *Path("ties/region=south").iterdir()):
        with pytest.raises(api.InputError, match="Delta table, which has no rows there or has deleted them"):
            api.read(gone)


@pytest.mark.parametrize(
    "inputs, layout, edges",
    [
        ("lake/*", None, [7]),
        ("lake/ties", MAPPED, [7]),
        *((inputs, None, [3, 4]) for inputs in ("lake/ties", "lake/*/*", "lake/**/*.parquet")),
    ],
)
def test_a_batch_has_no_input_of_deleted_rows(delta, inputs, layout, edges):
    after_deleting(delta, "lake/ties", partition_by=["region"], configuration=layout)
    assert api.run({"inputs": inputs, "output": "out", "trees": 3}).overview["edges"].to_pylist() == edges


def delete_by_vector(path, rows):
    """Commit an inline deletion vector for the table's one file, as the Delta protocol lays it out."""
    log = sorted(Path(path, "_delta_log").glob("*.json"))
    (added,) = (each["add"] for each in map(json.loads, log[-1].read_text().splitlines()) if "add" in each)
    bitmap = struct.pack(f"<IQIIIHHI{len(rows)}H", 1681511377, 1, 0, 12346, 1, 0, len(rows) - 1, 16, *rows)
    digits = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#"
    words = struct.iter_unpack(">I", bitmap + bytes(-len(bitmap) % 4))
    text = "".join(digits[word // 85**place % 85] for (word,) in words for place in range(4, -1, -1))
    vector = {
        "storageType": "i",
        "pathOrInlineDv": text,
        "sizeInBytes": len(bitmap),
        "cardinality": len(rows),
    }
    removed = {key: added[key] for key in ("path", "dataChange", "deletionVector") if key in added}
    actions = [{"remove": removed}, {"add": added | {"deletionVector": vector}}]
    log[-1].with_name(f"{len(log):020}.json").write_text("\n".join(map(json.dumps, actions)))


def test_rows_that_a_deletion_vector_hides_never_count(delta):
    delta.write_deltalake("my ties", ROWS, configuration={"delta.enableDeletionVectors": "true"})
    checksums = {api.read("my ties").origin.checksum}
    for rows in ([1, 4], [1, 4, 11]):
        delete_by_vector("my ties", rows)
        assert edges_in("my ties") == scanned(delta.DeltaTable("my ties"))
        assert [edge[0] for edge in edges_in("my ties")] == sorted(set(range(12)) - set(rows))
        checksums.add(api.read("my ties").origin.checksum)
    assert len(checksums) == 3


def test_the_checksum_follows_the_rows_and_nothing_else(delta):
    table = after_deleting(delta, "ties", partition_by=["region"])
    before = api.read("ties").origin.checksum
    table.create_checkpoint()
    assert table.vacuum(0, dry_run=False, enforce_retention_duration=False)
    assert api.read(shutil.copytree("ties", "copy")).origin.checksum == before
    table.update({"region": "'northern'"}, predicate="region = 'north'")
    assert api.read("ties").origin.checksum != before


def test_a_table_that_is_not_whole_is_refused(delta):
    table = after_deleting(delta, "ties", partition_by=["region"])
    Path(table.file_uris()[0]).unlink()
    with pytest.raises(api.InputError, match="Delta table whose folder lacks the file region="):
        api.read("ties")
    with pytest.raises(api.InputError, match="unpack it first"):
        api.read(shutil.make_archive("ties", "zip", "ties"))
    Path(f"ties/_delta_log/{2:020}.json").write_text("{ cut")
    with pytest.raises(api.InputError, match="Delta table that cannot be read"):
        api.read("ties")


def test_a_table_on_s3_is_read(delta, bucket):
    table = after_deleting(delta, f"{bucket}/ties", {"allow_http": "true"}, partition_by=["region"])
    assert edges_in(f"{bucket}/ties") == edges_in(f"{bucket}/ties/*/*.parquet") == scanned(table)


@pytest.mark.parametrize("source", ["table", "table/data", "table/data/*.parquet", "."])
@pytest.mark.parametrize(
    "mark, words",
    [
        ("metadata/00002-a.metadata.json", "an Iceberg table.*PyIceberg"),
        (".hoodie/hoodie.properties", "a Hudi"),
    ],
)
def test_other_tables_are_refused_by_name(tmp_path, source, mark, words):
    for file in (tmp_path / "table/data/0.parquet", tmp_path / "table" / mark):
        file.parent.mkdir(parents=True)
        pq.write_table(ROWS, file)
    with pytest.raises(api.InputError, match=words):
        api.read(tmp_path / source)
