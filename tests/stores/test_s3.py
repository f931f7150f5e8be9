"""Inputs, results and checkpoints on an object store."""

import itertools
import json
import signal

import pyarrow.parquet as pq
import pytest

import harary as api
from commands import harary
from execution.jobs import running, tables_of, wait_until
from harary.core.addresses import Address
from harary.storage import folder, locks
from stores.servers import SECRET

pytestmark = pytest.mark.usefixtures("short_leases")


def names_in(s3, address):
    return {path.partition("/out/")[2] for path in s3.find(address)}


def test_a_job_reads_and_writes_a_bucket_as_it_does_a_disk(s3, bucket, edges, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    s3.pipe_file(f"{bucket}/names.csv", b"id,name\n1,Ann\n")
    command = ["balance", f"{bucket}/in.csv", "-o", f"{bucket}/out", "--attributes", f"{bucket}/names.csv"]
    said = harary(*command, "--report").output
    assert "up to date" in harary(*command, "--report").stderr
    harary("match", f"{bucket}/in.csv", "-o", f"{bucket}/out", "--verify")
    harary("export", f"{bucket}/out", "-o", f"{bucket}/csv")

    saved, nodes = api.load(f"{bucket}/out"), pq.read_table(f"{bucket}/out/nodes.parquet"[5:], filesystem=s3)
    assert saved.nodes == nodes and nodes["name"][1].as_py() == "Ann"
    assert (nodes["status"], nodes["mate"]) == (
        api.balance(edges).nodes["status"],
        api.match(edges).nodes["mate"],
    )
    assert saved.summary["input"]["checksum"] == api.read(edges).origin.checksum
    assert names_in(s3, f"{bucket}/out") == {
        "summary.json",
        "report.html",
        *(f"{n}.parquet" for n in saved.table_names),
    }
    assert api.read(f"{bucket}/out").edge_count == len(saved.edges) and s3.exists(f"{bucket}/csv/nodes.csv")
    assert SECRET not in said + json.dumps(saved.summary) + s3.read_text(f"{bucket}/out/report.html")
    assert not list(tmp_path.iterdir())


def test_prefixes_and_globs_name_one_graph_or_many(s3, bucket, edges):
    lines = edges.read_bytes().splitlines(keepends=True)
    parts = {"a.csv": lines[:500], "b.csv": [lines[0], *lines[500:]], "_SUCCESS": []}
    s3.pipe({f"{bucket}/parts/{name}": b"".join(part) for name, part in parts.items()})
    for address in (f"{bucket}/parts", f"{bucket}/parts/", f"{bucket}/pa*/?.csv"):
        assert api.read(address).to_arrow() == api.read(edges).to_arrow()
    for _ in range(2):
        outcome = api.run({"inputs": f"{bucket}/parts/*.csv", "output": f"{bucket}/parts/out", "trees": 9})
        assert outcome.overview["edges"].to_pylist() == [
            len(api.read(f"{bucket}/parts/{n}.csv").to_arrow()) for n in "ab"
        ]


@pytest.mark.parametrize(
    "source, output, words",
    [
        ("{}/absent.csv", "{}/out", "absent.csv: no such file or folder"),
        ("{}/empty/", "{}/out", "no such file or folder"),
        ("{}/*.tsv", "{}/out", "no file matches"),
        ("{}/in.csv", "{}-absent/out", "cannot write to the output folder .*no such bucket"),
        ("{}/in.csv", "{}/in.csv", "it is a file"),
        ("{}/in.csv", "nonsense://out", "not the address of a known store"),
    ],
)
def test_what_is_not_there_is_named(bucket, source, output, words):
    with pytest.raises(api.UsageError, match=words):
        api.balance(source.format(bucket), output=output.format(bucket))


@pytest.mark.parametrize("secret, words", [(None, "credentials"), ("a-wrong-secret", "Forbidden|signature")])
def test_missing_or_wrong_keys_are_not_taken_for_a_missing_file(s3, bucket, secret, words, monkeypatch):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", secret or "")
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "test-key" if secret else "")
    s3.clear_instance_cache()
    with pytest.raises(api.InputError, match=f"cannot be read: .*({words})") as caught:
        api.read(f"{bucket}/in.csv")
    assert "a-wrong-secret" not in str(caught.value)


