"""Reaching a Dask scheduler. Dask's own settings name the certificates for a tls:// address."""

import ipaddress
import logging
from typing import Any, cast
from urllib.parse import urlsplit

import dask
from distributed import Client

from fairtick_server.leagues.pools import PoolError

PATIENCE_SECONDS = 20
_TLS_SETTINGS = {
    "distributed.comm.tls.ca-file": "DASK_DISTRIBUTED__COMM__TLS__CA_FILE",
    "distributed.comm.tls.client.cert": "DASK_DISTRIBUTED__COMM__TLS__CLIENT__CERT",
}

logger = logging.getLogger(__name__)


def check_address(address: str) -> None:
    """Say what is wrong with it, or unsafe, without connecting."""
    try:
        parts = urlsplit(address if "://" in address else f"tcp://{address}")
        is_sound = parts.scheme in ("tcp", "tls") and parts.hostname and parts.port
    except ValueError:
        is_sound = False
    if not is_sound:
        raise PoolError(f"{address!r} is no scheduler's address; write tls://HOST:PORT.")
    if parts.scheme == "tls":
        if unset := [name for key, name in _TLS_SETTINGS.items() if not dask.config.get(key, None)]:
            raise PoolError(f"A tls:// address needs certificates: set {' and '.join(unset)}.")
    elif not _is_loopback(str(parts.hostname)):
        logger.warning(
            "%s has no TLS: whoever can reach it can run anything on its workers, and read the "
            "matches' keys. Use tls://.",
            address,
        )


def connect(address: str) -> Client:
    # It logs a traceback for each failure that it also raises, and that we report in a line.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=PATIENCE_SECONDS, set_as_default=False, name="fairtick")
    except Exception as error:  # Dask raises many kinds, for a refused certificate alone
        cause = error.__cause__ or error
        raise PoolError(f"The scheduler at {address} cannot be reached: {cause}") from None
    # Likewise for the tasks that it abandons when a result is lost on its way here.
    loop = cast(Any, client.loop).asyncio_loop
    loop.set_exception_handler(lambda _, context: logger.debug("Dask: %s", context["message"]))
    return client


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
