"""What every search does with a forward model."""

import math

from fairtick_agents.search.layout import ARENA_BYTES, Arena, Search
from fairtick_games.core.chance import draw_below, draw_bits, reseed
from fairtick_games.core.compiled import kernel
from fairtick_games.core.layout import Model, Outcome
from fairtick_games.core.model import advance, measure, restore, save
from fairtick_games.core.pointers import address_of

NO_SNAPSHOT = 0


@kernel
def resume(search: Search, model: Model, snapshot: int) -> None:
    """Go back to the snapshot at this address, with new chance."""
    restore(model, snapshot)
    reseed(model.chance, draw_bits(search.chance, 48))


@kernel
def keep(arena: Arena, model: Model) -> int:
    """Save the present state. Returns its address, or `NO_SNAPSHOT` if the arena is full."""
    start = arena.used
    end = start + (measure(model) + 63 & ~63)
    if end > ARENA_BYTES:
        return NO_SNAPSHOT
    arena.used = end
    save(model, address_of(arena.bytes) + start)
    return address_of(arena.bytes) + start


@kernel
def can_play(search: Search, model: Model) -> bool:
    return search.calls_left > 0 and not model.over


@kernel
def play(search: Search, model: Model, choice: int) -> None:
    """Play one of the search's actions, at the cost of one call. Other players act at random."""
    for seat in range(model.player_count):
        player = model.players[seat]
        if seat == search.seat:
            player.action = search.actions[choice].code
        else:
            others = model.action_lists[player.action_list]
            player.action = others.codes[draw_below(search.chance, others.count)]
    search.calls_left -= 1
    advance(model)


@kernel
def random_choice(search: Search) -> int:
    return search.action_count * draw_bits(search.chance, 31) >> 31


@kernel
def outcome_sign(search: Search, model: Model) -> int:
    """1 for a win, -1 for a loss and 0 for a game that is still running."""
    outcome = model.players[search.seat].outcome
    return (outcome == Outcome.WIN) - (outcome == Outcome.LOSS)


@kernel
def exploration_weight(constant: float, parent_visits: int) -> float:
    """The part of UCB1's bonus that siblings share. Divide it by the root of a child's visits."""
    return constant * math.sqrt(math.log(parent_visits + 1))


@kernel
def wins_tie(search: Search, value: float, best: float, ties: int) -> tuple[bool, int]:
    """One step of finding a maximum with ties at random: whether to take it, and the ties now."""
    if value == best:
        return draw_below(search.chance, ties + 1) == 0, ties + 1
    return (True, 1) if value > best else (False, ties)


@kernel
def best_choice(search: Search) -> int:
    """The one with the largest of `merits`."""
    chosen, best, ties = 0, -math.inf, 0
    for choice in range(search.action_count):
        taken, ties = wins_tie(search, search.merits[choice], best, ties)
        if taken:
            chosen, best = choice, search.merits[choice]
    return chosen
