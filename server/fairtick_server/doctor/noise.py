"""How many matches at once this machine can time fairly."""

import time

from pydantic import BaseModel

from fairtick.protocol import ClockRules
from fairtick_server.playing.slots import Slots, available_cores

MAX_LATE_SHARE = 0.02
MAX_LOST_SHARE = 0.05
_MOVE_SECONDS = ClockRules().move_ms / 1000
_THINKING_SECONDS = _MOVE_SECONDS - 0.003  # as an agent that uses its whole budget


class Noise(BaseModel):
    """What so many busy agents at once suffered. Each figure is the unluckiest one's."""

    matches: int
    late_share: float
    lost_share: float
    """Of its thinking time, for which it had no core."""
    longest_stall_ms: float

    @property
    def fair(self) -> bool:
        return self.late_share <= MAX_LATE_SHARE and self.lost_share <= MAX_LOST_SHARE


def measure_noise(moves: int) -> list[Noise]:
    """Try a match on every core, then fewer and fewer, until they are fair."""
    cores = available_cores()
    counts = {cores, cores - 1, cores * 3 // 4, cores // 2, cores // 4, 1} - {0}
    trials = []
    with Slots(cores) as slots:
        list(slots.map(time.sleep, [0.2] * cores))  # starting the workers is noise of our own
        for count in sorted(counts, reverse=True):
            late, lost, longest = map(max, zip(*slots.map(_think, [moves] * count), strict=True))
            trials.append(
                Noise(matches=count, late_share=late, lost_share=lost, longest_stall_ms=longest)
            )
            if trials[-1].fair:
                break
    return trials


def _think(moves: int) -> tuple[float, float, float]:
    late, longest = 0, 0.0
    began_at = now = time.perf_counter()
    cpu_before = time.process_time()
    for _ in range(moves):
        started_at = now
        while now - started_at < _THINKING_SECONDS:
            before, now = now, time.perf_counter()
            longest = max(longest, now - before)
        late += now - started_at > _MOVE_SECONDS
    used = (time.process_time() - cpu_before) / (now - began_at)
    return late / moves, max(0.0, 1 - used), longest * 1000
