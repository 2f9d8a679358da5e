"""What every game, of any kind, promises to agents and referees."""

import copy
import json
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

import fairtick_games
from fairtick_games.drawing import draw
from fairtick_games.finder import BUNDLED

NAMES = [source.name for source in fairtick_games.catalogue() if BUNDLED in source.path.parents]


@pytest.fixture(params=NAMES)
def game(request):
    return fairtick_games.load(request.param, max_ticks=60)


def course(state, seed=0):
    chance, digests = random.Random(seed), []
    while not state.over:
        state.step([chance.choice(state.game.action_names) for _ in range(state.game.players)])
        digests.append(state.digest())
    return digests


def test_a_seed_fixes_the_game_in_any_process(game):
    definition = json.dumps(game.definition())
    twins = fairtick_games.from_definition(json.loads(definition)), pickle.loads(pickle.dumps(game))
    assert course(twins[0].start(7)) == course(twins[1].start(7)) == course(game.start(7))
    names = [game.name, *(look.name for look in game.legend)]
    assert not [name for name in names if f'"{name}"' in definition and name not in definition[:30]]


def test_copies_leave_their_original_alone(game):
    state = game.start(7)
    before = state.digest(), state.observe()
    for twin in (state.copy(), copy.copy(state), copy.deepcopy(state)):
        course(twin)
    assert (state.digest(), state.observe()) == before
    assert course(state.copy(seed=3)) == course(state.copy(seed=3))
    assert course(state) == course(game.start(7))


def test_a_game_ends_by_its_tick_limit_and_then_stays_as_it_is(game):
    state = game.start()
    assert (state.tick, state.over, state.outcomes) == (0, False, (None,) * game.players)
    ticks, ended = len(course(state)), state.digest()
    assert (state.tick, game.steps) == (ticks, ticks)
    assert ticks <= 60
    assert set(state.outcomes) <= {"win", "loss"}
    state.step([0] * game.players)
    assert (state.digest(), state.actions, state.copy().over) == (ended, (), True)


def test_an_index_stands_for_that_entry_of_actions(game):
    for index, name in enumerate(game.start().actions):
        others, by_index, by_name = [0] * (game.players - 1), game.start(), game.start()
        by_index.step(index, *others)
        by_name.step(name, *others)
        assert by_index.digest() == by_name.digest()


@pytest.mark.parametrize("action", ["left", -1, 99, 1.0, None, True, ["NIL"] * 3])
def test_a_bad_action_is_refused_and_plays_nothing(action):
    state = fairtick_games.load("arcade/orchard").start()
    with pytest.raises(ValueError, match="action"):
        state.step(action)
    assert state.tick == 0


def test_a_state_can_be_sent_and_drawn(game):
    state = game.start()
    assert json.loads(json.dumps(state.observe(), allow_nan=False)) == state.observe()
    assert len(state.objectives) == len(game.objectives)
    assert len(draw(state).getcolors(1 << 16)) > 2


def test_each_copy_meets_its_own_chance_but_the_stream_is_reproducible():
    game = fairtick_games.load("arcade/orchard", max_ticks=60)

    def futures(seed):
        state = game.start(seed)
        return [course(state.copy())[-1] for _ in range(5)]

    assert len({*futures(1), *futures(2), course(game.start(1))[-1]}) == 11
    assert futures(1) == futures(1)


def test_threads_can_share_a_game():
    game = fairtick_games.load("arcade/orchard")

    def watch(seed):
        state = game.start(seed)
        return course(state, seed), state.board()

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(watch, range(200))) == list(map(watch, range(200)))
