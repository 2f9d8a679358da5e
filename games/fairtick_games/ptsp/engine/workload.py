"""The benchmark's inner loop. It plays through the same contract as every search."""

from fairtick_games.core.chance import draw_below
from fairtick_games.core.compiled import entry
from fairtick_games.core.layout import Generator, Model, Status
from fairtick_games.core.model import advance, restore
from fairtick_games.core.pointers import address_of

_HELD_TICKS = 15
_ACTION_COUNT = 6


@entry("the MO-PTSP benchmark")
def fly_at_random(
    model: Model, snapshot: Status, generator: Generator, count: int, depth: int
) -> None:
    """`count` times, copy and play up to `depth` random actions, each held for 15 ticks."""
    for _ in range(count):
        restore(model, address_of(snapshot))
        for _ in range(depth):
            model.players[0].action = draw_below(generator, _ACTION_COUNT)
            for _ in range(_HELD_TICKS):
                if not model.over:
                    advance(model)
