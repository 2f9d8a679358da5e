"""Terminations: whether the game is over, and who won."""

from fairtick_games.core.compiled import kernel
from fairtick_games.core.layout import Outcome
from fairtick_games.vgdl.engine.census import count_living, count_populated
from fairtick_games.vgdl.engine.codes import Termination
from fairtick_games.vgdl.engine.layout import Ending, World


@kernel
def _holds(world: World, ending: Ending) -> bool:
    termination, limit = ending.termination, ending.limit
    if termination == Termination.TIMEOUT:
        return world.tick >= limit
    count = 0
    for index in range(ending.counted.count):
        count += count_living(world, ending.counted.items[index])
    if termination == Termination.STOP_COUNTER:
        closed = count > limit if ending.at_least else count == limit
        if closed != world.gate_closed:
            world.gate_closed = closed
            world.census_changed = True  # endings above this one meet the new gate next tick
        return False
    if world.gate_closed:
        return False
    if termination == Termination.SPRITE_COUNTER:
        return count <= limit
    if termination == Termination.SPRITE_COUNTER_MORE or ending.at_least:
        return count >= limit
    if termination == Termination.MULTI_SPRITE_COUNTER_SUB_TYPES and count == limit:
        return count_populated(world, ending.counted.items[0]) == ending.populated_types
    return count == limit


@kernel
def _winners(world: World, ending: Ending) -> int:
    """A bit per seat."""
    if ending.by_counters:
        for index in range(1, world.counter_count):
            if world.counters[index] != world.counters[0]:
                return 0b01
        return 0b10
    if not ending.by_score:
        return ending.winners
    first = world.players[0].score
    second = world.players[1].score if world.player_count > 1 else 0
    if second == 0:
        # GVGAI leaves a second player's 0 out of the comparison, so even -1 beats it.
        return 0b01 if first else 0
    return (first >= second) | (second >= first) << 1


@kernel
def check_endings(world: World) -> None:
    if not world.census_changed and world.tick < world.first_timeout:
        return
    world.census_changed = False
    for index in range(world.ending_count):
        if _holds(world, world.endings[index]):
            winners = _winners(world, world.endings[index])
            for seat in range(world.player_count):
                world.players[seat].outcome = Outcome.WIN if winners >> seat & 1 else Outcome.LOSS
            world.over = True
            return
