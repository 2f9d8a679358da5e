"""Sets of actions, as masks of their codes. The avatar's own can change as a search goes on."""

from fairtick_games.core.chance import draw_below
from fairtick_games.core.compiled import kernel
from fairtick_games.core.layout import MAX_ACTIONS, NEUTRAL, Generator, Model


@kernel
def open_actions(model: Model, seat: int) -> int:
    actions, mask = model.action_lists[model.players[seat].action_list], 1 << NEUTRAL
    for index in range(actions.count):
        mask |= 1 << actions.codes[index]
    return mask


@kernel
def draw_action(chance: Generator, mask: int) -> int:
    """One of a set that is not empty, all equally likely."""
    while True:
        action = draw_below(chance, MAX_ACTIONS)
        if mask >> action & 1:
            return action
