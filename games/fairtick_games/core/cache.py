"""Where compiled code is kept."""

import os
import tempfile
from pathlib import Path

import numba
import platformdirs


def cache_root() -> Path:
    """`NUMBA_CACHE_DIR`, or else the user's cache folder, or else a private temporary one."""
    if not numba.config.CACHE_DIR and not _can_write_usual_folder():
        # In the environment too, so that the processes started from this one share it.
        numba.config.CACHE_DIR = os.environ["NUMBA_CACHE_DIR"] = str(_private_folder())
    return Path(numba.config.CACHE_DIR or platformdirs.user_cache_path("fairtick"))


def _can_write_usual_folder() -> bool:
    try:
        folder = platformdirs.user_cache_path("fairtick")
    except RuntimeError:  # the user has no home at all
        return False
    existing = (each for each in (folder, *folder.parents) if os.access(each, os.F_OK))
    nearest = next(existing, folder)
    return folder.is_absolute() and os.access(nearest, os.W_OK | os.X_OK)


def _private_folder() -> Path:
    """What is in it gets run, so it must not be one that another user made or can write."""
    folder = Path(tempfile.gettempdir(), f"fairtick-cache-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    found = folder.lstat()
    is_private = found.st_uid == os.getuid() and not found.st_mode & 0o077
    return folder if is_private else Path(tempfile.mkdtemp(prefix="fairtick-cache-"))
