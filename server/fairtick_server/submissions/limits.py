"""The limits on an upload that the command line also checks before it sends one."""

from fairtick.competitions import MEGABYTE, Limits
from fairtick_server.errors import TooLargeError

MAX_FILES = 10_000
TOO_MANY_FILES = f"A folder may hold {MAX_FILES:,} files at most."


def check_size(size: int, limits: Limits) -> None:
    if size > limits.upload_mb * MEGABYTE:
        raise TooLargeError(f"An upload may have {limits.upload_mb:,} MB at most.")
