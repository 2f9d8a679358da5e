"""Small games for general agents, and a way to play them that holds agents to their budgets."""

from tests.games.sketches import game_text, write_game

import fairtick_games
from fairtick import Budget
from fairtick.loading import installed_class

QUEST = {
    "sprites": "gem > Resource; pit > Door; crate > Passive; slot > Immovable",
    "rules": "avatar wall > stepBack; avatar pit > killSprite\n"
    "gem avatar > killSprite scoreChange=1",
    "mapping": "g > gem; p > pit; c > crate; s > slot",
    "endings": "SpriteCounter stype=gem win=True; SpriteCounter stype=avatar",
}


def quest(folder, level, max_ticks=60, **changes):
    return fairtick_games.load(
        write_game(folder, game_text(**QUEST | changes), level), max_ticks=max_ticks
    )


def play(agent, game, calls, seed=1, seat=0):
    """The final state and the moves. No move may overspend."""
    state, moves = game.start(seed), []
    state.seat = seat
    agent.start(state.copy(), seat, None, Budget.of_calls(state, calls))
    while not state.over:
        before = game.steps
        moves.append(agent.act(state.copy(), Budget.of_calls(state, calls)))
        assert game.steps - before <= calls
        state.step([moves[-1] if each == seat else "NIL" for each in range(game.players)])
    return state, moves


def create(name, **params):
    return installed_class(name)(**params)
