"""Who ended a container: its agent, the engine, or the kernel for want of memory.

The engine gives the same exit code for all three, and its `OOMKilled` flag is often false. An
agent can exit with any code, or signal itself, so its end is our fault only on evidence that it
cannot make.
"""

import threading
import time
from contextlib import suppress
from pathlib import Path

from fairtick_server.containers.engine import Engine, EngineError, engine_faults
from fairtick_server.containers.sandbox import MEMORY_MB
from fairtick_server.playing.running import Exit, exit_of

_KILLED, _TERMINATED = 137, 143
_LOOK_SECONDS = 0.02
_FULL_BYTES = 0.99 * MEMORY_MB * 2**20


class MemoryRecord:
    """What a container's own control group says of its memory. The group goes when it ends."""

    def __init__(self, group: Path | None) -> None:
        self._group = group
        self.had_kill = self.reached_limit = False

    def look(self) -> bool:
        """Returns whether the group is still there."""
        if self._group is None:
            return False
        with suppress(OSError):
            if (self._group / "memory.events").exists():
                counts = _counts(self._group / "memory.events")
                is_full = counts["oom"] > 0
            else:  # version 1. Kills are read first, so that the peak is never the older
                counts = _counts(self._group / "memory.oom_control")
                peak = int((self._group / "memory.max_usage_in_bytes").read_text())
                is_full = peak >= _FULL_BYTES
            # Two threads look, so these are only ever set.
            if is_full:
                self.reached_limit = True
            if counts.get("oom_kill"):
                self.had_kill = True
            return True
        return False

    def follow(self) -> None:
        while self.look():
            time.sleep(_LOOK_SECONDS)


class Witness:
    """Make one before the container starts."""

    def __init__(self) -> None:
        self._since = int(time.time())
        self._memory = MemoryRecord(None)

    def watch_memory(self, group: Path | None) -> None:
        self._memory = MemoryRecord(group)
        threading.Thread(target=self._memory.follow, daemon=True).start()

    def exit_of(self, engine: Engine, name: str) -> Exit:
        """Wait for the container's end. Raises `EngineError` if that was surely not its doing."""
        self._memory.look()
        code = engine.api.wait(name)["StatusCode"]
        if code == _KILLED and self._memory.had_kill:
            if not self._memory.reached_limit:
                raise EngineError("This machine ran out of memory, and killed an agent.")
            return Exit("crashed", f"ran out of memory ({MEMORY_MB} MB)", code)
        if code in (_KILLED, _TERMINATED) and self._was_killed_by(engine, name):
            raise EngineError("The container engine was told to stop an agent.")
        return exit_of(code)

    def _was_killed_by(self, engine: Engine, name: str) -> bool:
        with engine_faults("list a container's events"):
            # Podman lists nothing unless the end of the span is still to come.
            events = engine.api.events(
                self._since, int(time.time()) + 2, filters={"container": name}, decode=True
            )
            return any(event.get("Action") in ("kill", "stop") for event in events)


def _counts(path: Path) -> dict[str, int]:
    return {name: int(count) for name, count in map(str.split, path.read_text().splitlines())}
