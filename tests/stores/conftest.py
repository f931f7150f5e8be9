"""A real S3 server, MinIO, on loopback."""

import os
import shutil
import socket
import subprocess
import uuid
from contextlib import suppress

import pytest

from execution.jobs import wait_until, write_edges

KEY, SECRET = "test-key", "a-secret-for-tests"


class Minio:
    def __init__(self, program, folder):
        with socket.socket() as api, socket.socket() as console:
            api.bind(("127.0.0.1", 0)), console.bind(("127.0.0.1", 0))
            self.port, other = api.getsockname()[1], console.getsockname()[1]
        self._command = [program, "server", folder, "--certs-dir", folder.parent / "certs"]
        self._command += ["--address", f"127.0.0.1:{self.port}", "--console-address", f"127.0.0.1:{other}"]

    def start(self):
        settings = {"MINIO_ROOT_USER": KEY, "MINIO_ROOT_PASSWORD": SECRET, "MINIO_UPDATE": "off"}
        self._process = subprocess.Popen(
            self._command,
            env=os.environ | settings | {"MINIO_BROWSER": "off"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        wait_until(self._answers, 60)

    def stop(self):
        self._process.kill()
        self._process.wait()

    def _answers(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)) as connection:
            connection.sendall(b"GET /minio/health/cluster HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n")
            return b" 200 " in connection.recv(100)


@pytest.fixture(scope="session")
def minio(tmp_path_factory):
    pytest.importorskip("s3fs")
    if not (program := shutil.which("minio")):
        pytest.skip("needs MinIO's server, `minio`, on the PATH")
    server = Minio(program, tmp_path_factory.mktemp("minio") / "data")
    try:
        server.start()
        yield server
    finally:
        server.stop()


@pytest.fixture
def s3(minio, monkeypatch):
    """s3fs, as any user of the server would set it up."""
    import s3fs

    for name, value in {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{minio.port}",
        "AWS_ACCESS_KEY_ID": KEY,
        "AWS_SECRET_ACCESS_KEY": SECRET,
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_MAX_ATTEMPTS": "1",
    }.items():
        monkeypatch.setenv(name, value)
    s3fs.S3FileSystem.clear_instance_cache()
    return s3fs.S3FileSystem(use_listings_cache=False)


@pytest.fixture
def bucket(s3, edges):
    """The address of a new bucket, which holds `in.csv`."""
    address = f"s3://b{uuid.uuid4().hex}"
    s3.mkdir(address)
    s3.put_file(str(edges), f"{address}/in.csv")
    return address


@pytest.fixture(scope="session")
def edges(tmp_path_factory):
    return write_edges(tmp_path_factory.mktemp("input") / "edges.csv")
