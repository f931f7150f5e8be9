"""Real servers on loopback: MinIO for S3, Azurite for Azure, an emulator of Google's store, and SSH."""

import base64
import http.client
import os
import socket
import subprocess
import sys
import time
from contextlib import closing, suppress

import needs

KEY, SECRET = "test-key", "a-secret-for-tests"
AZURE_KEY = base64.b64encode(SECRET.encode()).decode()
START_SECONDS = 120

SSH_SERVER = """
import asyncio, sys, asyncssh

class Server(asyncssh.SSHServer):
    def password_auth_supported(self):
        return True

    def validate_password(self, user, password):
        return [user, password] == sys.argv[3:]

async def serve():
    keys = {"server_host_keys": [sys.argv[2]], "authorized_client_keys": f"{sys.argv[2]}.pub"}
    await asyncssh.create_server(Server, "127.0.0.1", int(sys.argv[1]), sftp_factory=True, **keys)
    await asyncio.Future()

asyncio.run(serve())
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


class Server:
    """A process that is ready once its port is open, and its page `health`, if it has one, is well."""

    def __init__(self, folder, port, command, settings=(), health=None):
        self.port, self.url, self._log = port, f"http://127.0.0.1:{port}", folder / "server.log"
        self._command, self._settings, self._health = list(map(str, command)), dict(settings), health

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                self._command, env=os.environ | self._settings, cwd=self._log.parent, stdout=log, stderr=log
            )
        deadline = time.monotonic() + START_SECONDS
        while not self._answers():
            if self._process.poll() is not None or time.monotonic() > deadline:
                self.stop()
                raise RuntimeError(f"{self._command[0]} did not start: {self._log.read_text()[-2000:]}")
            time.sleep(0.05)

    def stop(self):
        self._process.kill()
        self._process.wait()

    def _answers(self):
        with suppress(OSError), closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("GET", self._health) if self._health else connection.connect()
            return not self._health or connection.getresponse().status == 200


def minio(folder):
    needs.module("s3fs")
    port, program = free_port(), needs.program("minio", hint="conda-forge has it as minio-server")
    command = [program, "server", folder / "data", "--certs-dir", folder / "certs"]
    command += ["--address", f"127.0.0.1:{port}", "--console-address", f"127.0.0.1:{free_port()}"]
    settings = {"MINIO_ROOT_USER": KEY, "MINIO_ROOT_PASSWORD": SECRET, "MINIO_UPDATE": "off"}
    return Server(folder, port, command, settings | {"MINIO_BROWSER": "off"}, "/minio/health/cluster")


def azurite(folder):
    needs.module("adlfs")
    port, program = free_port(), needs.program("azurite-blob", hint="npm has it as azurite")
    command = [program, "--blobHost", "127.0.0.1", "--blobPort", port, "--inMemoryPersistence", "--silent"]
    command += ["--skipApiVersionCheck", "--disableTelemetry"]
    return Server(folder, port, command, {"AZURITE_ACCOUNTS": f"tests:{AZURE_KEY}"})


def google_emulator(folder):
    needs.module("gcsfs"), needs.module("gcp_storage_emulator")
    command = [sys.executable, "-m", "gcp_storage_emulator", "start", "--in-memory", "--host", "127.0.0.1"]
    return Server(folder, port := free_port(), [*command, "--port", port])


def ssh(folder):
    """Its key is in `.ssh/known_hosts` below `folder`. A client may also log in with that key, `key`."""
    needs.module("sshfs")
    port, key = free_port(), needs.module("asyncssh").generate_private_key("ssh-ed25519")
    key.write_private_key(folder / "key")
    key.write_public_key(folder / "key.pub")
    (folder / ".ssh").mkdir()
    (folder / ".ssh/known_hosts").write_text(f"[127.0.0.1]:{port} {key.export_public_key().decode()}")
    server = Server(folder, port, [sys.executable, "-c", SSH_SERVER, port, folder / "key", KEY, SECRET])
    server.home = folder
    return server
