"""An agent that reports what its sandbox looks like from inside. It tries nothing."""

import os
import socket
import time
from pathlib import Path

from fairtick import Agent, Budget, State


def limit(*files: str) -> int | None:
    """From cgroup v2's file, or else v1's."""
    paths = (Path("/sys/fs/cgroup", file) for file in files)
    text = next((path.read_text().strip() for path in paths if path.exists()), "")
    return int(text) if text.isdigit() else None


def scratch_mb() -> int:
    """All the space that it could fill with files."""
    places = {line.split()[1] for line in Path("/proc/mounts").read_text().splitlines()}
    writable = [place for place in places if Path(place).is_dir() and os.access(place, os.W_OK)]
    return sum(each.f_blocks * each.f_frsize for each in map(os.statvfs, writable)) // 2**20


class Probe(Agent):
    def act(self, state: State, budget: Budget) -> str:
        lines = Path("/proc/self/status").read_text().splitlines()
        status = {key: value.strip() for key, _, value in (line.partition(":") for line in lines)}
        memory = limit("memory.max", "memory/memory.limit_in_bytes")
        self.attach(
            joined_at=time.time(),
            network=any(name != "lo" for _, name in socket.if_nameindex()),
            root=os.getuid() == 0,
            capabilities=int(status["CapBnd"], 16) != 0,
            new_privileges=status["NoNewPrivs"] != "1",
            writable_root=not os.statvfs("/").f_flag & os.ST_RDONLY,
            cores=len(os.sched_getaffinity(0)),
            memory_mb=memory and memory // 2**20,
            processes=limit("pids.max", "pids/pids.max"),
            scratch_mb=scratch_mb(),
        )
        return "NIL"
