"""The bundled two-player games are fair, and can be won; and what the rules say of the sides."""

import random

import pytest
from tests.support import KEY

import fairtick_games
from fairtick.protocol import CountedClock
from fairtick_server.playing.agents import resolve_agent
from fairtick_server.playing.play import play_match
from fairtick_server.playing.spec import Conditions, LevelSpec, MatchSpec

SOURCES = fairtick_games.find("duel/*", base=None)
LEFT_TO_RIGHT = {"LEFT": "RIGHT", "RIGHT": "LEFT"}


def test_there_are_five_games_of_five_levels_and_one_is_cooperative():
    assert [list(source.levels) for source in SOURCES] == [[0, 1, 2, 3, 4]] * 5
    assert [each.name for each in SOURCES if each.load().cooperative] == ["duel/bakery"]
    assert fairtick_games.check("duel/*") == []


@pytest.mark.parametrize("level", range(5))
@pytest.mark.parametrize("name", ["anglers", "lanterns", "sandbar", "snowballs"])
def test_swapping_the_players_moves_swaps_their_results(name, level):
    """Chance favours neither side, but it is not mirrored, so it is taken out of the rules."""
    definition = fairtick_games.load(f"duel/{name}", level).definition()
    for each in definition["types"]:
        if "probability" in each:
            each["probability"] = float(each["probability"] > 0.02)
    game, chance = fairtick_games.from_definition(definition), random.Random(level)
    mirror = {} if name == "anglers" else LEFT_TO_RIGHT
    scored = 0
    for _ in range(10):
        state, twin = game.start(1), game.start(2)
        while not state.over:
            moves = [chance.choice(state.actions_of(seat)) for seat in (0, 1)]
            state.step(moves)
            twin.step([mirror.get(move, move) for move in moves[::-1]])
            assert (twin.scores, twin.outcomes) == (state.scores[::-1], state.outcomes[::-1])
        scored += state.scores[0] != state.scores[1]
    assert scored


def outcomes(game, agents, key):
    spec = MatchSpec(
        LevelSpec.of(game, game.name),
        tuple(resolve_agent(name, None) for name in agents),
        Conditions(clock=CountedClock(unit="calls", count=500)),
        key,
    )
    return [seat.outcome for seat in play_match(spec).seats]


@pytest.mark.parametrize("source", SOURCES, ids=lambda each: each.name)
def test_every_level_can_be_won_but_not_by_idling(source):
    for game in map(source.load, source.levels):
        agents, won = ["mcts", "idle"], ["win", "loss"]
        if game.cooperative:
            agents, won = ["mcts", "mcts"], ["win", "win"]
        assert any(outcomes(game, agents, bytes([key]) * 32) == won for key in range(8))
        assert outcomes(game, ["idle", "idle"], KEY) == ["loss", "loss"]


def two_player_game(folder, endings="Timeout limit=9", secret="", placed="s"):
    (folder / "game_lvl0.txt").write_text(f"AB{placed}\n")
    (folder / "game.txt").write_text(f"""BasicGame no_players=2
    SpriteSet
        secret > Immovable {secret}
        avatar > MovingAvatar
            one >
            two >
    LevelMapping
        A > one
        B > two
        s > secret
    InteractionSet
        avatar EOS > stepBack
    TerminationSet
        {endings}
""")
    return fairtick_games.load(folder / "game.txt")


@pytest.mark.parametrize(
    ("endings", "cooperative"),
    [
        (["win=True,True"], True),
        (["win=True,True", "win=False,False"], True),
        (["win=True,True", "win=True"], False),
        (["win=True,True", "win=False,True"], False),
        (["win=True,True count_score=True"], False),
        (["win=False,False"], False),
    ],
)
def test_a_game_is_cooperative_if_its_players_can_only_win_together(tmp_path, endings, cooperative):
    lines = "\n        ".join(f"Timeout limit=9 {each}" for each in endings)
    assert two_player_game(tmp_path, lines).cooperative == cooperative


@pytest.mark.parametrize(
    ("hidden", "placed", "keeps_secrets"),
    [("True,False", "s", True), ("True,False", " ", False), ("True", "s", False)],
)
def test_a_secret_is_a_sprite_that_only_one_player_sees(tmp_path, hidden, placed, keeps_secrets):
    game = two_player_game(tmp_path, secret=f"hidden={hidden}", placed=placed)
    assert game.keeps_secrets == keeps_secrets
