"""Inputs from a web server on loopback and from standard input, and addresses that hold credentials."""

import gzip
import http.server
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import harary as api
from commands import harary, summary_of, table_of
from harary.core.secrets import redacted


@pytest.fixture
def site(edges):
    """It serves no ranges and tells no length, and knows only GET."""
    pytest.importorskip("aiohttp")
    pages = {"/in.csv.gz": gzip.compress(edges.read_bytes()), "/cut.csv": edges.read_bytes()}

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            path, _, query = self.path.partition("?")
            self.send_response(404 if path not in pages else 200 if query in ("", "sig=a%2Fsecret") else 403)
            if path == "/cut.csv":
                self.send_header("Content-Length", "999999")
            self.end_headers()
            self.wfile.write(pages.get(path, b""))

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_signed_address_is_read_and_its_secrets_are_kept_nowhere(site, edges, tmp_path, monkeypatch):
    monkeypatch.setenv("PASSWORD", "secret-word")
    config = tmp_path / "job.yaml"
    address = f"http://me:${{env:PASSWORD}}@{site}/in.csv.gz?sig=a%2Fsecret"
    config.write_text(f"input: '{address}'\noutput: out\nreport: true")
    said = harary("run", config, "--dry-run").output + harary("run", config).output
    assert table_of(tmp_path / "out", "nodes") == api.balance(edges).nodes
    assert summary_of(tmp_path / "out")["input"]["path"] == f"http://{site}/in.csv.gz"
    assert "secret" not in said and not any(
        b"secret-w" in f.read_bytes() or b"Fsecret" in f.read_bytes() for f in (tmp_path / "out").iterdir()
    )


@pytest.mark.parametrize(
    "path, words",
    [("absent.csv", "no such file"), ("in.csv.gz?sig=wrong-secret", "403"), ("cut.csv", "cannot be read")],
)
def test_a_failed_download_is_an_error(site, path, words):
    with pytest.raises(api.InputError, match=words) as caught:
        api.read(f"http://{site}/{path}")
    assert "secret" not in str(caught.value)


def test_standard_input_is_read_like_its_file(edges, tmp_path):
    command = [sys.executable, "-m", "harary", "balance", "-", "-o", tmp_path]
    for said in (b"rows read", b"up to date"):
        assert (
            said
            in subprocess.run(
                command, input=gzip.compress(edges.read_bytes(), mtime=0), capture_output=True
            ).stderr
        )
    assert table_of(tmp_path, "nodes") == api.balance(edges).nodes
    assert summary_of(tmp_path)["input"]["path"] == "standard input"


def test_an_address_never_becomes_a_local_folder(edges, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(api.UsageError, match="must be text"):
        api.balance(edges, output=Path("s3://bucket/out"))
    assert "must be a local path" in harary("generate", "-o", "s3://bucket/x.csv", code=2).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "text, shown",
    [
        ("sftp://me:p@ss/w@host/a.csv: bad", "sftp://host/a.csv: bad"),
        ("'https://token@host:80/a?x=1&y=2', b", "'https://host:80/a', b"),
        ("https://host/a?sig=x: line 2", "https://host/a: line 2"),
        *(
            (same, same)
            for same in ("s3://b/part-?.csv", "http://h:80/a@b", "abfs://box@account/a", "why?a=b")
        ),
    ],
)
def test_only_credentials_are_left_out(text, shown):
    assert redacted(text) == shown
