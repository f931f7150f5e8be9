"""A cluster that `workers` starts is closed to the other users of its host."""

import http.client
import importlib.util
import os
import socket
import ssl
import stat
import tempfile
from contextlib import closing, suppress
from pathlib import Path
from types import SimpleNamespace

import distributed
import psutil
import pytest

import harary
from execution.jobs import running, tls_flags, wait_until
from harary.core.options.running import ClusterOptions
from harary.execution.local_cluster import start_cluster

PAGES = ("/", "/health", "/metrics", "/status", "/info/main/workers.html", "/json/identity.json")


def listening(*pids):
    return {
        tuple(each.laddr)
        for pid in pids
        for each in psutil.Process(pid).net_connections()
        if each.status == "LISTEN"
    }


def port_of(address):
    return int(address.rpartition(":")[2])


@pytest.fixture(scope="module", params=["cpu", pytest.param("gpu", marks=pytest.mark.gpu("dask_cuda"))])
def cluster(request, tmp_path_factory):
    """A client, the ports of the scheduler, the nanny and the worker, and the folder for temporary files."""
    temporary, others = tmp_path_factory.mktemp("temporary"), listening(os.getpid())
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TMPDIR", str(temporary))
        patch.setattr(tempfile, "tempdir", None)
        with start_cluster(ClusterOptions(workers=1), request.param) as client:
            (worker,) = client.cluster.scheduler.workers.values()
            yield SimpleNamespace(
                client=client,
                temporary=temporary,
                ports=listening(os.getpid(), worker.pid) - others,
                dask_ports=[
                    port_of(each) for each in (client.scheduler.address, worker.nanny, worker.address)
                ],
                http_ports=[client.cluster.scheduler.http_server.port, worker.services["dashboard"]],
            )
    assert list(temporary.glob("harary-*")) == []


def test_every_port_is_known_and_on_loopback(cluster):
    assert cluster.ports == {("127.0.0.1", port) for port in cluster.dask_ports + cluster.http_ports}


def greeting(port, context):
    """The first byte from the port. Dask greets each peer that it accepts."""
    with suppress(ssl.SSLError, ConnectionError), socket.create_connection(("127.0.0.1", port), 30) as plain:
        if context is None:
            plain.sendall(b"no TLS" * 10)
            return plain.recv(1).removeprefix(b"\x15")  # TLS's alert
        with context.wrap_socket(plain) as encrypted:
            return encrypted.recv(1)
    return b""


def test_only_the_clusters_own_keys_are_accepted(cluster):
    own = cluster.client.security.get_connection_args("client")["ssl_context"]
    foreign = distributed.Security.temporary().get_connection_args("client")["ssl_context"]
    anonymous = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    for context in (foreign, anonymous):
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    for port in cluster.dask_ports:
        assert [bool(greeting(port, each)) for each in (own, foreign, anonymous, None)] == [True] + [
            False
        ] * 3


def test_a_client_without_the_keys_cannot_join(cluster):
    address = cluster.client.scheduler.address.replace("tls://", "tcp://")
    with pytest.raises(harary.RunError, match="cannot reach the scheduler"):
        harary.balance([(1, 2, 1)], scheduler=address, cluster_timeout=0.5)


def test_the_http_ports_serve_nothing(cluster):
    for port in cluster.http_ports:
        for page in PAGES:
            with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
                connection.request("GET", page)
                assert connection.getresponse().status == 404


def test_a_worker_has_a_client_of_its_own(cluster):
    def workers_seen():
        return list(distributed.get_client().nthreads())

    assert cluster.client.submit(workers_seen).result() == list(cluster.client.nthreads())


def test_no_key_is_on_disk_and_the_scratch_folder_is_private(cluster):
    (scratch,) = cluster.temporary.glob("harary-*")
    assert stat.S_IMODE(scratch.stat().st_mode) == 0o700
    scheduler, (nanny,) = cluster.client.cluster.scheduler, cluster.client.cluster.workers.values()
    for node in (scheduler, nanny, *scheduler.workers.values()):
        assert Path(node.local_directory).is_relative_to(scratch)
    files = [file for file in cluster.temporary.rglob("*") if file.is_file()]
    assert not any(b"PRIVATE KEY" in file.read_bytes() for file in files)


def test_a_worker_with_the_keys_can_join(cluster, tmp_path):
    client = cluster.client
    with running(
        "dask",
        "worker",
        client.scheduler.address,
        "--host=127.0.0.1",
        "--no-nanny",
        *tls_flags(client, tmp_path),
    ):
        wait_until(lambda: len(client.nthreads()) == 2)
    wait_until(lambda: len(client.nthreads()) == 1)


def test_without_cryptography_no_open_executor_is_started(monkeypatch):
    find = importlib.util.find_spec
    monkeypatch.setattr(
        importlib.util, "find_spec", lambda name: None if name == "cryptography" else find(name)
    )
    with pytest.raises(harary.UsageError, match="pip install cryptography"):
        harary.balance([(1, 2, 1)], workers=1, device="cpu")
