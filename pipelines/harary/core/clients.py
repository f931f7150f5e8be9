"""The clients of stores and of the web: where Harary departs from their defaults, and their errors."""

import errno
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote

from .errors import HararyError
from .secrets import redacted

SILENT_SECONDS = 120.0  # after which a server counts as gone. A download may take any time
ATTEMPTS = 5
FIRST_PAUSE_SECONDS = 0.5  # each later one is twice as long


def store_for(protocol: str, options: Mapping[str, Any]) -> Any:
    """The fsspec file system of `protocol`. It keeps no listings, since other jobs change the store."""
    import fsspec

    if protocol not in ("sftp", "ssh"):
        return fsspec.filesystem(protocol, **options, use_listings_cache=False)
    # Unlike fsspec's own client, sshfs can be shared by threads. Unasked, it would trust any host's key.
    from sshfs import SSHFileSystem

    login = {key: unquote(value) if isinstance(value, str) else value for key, value in options.items()}
    return SSHFileSystem(
        **login, known_hosts=(), connect_timeout=SILENT_SECONDS, keepalive_interval=SILENT_SECONDS / 4
    )


async def web_client(**settings: Any) -> Any:
    """aiohttp's session. Unasked, it would end a download at five minutes, and requote a signed redirect."""
    from aiohttp import ClientSession, ClientTimeout, ServerDisconnectedError
    from aiohttp_retry import ExponentialRetry, RetryClient

    timeout = ClientTimeout(total=None, sock_connect=SILENT_SECONDS, sock_read=SILENT_SECONDS)
    session = ClientSession(timeout=timeout, trust_env=True, requote_redirect_url=False, **settings)
    retries = ExponentialRetry(
        ATTEMPTS,
        FIRST_PAUSE_SECONDS / 2,
        statuses={429, 500, 502, 503, 504},
        exceptions={ServerDisconnectedError},
        retry_all_server_errors=False,
    )
    return RetryClient(session, retry_options=retries)


@contextmanager
def as_os_error() -> Iterator[None]:
    """Turn whatever a store's library raises into an `OSError` whose text holds no credentials."""
    try:
        yield
    except (MemoryError, HararyError):
        raise
    except FileNotFoundError as error:
        cause = "no such bucket" if "bucket does not" in str(error) else "no such file"
        raise FileNotFoundError(errno.ENOENT, cause) from None
    except Exception as error:
        cause = redacted(str(getattr(error, "strerror", None) or error)) or type(error).__name__
        if hasattr(error, "request_info"):  # aiohttp's text quotes the address that a redirect led to
            cause = redacted(f"{error.status} {error.message}")  # type: ignore[attr-defined]
        elif isinstance(error, TimeoutError):
            cause = "the server did not answer in time"
        elif isinstance(error, ImportError):
            cause += ". Harary's extra `stores` covers S3, SFTP, Delta tables and the web"
        is_denied = isinstance(error, PermissionError) or getattr(error, "status_code", None) == 403
        raise (PermissionError if is_denied or "Forbidden" in cause else OSError)(errno.EIO, cause) from None
