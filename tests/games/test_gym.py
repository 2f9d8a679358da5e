import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env
from tests.games.sketches import game_text, write_game
from tests.reference import CORPUS, needs_reference
from tests.support import RACE

import fairtick_games
from fairtick_games import gym

pytestmark = pytest.mark.filterwarnings("error")


def check(game):
    check_env(gymnasium.make(gym.ENVIRONMENT_ID, game=game, render_mode="rgb_array").unwrapped)


@pytest.mark.parametrize("name", [source.name for source in fairtick_games.find("arcade/*")])
def test_a_bundled_game_passes_gymnasiums_checks(name):
    check(name)


@needs_reference
def test_every_single_player_corpus_game_passes_gymnasiums_checks():
    sources = fairtick_games.find("*physics/*.txt", CORPUS)
    for source in sources:
        if source.name != "invest":
            check(source.path)


@pytest.mark.parametrize(
    ("moves", "rewards", "terminated"),
    [(["RIGHT", "RIGHT"], [2, 2], True), (["NIL"] * 3, [0] * 3, False)],
)
def test_rewards_are_score_changes_and_the_tick_limit_truncates(
    tmp_path, moves, rewards, terminated
):
    text = game_text(
        sprites="coin > Resource",
        rules="coin avatar > killSprite scoreChange=2",
        mapping="c > coin",
        endings="SpriteCounter stype=coin win=True",
    )
    environment = gym.make(write_game(tmp_path, text, "Acc"), max_ticks=3)
    first, _ = environment.reset(seed=1)
    assert first.tolist() == [[[0, 0, 0]], [[1, 0, 0]], [[0, 1, 1]]]
    steps = [environment.step(environment.actions.index(move)) for move in moves]
    assert [step[1] for step in steps] == rewards
    assert steps[-1][2:4] == (terminated, not terminated)
    assert not any(steps[-2][2:4])


def test_a_two_player_game_is_refused():
    with pytest.raises(fairtick_games.GameError, match="Gymnasium is for one"):
        gym.make(RACE)