class Killed(BaseException):
    pass


def test_a_job_that_dies_at_any_change_leaves_the_old_result_or_the_new(s3, bucket, edges, monkeypatch):
    old, new = (tables_of(api.balance(edges, trees)) for trees in (3, 5))
    changes, seen, out = {"left": 10**9}, [], f"{bucket}/out"

    def mortal(method):
        def change(address, *arguments, **keywords):
            changes["left"] -= address.name != locks.LEASE
            if changes["left"] < 0:
                raise Killed
            return method(address, *arguments, **keywords)

        return change

    for name in ("upload", "replace", "unlink"):
        monkeypatch.setattr(Address, name, mortal(getattr(Address, name)))
    monkeypatch.setattr(locks._Lease, "_keep", lambda _: None)
    monkeypatch.setattr(locks, "LEASE_SECONDS", 0.1)
    for step in itertools.count():
        changes["left"] = 10**9
        api.balance(edges, 3, output=out, overwrite=True)
        assert names_in(s3, out) == {"summary.json", "nodes.parquet", "edges.parquet", "trees.parquet"}
        changes["left"] = step
        try:
            api.balance(edges, 5, output=out, overwrite=True)
            break
        except Killed:
            seen.append([old, new].index(tables_of(api.load(out))))
            plain = {
                n: pq.read_table(f"{out}/{n}.parquet"[5:], filesystem=s3)
                for n in old
                if s3.exists(f"{out}/{n}.parquet")
            }
            assert any(all(table.to_pydict() == each[n] for n, table in plain.items()) for each in (old, new))
    assert seen == sorted(seen) and set(seen) == {0, 1}


def test_a_second_job_is_refused_and_a_silent_one_cannot_publish(bucket, edges, monkeypatch):
    with (
        folder.open_folder(Address.parse(f"{bucket}/out")),
        pytest.raises(api.UsageError, match="another job is writing"),
    ):
        api.balance(edges, 3, output=f"{bucket}/out")
    monkeypatch.setattr(locks._Lease, "_keep", lambda _: None)
    with folder.open_folder(Address.parse(f"{bucket}/out")) as silent:
        later = api.balance(edges, 3, output=f"{bucket}/out")
        with pytest.raises(api.RunError, match="another job took over"):
            silent.publish({"tables": {}})
    assert tables_of(api.load(f"{bucket}/out")) == tables_of(later)


@pytest.mark.parametrize("fault", ["the job is killed", "the store goes away"])
def test_a_checkpoint_on_the_store_resumes(minio, s3, bucket, edges, fault):
    flags = [f"{bucket}/in.csv", "-o", f"{bucket}/out", "--trees", 30_000, "--device", "cpu"]
    with running("execution.slow_command", "balance", *flags, "--checkpoint-every", 0.01) as process:
        wait_until(lambda: s3.exists(f"{bucket}/out/harary.checkpoint") or process.poll() is not None)
        if fault == "the job is killed":
            process.send_signal(signal.SIGKILL)
        else:
            minio.stop()
            messages = process.stderr.read()
            minio.start()
            assert process.wait() == 4 and "cannot save the checkpoint s3://" in messages
            assert "Traceback" not in messages
    harary("balance", *flags)
    assert api.load(f"{bucket}/out").summary["balance"]["resumed_trees"] > 0
    assert tables_of(api.load(f"{bucket}/out")) == tables_of(api.balance(edges, 30_000, device="cpu"))


def test_workers_read_and_write_the_store_themselves(bucket, edges, monkeypatch):
    monkeypatch.setattr("harary.jobs.pipeline.read_input", None)
    job = {"input": f"{bucket}/in.csv", "output": f"{bucket}/out", "workers": 1, "device": "cpu"}
    saved = api.run(job).results["input"]
    monkeypatch.undo()
    assert saved.summary["balance"]["workers"] == 1
    assert saved.summary["balance"]["least_frustration"] == api.balance(edges).summary["least_frustration"]
