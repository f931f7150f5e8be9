"""What must hold on each store that the docs promise: S3, Google's, Azure's and SFTP."""

import io
import itertools
import shutil
import time

import fsspec
import pyarrow.parquet as pq
import pytest

import harary as api
from commands import harary
from harary.core.addresses import Address
from harary.io.open import streams
from harary.storage import folder, locks
from stores.servers import SECRET

RESULT = ("summary.json", "nodes.parquet", "edges.parquet", "trees.parquet")


def only(*schemes):
    return pytest.mark.parametrize("place", schemes, indirect=True)


def test_an_output_whose_name_looks_like_a_glob_is_written_and_replaced(place, edges):
    """As a pattern, the name would match the other folder, and not itself."""
    name, others = "run[12]?x=1", {f"run1-x=1/{file}" for file in RESULT}
    for other in others:
        place.write(other, b"not Harary's")
    command = ["balance", f"{place.url}/in.csv", "-o", f"{place.url}/{name}"]
    said = harary(*command, "--trees", 3).output + harary(*command, "--trees", 5, "--overwrite").output
    assert "up to date" in harary(*command, "--trees", 5).stderr

    assert place.names() == {"in.csv", *others, *(f"{name}/{file}" for file in RESULT)}
    nodes, saved = pq.read_table(io.BytesIO(place.read(f"{name}/nodes.parquet"))), api.load(command[-1])
    assert nodes == saved.nodes == api.balance(edges, 5).nodes
    assert saved.summary["input"]["checksum"] == api.read(edges).origin.checksum
    assert saved.summary["input"]["path"] == command[1].replace(f"test-key:{SECRET}@", "")
    assert SECRET not in said + place.read(f"{name}/summary.json").decode()


def test_folders_and_globs_name_the_files_below_them(place, edges):
    header, *lines = edges.read_bytes().splitlines(keepends=True)
    parts = {"k=1/a.csv": [header, *lines[:500]], "k=2/b.csv": [header, *lines[500:]], "_SUCCESS": [b"!"]}
    for name, part in parts.items():
        place.write(f"parts[1]/{name}", b"".join(part))
    for pattern in ("parts[1]", "parts[1]/", "pa*/*/?.csv", "pa*/**/*.csv"):
        assert api.read(f"{place.url}/{pattern}").to_arrow() == api.read(edges).to_arrow()
    with pytest.raises(api.InputError, match=r"absent\.csv: no such file or folder"):
        api.read(f"{place.url}/absent.csv")


def test_a_job_in_partitions_leaves_only_its_result(place, edges):
    flags = ["--by", "sign", "--columns", "source,target"]
    harary("triangles", f"{place.url}/in.csv", "-o", f"{place.url}/out[1]", *flags)
    saved = api.load(f"{place.url}/out[1]")
    assert saved.edges == api.triangles(edges, by="sign", columns="source,target").edges
    left = {each.name for each in Address.parse(f"{place.url}/out[1]").glob("*")}
    assert left == {"summary.json", *(f"{name}.parquet" for name in saved.table_names)}


def test_an_input_that_is_replaced_while_it_is_read_is_refused(place, edges, monkeypatch):
    """The new one is as long as the old, and as valid."""
    fetch, newer = streams.StoredFile._fetch, [edges.read_bytes().replace(b",1\n", b",2\n")]

    def fetch_and_replace(*arguments):
        data = fetch(*arguments)
        if newer:
            time.sleep(1.1 * (place.scheme == "sftp"))  # which tells times in whole seconds
            place.write("in.csv", newer.pop())
        return data

    monkeypatch.setattr(streams.StoredFile, "_fetch", fetch_and_replace)
    with pytest.raises(api.InputError, match=r"changed while it was read|no longer exists"):
        api.read(f"{place.url}/in.csv")


def test_a_second_job_is_refused(place, edges, short_leases):
    with (
        folder.open_folder(Address.parse(f"{place.url}/out")),
        pytest.raises(api.UsageError, match="another job is writing"),
    ):
        api.balance(edges, 3, output=f"{place.url}/out")


@only("gs")
def test_the_lease_is_written_less_than_once_a_second(place, monkeypatch):
    times, write = [], Address.write_bytes

    def timed(*arguments, **keywords):
        write(*arguments, **keywords)
        times.append(time.monotonic())

    monkeypatch.setattr(Address, "write_bytes", timed)
    with locks.locking(Address.parse(f"{place.url}/out")) as check:
        while len(times) < 3:
            check()
            time.sleep(0.05)
    assert all(later - earlier > 1 for earlier, later in itertools.pairwise(times))


@only("az")
def test_a_commit_does_not_rest_on_a_copy_that_is_still_pending(place, edges, monkeypatch):
    """Azure may answer while the target is still empty. Azurite never does, so the client stands in."""

    async def start_copy(target, source, **_):
        await target.upload_blob(b"", overwrite=True)
        return {"copy_status": "pending"}

    monkeypatch.setattr("azure.storage.blob.aio.BlobClient.start_copy_from_url", start_copy)
    api.balance(edges, 3, output=f"{place.url}/out")
    assert pq.read_table(io.BytesIO(place.read("out/nodes.parquet"))) == api.balance(edges, 3).nodes


@only("az")
def test_a_name_that_the_library_would_shorten_is_refused(place, edges):
    with pytest.raises(api.UsageError, match="misreads the"):
        api.balance(edges, 3, output=f"{place.url}/out?")
    assert place.names() == {"in.csv"}


@only("sftp")
def test_sftp_logs_in_with_the_key_of_the_user(place, ssh, edges, tmp_path, monkeypatch):
    shutil.copy(ssh.home / "key", shutil.copytree(ssh.home / ".ssh", tmp_path / ".ssh") / "id_ed25519")
    monkeypatch.setenv("HOME", str(tmp_path))
    assert api.read(f"{place.url.replace(f':{SECRET}', '')}/in.csv").to_arrow() == api.read(edges).to_arrow()


@only("sftp")
def test_sftp_refuses_a_wrong_password_and_an_unknown_host(place, tmp_path, monkeypatch):
    with pytest.raises(api.InputError, match="cannot be read: Permission denied") as caught:
        api.read(f"{place.url.replace(SECRET, 'wrong-secret')}/in.csv")
    assert "secret" not in str(caught.value)
    monkeypatch.setenv("HOME", str(tmp_path))
    fsspec.get_filesystem_class("sftp").clear_instance_cache()
    with pytest.raises(api.InputError, match="Host key is not trusted"):
        api.read(f"{place.url}/in.csv")


def test_tables_in_parts_replace_files_and_are_replaced_by_them(place, edges, monkeypatch):
    monkeypatch.setattr("harary.storage.tables.PART_ROWS", 700)
    command, expected = ["match", f"{place.url}/in.csv", "-o", f"{place.url}/out[1]"], api.match(edges).edges
    for flags in ([], ["--parts"], []):
        harary(*command, *flags)
        names = {name for name in place.names() if name.startswith("out[1]/edges")}
        assert (
            len(names) == (-(-len(expected) // 700) if flags else 1)
            and api.load(command[-1]).edges == expected
        )
