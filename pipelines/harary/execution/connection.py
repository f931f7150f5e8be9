"""Connects to a running Dask scheduler, by address or scheduler file, with or without TLS."""

import json
import logging
import re
import ssl
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import distributed.comm
from distributed import Client, Security
from distributed.utils import LoopRunner

from ..core.deadline import Deadline
from ..core.errors import RunError, UsageError
from ..core.messages import note
from ..core.options.running import ClusterOptions

POLL_SECONDS = 0.1
CLOSE_SECONDS = 5.0


@contextmanager
def connect(options: ClusterOptions) -> Iterator[Client]:
    security, timeout = security_of(options), options.cluster_timeout
    address = scheduler_address(str(options.scheduler), timeout)
    if "://" not in address:
        address = f"{'tls' if security.require_encryption else 'tcp'}://{address}"
    if address.startswith("tls://") and not security.tls_ca_file:
        raise UsageError(f"the scheduler at {address} uses TLS: give tls_ca_file, tls_cert and tls_key")
    if address.startswith("tcp://") and security.require_encryption:
        raise UsageError(f"TLS files are given, but {address} is not a tls:// address")
    with quiet_dask():
        try:
            _shake_hands(address, security, timeout)
            client = Client(address, security=security, timeout=timeout, set_as_default=False)
        except ValueError as error:
            raise UsageError(f"{address} is not the address of a scheduler: {error}") from None
        except Exception as error:  # sockets, TLS and Dask's handshake each raise their own types
            raise RunError(_refusal(address, timeout, error)) from None
        try:
            yield client
        finally:
            with suppress(OSError):  # the scheduler may be what was lost
                client.close(timeout=CLOSE_SECONDS)


def security_of(options: ClusterOptions) -> Security:
    """The TLS settings for every role. Without files in `options`, those of Dask's own configuration."""
    if options.tls_ca_file is None:
        return Security()
    files = {key: str(getattr(options, key)) for key in ("tls_ca_file", "tls_cert", "tls_key")}
    for key, file in files.items():
        if not Path(file).is_file():
            raise UsageError(f"{key}: there is no file {file}")
    roles = ("client", "scheduler", "worker")
    own = {f"tls_{role}_{kind}": files[f"tls_{kind}"] for role in roles for kind in ("cert", "key")}
    security = Security(require_encryption=True, tls_ca_file=files["tls_ca_file"], **own)
    try:
        security.get_connection_args("client")
    except OSError as error:
        raise UsageError(
            f"{', '.join(files.values())} are not a PEM authority, a certificate and its key: {error}"
        ) from None
    return security


def scheduler_address(scheduler: str, timeout: float) -> str:
    """`scheduler` if it is an address, or else the address in that file, which may be about to be written."""
    file = Path(scheduler).expanduser()
    if "://" in scheduler or (re.fullmatch(r"[^/]+:\d+", scheduler) and not file.exists()):
        return scheduler
    if not file.exists():
        note(f"Waiting for the scheduler file {file}")
    deadline = Deadline(timeout)
    while True:
        try:
            return str(json.loads(file.read_bytes())["address"])
        except (OSError, ValueError, KeyError, TypeError) as error:
            if deadline.expired:
                cause = error.strerror if isinstance(error, OSError) else "it holds no address"
                raise RunError(
                    f"cannot read the scheduler file {file} after {timeout:g} s: {cause}. "
                    "An address looks like tcp://host:8786."
                ) from None
        time.sleep(POLL_SECONDS)


@contextmanager
def quiet_dask() -> Iterator[None]:
    """Keep Dask's tracebacks from burying Harary's one message about the same failure."""
    with ExitStack() as stack:
        for logger in map(logging.getLogger, ("distributed", "distributed.client")):
            stack.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL)
        yield


def _shake_hands(address: str, security: Security, timeout: float) -> None:
    """Try the connection first, because a `Client` waits for ever for a port that accepts but is silent."""

    async def attempt() -> None:
        comm = await distributed.comm.connect(address, timeout, **security.get_connection_args("client"))
        await comm.close()

    LoopRunner().run_sync(attempt, callback_timeout=timeout)


def _refusal(address: str, timeout: float, error: BaseException) -> str:
    causes = [error]
    while earlier := causes[-1].__cause__ or causes[-1].__context__:
        causes.append(earlier)
    if tls := next((cause for cause in causes if isinstance(cause, ssl.SSLError)), None):
        return (
            f"the TLS handshake with the scheduler at {address} failed ({tls.reason}). Check the TLS files."
        )
    doubt = "is running and accepts this certificate" if address.startswith("tls://") else "is running"
    return f"cannot reach the scheduler at {address} within {timeout:g} s. Check that it {doubt}."
