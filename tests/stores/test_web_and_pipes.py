"""Inputs from a web server on loopback and from standard input, and addresses that hold credentials."""

import gzip
import http.server
import itertools
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import fsspec
import pytest

import harary as api
import needs
from commands import harary, summary_of, table_of
from harary.core import clients
from harary.core.paths import location
from harary.core.secrets import redacted

SIGNED = "sig=a%2Fsecret%7E%3A"


@pytest.fixture
def site(edges, monkeypatch):
    """It serves no ranges and tells no length, and knows only GET. As a proxy, it serves its own pages."""
    needs.module("aiohttp_retry")
    monkeypatch.setattr(clients, "FIRST_PAUSE_SECONDS", 0.01)
    monkeypatch.setattr(fsspec.get_filesystem_class("http"), "cachable", False)
    text, failures = edges.read_bytes(), {"/busy.csv": iter([503, 429]), "/down.csv": itertools.repeat(503)}
    pages = dict.fromkeys(["/cut.csv", "/slow.csv", *failures], text) | {"/in.csv.gz": gzip.compress(text)}
    redirects = {"/moved": f"/in.csv.gz?{SIGNED}", "/expired": "/in.csv.gz?old-secret"}

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            _, _, path, query, _ = urlsplit(self.path)
            status = 302 if path in redirects else 404 if path not in pages else 200
            self.send_response(next(failures.get(path, iter(())), status if query in ("", SIGNED) else 403))
            if path in redirects:
                self.send_header("Location", redirects[path])
            if path == "/cut.csv":
                self.send_header("Content-Length", "999999")
            self.end_headers()
            page = pages.get(path, b"")
            with suppress(ConnectionError):
                for start in range(0, len(page), step := len(text) // 10):
                    time.sleep(0.1 * (path == "/slow.csv"))
                    self.wfile.write(page[start : start + step])

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("path", ["moved", "busy.csv"])
def test_a_signed_redirect_is_followed_and_a_busy_server_is_asked_again(site, edges, path):
    assert api.read(f"http://{site}/{path}").to_arrow() == api.read(edges).to_arrow()


def test_a_download_may_be_slow_but_not_silent(site, edges, monkeypatch):
    from aiohttp import ClientTimeout

    monkeypatch.setattr("aiohttp.client.DEFAULT_TIMEOUT", ClientTimeout(total=0.3))  # for its five minutes
    assert api.read(f"http://{site}/slow.csv").to_arrow() == api.read(edges).to_arrow()
    monkeypatch.setattr(clients, "SILENT_SECONDS", 0.01)
    with pytest.raises(api.InputError, match="cannot be read: the server did not answer in time"):
        api.read(f"http://{site}/slow.csv")


def test_the_proxy_of_the_environment_is_used(site, edges, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://{site}")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        graph = api.read(f"http://127.0.0.1:{deaf.getsockname()[1]}/in.csv.gz")
    assert graph.to_arrow() == api.read(edges).to_arrow()


def test_a_signed_address_is_read_and_its_secrets_are_kept_nowhere(site, edges, tmp_path, monkeypatch):
    monkeypatch.setenv("PASSWORD", "secret-word")
    config = tmp_path / "job.yaml"
    address = f"http://me:${{env:PASSWORD}}@{site}/in.csv.gz?{SIGNED}"
    config.write_text(f"input: '{address}'\noutput: out\nreport: true")
    said = harary("run", config, "--dry-run").output + harary("run", config).output
    assert table_of(tmp_path / "out", "nodes") == api.balance(edges).nodes
    assert summary_of(tmp_path / "out")["input"]["path"] == f"http://{site}/in.csv.gz"
    assert "secret" not in said and not any(
        b"secret-w" in f.read_bytes() or b"Fsecret" in f.read_bytes() for f in (tmp_path / "out").iterdir()
    )


@pytest.mark.parametrize(
    "path, words",
    [
        ("absent.csv", "no such file"),
        ("in.csv.gz?sig=wrong-secret", "403"),
        ("cut.csv", "cannot be read"),
        ("expired", "403 Forbidden"),
        ("down.csv", "503 Service Unavailable"),
    ],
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
    "login",
    ["s3://me:secret", "s3://me:secret/secret", "sftp://me:a@secret/secret", "sftp://me:secret/secret"],
)
def test_a_login_that_cannot_be_used_is_refused_unseen(login):
    with pytest.raises(api.UsageError, match=r"://127\.0\.0\.1/a\.csv") as caught:
        location(f"{login}@127.0.0.1/a.csv")
    assert "secret" not in str(caught.value)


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
