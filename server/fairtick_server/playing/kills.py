"""Who ended a container: its agent, the engine, or the kernel for want of memory.

The engine gives the same exit code for all three, and its `OOMKilled` flag is often false.
"""

import time
from pathlib import Path

from fairtick_server.containers.engine import Engine, EngineError, engine_faults
from fairtick_server.containers.sandbox import MEMORY_MB
from fairtick_server.playing.running import Exit, exit_of

_SIGKILL, _SIGTERM = 9, 15  # as Linux numbers them
_SIGNALS = {128 + each: each for each in (_SIGKILL, _SIGTERM)}


class Witness:
    """Make one before the container starts."""

    def __init__(self) -> None:
        self._since = int(time.time())
        self._memory_kills = _memory_kills()

    def exit_of(self, engine: Engine, name: str) -> Exit:
        """Wait for the container's end. Raises `EngineError` if that was surely not its doing."""
        code = engine.api.wait(name)["StatusCode"]
        if code not in _SIGNALS:
            return exit_of(code)
        if _SIGNALS[code] == _SIGKILL and _memory_kills() > self._memory_kills:
            # Had the machine run out, it would now have no more than this container gave back.
            if _figure("/proc/meminfo", "MemAvailable:") < 1.25 * MEMORY_MB * 1024:
                raise EngineError("This machine ran out of memory, and killed an agent.")
            return Exit("crashed", f"ran out of memory ({MEMORY_MB} MB)", code)
        if self._was_killed_by(engine, name):
            raise EngineError("The container engine was told to stop an agent.")
        return exit_of(-_SIGNALS[code])

    def _was_killed_by(self, engine: Engine, name: str) -> bool:
        with engine_faults("list a container's events"):
            # Podman lists nothing unless the end of the span is still to come.
            events = engine.api.events(
                self._since, int(time.time()) + 2, filters={"container": name}, decode=True
            )
            return any(event.get("Action") in ("kill", "stop") for event in events)


def _memory_kills() -> int:
    return _figure("/proc/vmstat", "oom_kill")


def _figure(path: str, name: str) -> int:
    words = Path(path).read_text().split()
    return int(words[words.index(name) + 1])
