"""The limit on an upload's size, which the command line also checks before it sends one."""

from fairtick.competitions import MEGABYTE, Limits
from fairtick_server.errors import TooLargeError


def check_size(size: int, limits: Limits) -> None:
    if size > limits.upload_mb * MEGABYTE:
        raise TooLargeError(f"An upload may have {limits.upload_mb:,} MB at most.")
