"""A client of each store, set up as a user would. Each is given its server and its keys."""

import os
import tempfile
import uuid
from pathlib import Path

import fsspec
import pytest

from execution.jobs import write_edges
from harary.storage import locks
from stores import servers
from stores.servers import AZURE_KEY, KEY, SECRET


def _server_fixture(make):
    @pytest.fixture(scope="session", name=make.__name__)
    def started(tmp_path_factory):
        with make(tmp_path_factory.mktemp(make.__name__)) as server:
            yield server

    return started


minio, azurite = _server_fixture(servers.minio), _server_fixture(servers.azurite)
google_emulator, ssh = _server_fixture(servers.google_emulator), _server_fixture(servers.ssh)


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
def short_leases(monkeypatch):
    monkeypatch.setattr(locks, "LEASE_SECONDS", 1.5)
    monkeypatch.setattr(locks, "RENEW_SECONDS", 0.1)


@pytest.fixture
def s3(minio, monkeypatch):
    for name, value in {
        "AWS_ENDPOINT_URL": minio.url,
        "AWS_ACCESS_KEY_ID": KEY,
        "AWS_SECRET_ACCESS_KEY": SECRET,
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_MAX_ATTEMPTS": "1",
    }.items():
        monkeypatch.setenv(name, value)
    fsspec.get_filesystem_class("s3").clear_instance_cache()
    return fsspec.filesystem("s3", use_listings_cache=False)


@pytest.fixture
def az(azurite, monkeypatch):
    login = f"DefaultEndpointsProtocol=http;AccountName=tests;AccountKey={AZURE_KEY}"
    monkeypatch.setenv("AZURE_STORAGE_CONNECTION_STRING", f"{login};BlobEndpoint={azurite.url}/tests")
    return fsspec.filesystem("az", use_listings_cache=False)


@pytest.fixture
def gs(google_emulator, monkeypatch):
    monkeypatch.setenv("STORAGE_EMULATOR_HOST", google_emulator.url)
    monkeypatch.setenv("NO_GCE_CHECK", "true")
    settings = {"token": "anon", "project": "tests", "endpoint_url": google_emulator.url}
    monkeypatch.setitem(fsspec.config.conf, "gs", settings)
    return fsspec.filesystem("gs", use_listings_cache=False)


@pytest.fixture
def sftp(ssh, monkeypatch):
    """The server shows this machine's own disk."""
    monkeypatch.setenv("HOME", str(ssh.home))
    monkeypatch.delenv("SSH_AUTH_SOCK", raising=False)
    return fsspec.filesystem("file", auto_mkdir=True)


class Place:
    """A new bucket or folder with `in.csv`. Its methods go around Harary, and take paths below it."""

    def __init__(self, request, scheme):
        self.scheme, self.client, self._root = scheme, request.getfixturevalue(scheme), f"b{uuid.uuid4().hex}"
        self.url = f"{scheme}://{self._root}"
        if scheme == "sftp":
            self._root = str(request.getfixturevalue("tmp_path_factory").mktemp("served"))
            self.url = f"sftp://{KEY}:{SECRET}@127.0.0.1:{request.getfixturevalue('ssh').port}{self._root}"
        else:
            self.client.mkdir(self._root)
        self.write("in.csv", request.getfixturevalue("edges").read_bytes())

    def write(self, name, data):
        with tempfile.NamedTemporaryFile() as file:
            Path(file.name).write_bytes(data)
            self.client.put_file(file.name, f"{self._root}/{name}")

    def read(self, name):
        return self.client.cat_file(f"{self._root}/{name}")

    def names(self):
        return {path.removeprefix(f"{self._root}/") for path in self.client.find(self._root)}


@pytest.fixture(params=["s3", "gs", "az", "sftp"])
def place(request):
    return Place(request, request.param)


@pytest.fixture
def bucket(request):
    """The address of a new bucket on S3, which holds `in.csv`."""
    return Place(request, "s3").url


@pytest.fixture(scope="session")
def edges(tmp_path_factory):
    return write_edges(tmp_path_factory.mktemp("input") / "edges.csv")
