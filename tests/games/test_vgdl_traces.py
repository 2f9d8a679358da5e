"""Every tick of every episode that Java GVGAI recorded."""

import json
import lzma
from collections import Counter
from pathlib import Path

import pytest
from tests.reference import CORPUS, needs_reference, reference_files

import fairtick_games

pytestmark = needs_reference
VERIFICATION_TABLE = Path(__file__).parents[2] / "docs/vgdl-corpus.md"
OUTCOMES = {None: -1, "loss": 0, "win": 1}
MULTIPLIER, MASK = 0x5DEECE66D, (1 << 48) - 1


def players_of(state, type_names):
    avatars = [state.avatar(seat) for seat in range(state.game.players)]
    return [
        {
            "score": score,
            "outcome": OUTCOMES[outcome],
            "alive": avatar["alive"],
            "type": avatar["type"],
            "pos": avatar["position"],
            "dir": avatar["orientation"],
            "speed": avatar["speed"],
            "hp": avatar["health"],
            "res": {type_names[index]: amount for index, amount in avatar["resources"]},
        }
        for score, outcome, avatar in zip(state.scores, state.outcomes, avatars, strict=True)
    ]


def follow(episode):
    loaded = fairtick_games.load(
        CORPUS / episode["set"] / f"{episode['game']}.txt", episode["level"]
    )
    assert [look.name for look in loaded.legend] == episode["types"]
    # As an agent gets it, so that the definition is shown to lose nothing.
    game = fairtick_games.from_definition(json.loads(json.dumps(loaded.definition())))
    state = game.start(episode["seed"])
    assert state.board() == [tuple(sprite) for sprite in episode["init"]["sprites"]]
    assert players_of(state, episode["types"]) == episode["init"]["players"]

    board, generator = Counter(state.board()), (episode["seed"] ^ MULTIPLIER) & MASK
    for tick, (actions, after) in enumerate(zip(episode["actions"], episode["ticks"], strict=True)):
        where = f"level {episode['level']}, {episode['policy']}, tick {tick}"
        if tick % 10 == 0:
            play_ahead(state.copy())
        state.step(actions)
        for _ in range(after["rng"]):
            generator = (generator * MULTIPLIER + 11) & MASK
        assert state.status.chance.state == generator, where
        board.update(map(tuple, after["add"]))
        for sprite in map(tuple, after["del"]):
            board[sprite] -= 1
            if not board[sprite]:
                del board[sprite]
        assert dict(Counter(state.board())) == board, where
        assert players_of(state, episode["types"]) == after["players"], where
        assert [list(event[:3]) for event in state.events] == after["events"], where

    assert generator == episode["rng_state"]
    assert state.over == (episode["end"] == "game")
    assert not state.over or list(state.final_scores) == episode["result_score"]


def play_ahead(future):
    """Simulation shares the model with the real game, and must leave no mark on it."""
    for action in ("UP", "USE", "LEFT", "DOWN", "RIGHT"):
        future.step([action] * future.game.players)


@pytest.mark.parametrize("path", reference_files("vgdl/traces/*/*.jsonl.xz"))
def test_each_tick_matches_the_recording(path):
    with lzma.open(path) as lines:
        episodes = [json.loads(line) for line in lines]
    assert episodes
    ticks, ended = sum(len(each["ticks"]) for each in episodes), [each["end"] for each in episodes]
    row = f"| {episodes[0]['game']} | {len(episodes)} | {ticks:,} | {ended.count('game')} |"
    assert (row in VERIFICATION_TABLE.read_text()) != (episodes[0]["game"] == "invest")
    for episode in episodes:
        if episode["game"] == "invest":
            with pytest.raises(fairtick_games.GameError, match="no effect 'killIfScoreNegative'"):
                follow(episode)
        else:
            follow(episode)


def test_of_the_corpus_only_invest_is_refused_and_every_other_level_plays():
    sources, refused = fairtick_games.find("*/*.txt", CORPUS), []
    assert len(sources) > 170
    for source in sources:
        if any(finding.severity == "error" for finding in source.check()):
            refused.append(source.name)
            continue
        for level in source.levels:
            state = source.load(level).start(level)
            while not state.over and state.tick < 600:
                state.step([state.game.action_names[state.draw_seed() % 6]] * state.game.players)
            assert not state.overloaded, (source.name, level)
    assert refused == ["invest"]
