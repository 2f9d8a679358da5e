"""A running container's control group, where the kernel counts its CPU time and its memory."""

import os
from collections import deque
from contextlib import suppress
from pathlib import Path

GROUPS_VARIABLE = "FAIRTICK_CGROUPS"


def find_group(container_id: str, controller: str) -> Path | None:
    """By its name, because from another container the agent's processes cannot be seen.

    None if the host's groups are out of sight, or the container has ended.
    """
    root = Path(os.environ.get(GROUPS_VARIABLE) or "/sys/fs/cgroup")
    is_version_2 = (root / "cgroup.controllers").exists()
    names = {
        name
        for prefix in ("", "docker-", "libpod-")
        for name in (prefix + container_id, f"{prefix}{container_id}.scope")
    }
    folders = deque([root if is_version_2 else root / controller])
    while folders:
        if (folder := folders.popleft()).name in names:
            return folder
        with suppress(OSError), os.scandir(folder) as entries:
            folders += (Path(each) for each in entries if each.is_dir(follow_symlinks=False))
    return None
