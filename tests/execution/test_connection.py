"""Reaching a cluster: addresses, scheduler files, TLS, and what is refused."""

import datetime
import socket
import ssl
import subprocess
import sys
from contextlib import suppress
from types import SimpleNamespace

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from distributed import Client, LocalCluster

import harary
from execution.jobs import tables_of
from harary.core.errors import RunError, UsageError
from harary.core.options.running import ClusterOptions
from harary.execution import local_cluster
from harary.execution.cluster import open_executor
from harary.execution.connection import security_of


def certificate(folder, name):
    """TLS options for a new certificate that is its own authority."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    subject, day = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)]), datetime.timedelta(1)
    builder = x509.CertificateBuilder(subject, subject, key.public_key(), 1, now - day, now + day)
    cert_file, key_file, pem = folder / f"{name}.pem", folder / f"{name}.key", serialization.Encoding.PEM
    cert_file.write_bytes(builder.sign(key, hashes.SHA256()).public_bytes(pem))
    key_file.write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    return {"tls_ca_file": cert_file, "tls_cert": cert_file, "tls_key": key_file}


def cluster_here(workers, security=None, **scheduler):
    return LocalCluster(
        n_workers=workers,
        processes=False,
        protocol="tls" if security else "tcp",
        security=security,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False, **scheduler},
    )


@pytest.fixture(scope="module")
def tls(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    files, file = certificate(folder, "cluster"), folder / "scheduler.json"
    with cluster_here(1, security_of(ClusterOptions(**files)), scheduler_file=str(file)) as cluster:
        yield SimpleNamespace(files=files, address=cluster.scheduler_address, scheduler_file=str(file))


@pytest.mark.parametrize("form", ["address", "host and port", "scheduler file"])
def test_a_job_runs_over_tls(tls, edges, form):
    assert tls.address.startswith("tls://127.0.0.1:")
    scheduler = {"address": tls.address, "host and port": tls.address[6:]}.get(form, tls.scheduler_file)
    result = harary.balance(edges, 500, scheduler=scheduler, device="cpu", **tls.files)
    assert result.summary["workers"] == 1
    assert tables_of(result) == tables_of(harary.balance(edges, 500, device="cpu"))


def test_a_client_without_the_certificate_is_turned_away(tls, edges, tmp_path):
    stranger = certificate(tmp_path, "stranger") | {"tls_ca_file": tls.files["tls_ca_file"]}
    with pytest.raises(RunError, match=r"certificate|TLS files"):
        harary.balance(edges, scheduler=tls.address, cluster_timeout=0.5, **stranger)
    with pytest.raises(RunError, match="cannot reach"):
        harary.balance(edges, scheduler=tls.address.replace("tls", "tcp"), cluster_timeout=0.5)
    with pytest.raises(UsageError, match="uses TLS: give tls_ca_file"):
        harary.balance(edges, scheduler=tls.address)
    trusting = ssl.create_default_context(cafile=tls.files["tls_ca_file"])
    trusting.check_hostname = False
    port = socket.create_connection(("127.0.0.1", int(tls.address.rpartition(":")[2])), timeout=30)
    with suppress(ssl.SSLError, ConnectionError), trusting.wrap_socket(port) as anonymous:
        assert anonymous.recv(1) == b""  # a scheduler greets the clients that it accepts


def test_a_scheduler_that_another_authority_signed_is_not_trusted(tls, edges, tmp_path):
    with pytest.raises(RunError, match="CERTIFICATE_VERIFY_FAILED"):
        harary.balance(edges, scheduler=tls.address, cluster_timeout=5, **certificate(tmp_path, "other"))


def test_tls_files_are_never_ignored(tls, edges):
    with pytest.raises(UsageError, match="not a tls:// address"):
        harary.balance(edges, scheduler=tls.address.replace("tls", "tcp"), **tls.files)
    with pytest.raises(UsageError, match="needs all of"):
        harary.balance(edges, scheduler=tls.address, tls_cert=tls.files["tls_cert"])
    with pytest.raises(UsageError, match="not a PEM"):
        harary.balance(edges, scheduler=tls.address, **tls.files | {"tls_key": edges})


@pytest.mark.parametrize("listening", [False, True], ids=["refusing", "silent"])
def test_an_unreachable_scheduler_ends_the_job(edges, listening):
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if listening:
            port.listen()
        with pytest.raises(RunError, match=r"cannot reach the scheduler at tcp://\S+ within 0\.3 s"):
            harary.balance(edges, scheduler=f"127.0.0.1:{port.getsockname()[1]}", cluster_timeout=0.3)


def test_a_scheduler_file_that_never_appears_ends_the_job(edges, tmp_path):
    with pytest.raises(RunError, match=r"cannot read the scheduler file .* No such file"):
        harary.balance(edges, scheduler=str(tmp_path / "absent.json"), cluster_timeout=0.1)


def test_a_cluster_without_workers_ends_the_job(edges):
    with cluster_here(0) as cluster, Client(cluster, set_as_default=False) as client:
        with pytest.raises(RunError, match="no worker joined"):
            harary.balance(edges, client=client, cluster_timeout=1)
        with pytest.raises(UsageError, match="only one of them"):
            harary.balance(edges, client=client, workers=2)


def test_more_workers_than_gpus_are_refused(monkeypatch):
    monkeypatch.setattr(local_cluster, "visible_gpus", lambda: 2)
    with (
        pytest.raises(UsageError, match="3 workers need a GPU each, but this host shows 2"),
        open_executor(ClusterOptions(workers=3), "auto"),
    ):
        pass


def test_without_a_cluster_dask_is_not_imported():
    script = "import sys, harary.jobs.many_inputs, harary.execution.sampling; sys.exit('dask' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
