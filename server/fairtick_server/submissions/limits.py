"""The limits on an upload. The command line checks some of them before it sends one."""

from fairtick.competitions import MEGABYTE, Limits
from fairtick_server.errors import TooLargeError

MAX_FILES = 10_000
TOO_MANY_FILES = f"A folder may hold {MAX_FILES:,} files at most."
_MAX_GROWTH = 20
_ALWAYS_UNPACKED_MB = 200


def check_size(size: int, limits: Limits) -> None:
    if size > limits.upload_mb * MEGABYTE:
        raise TooLargeError(f"An upload may have {limits.upload_mb:,} MB at most.")


def limits_for(size: int, limits: Limits) -> Limits:
    """What is unpacked is kept, so a small upload must not be able to fill the disk."""
    most = max(_ALWAYS_UNPACKED_MB, _MAX_GROWTH * size // MEGABYTE)
    return limits.model_copy(update={"unpacked_mb": min(limits.unpacked_mb, most)})
