import contextlib
import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tests.damage import damaged_bytes, damaged_json, quickly
from tests.support import KEY, RACE, play, write_agent

from fairtick import chance
from fairtick.protocol import MAX_FIGURE_BYTES
from fairtick.replay import MAX_REPLAY_BYTES, Replay, ReplayError


@pytest.fixture(scope="module")
def won(tmp_path_factory):
    return play(write_agent(tmp_path_factory.mktemp("agent"), "right", "return 'RIGHT'"))[0]


def test_a_replay_plays_its_states_again(won):
    assert [state.scores[0] for state in won.states()] == [0, 0, 1, 1, 2, 2, 2]
    assert Replay.from_bytes(won.to_bytes()) == won


def cut_short(replay):
    replay["ticks"] -= 1
    replay["digests"].pop()
    replay["seats"][0]["actions"].pop()


@pytest.mark.parametrize(
    ("forge", "message"),
    [
        (lambda replay: replay["seats"][0].update(score=99), "recorded result"),
        (lambda replay: replay["seats"][0].update(outcome="loss"), "recorded result"),
        (lambda replay: replay["seats"][0].update(actions=["LEFT"] * 6), "differ at tick 1"),
        (lambda replay: replay["seats"][0].update(actions=["FLY"] * 6), "Tick 0 cannot be played"),
        (lambda replay: replay["seats"][0].update(ending="crashed"), "recorded ending"),
        (lambda replay: replay.update(key="0" * 64), "differ at tick"),
        (lambda replay: replay.update(ticks=5), "do not cover 5 ticks"),
        (lambda replay: replay.update(rules_version=-1), "rules version -1"),
        (lambda replay: replay.update(format=2), "upgrade Fairtick"),
        (lambda replay: replay["definition"].update(rows=0), "invalid at rows"),
        (lambda replay: replay.update(seats=replay["seats"] * 2), "has 1 seat"),
        (lambda replay: replay.update(digests=[0] * 10**5), r"digests\.0"),
        (cut_short, "recorded ending"),
    ],
)
def test_a_forged_replay_fails(won, forge, message):
    won.verify()
    data = json.loads(won.model_dump_json())
    forge(data)
    with pytest.raises(ReplayError, match=message):
        Replay.from_bytes(gzip.compress(json.dumps(data).encode())).verify()


def test_other_bytes_are_refused(won):
    for packed in (b"", b"plain text", won.to_bytes()[:-20], gzip.compress(b"[]")):
        with pytest.raises(ReplayError, match=r"Not a (valid )?replay"):
            Replay.from_bytes(packed)


@pytest.mark.parametrize(
    ("unit", "count"), [(b" ", MAX_REPLAY_BYTES + 1), (b"[],", 1_500_000)], ids=["bytes", "values"]
)
def test_a_small_file_that_would_fill_memory_is_refused(unit, count):
    with pytest.raises(ReplayError, match="may unpack to"):
        Replay.from_bytes(gzip.compress(unit * count, 1))


def test_the_densest_figures_that_two_agents_may_send_fit():
    replay, _ = play("idle", "idle", game=RACE, max_ticks=1)
    for seat in replay.seats:
        seat.figures.moves[0] = {"many": [""] * (MAX_FIGURE_BYTES // 3)}
    assert Replay.from_bytes(replay.to_bytes()) == replay


@quickly
@given(st.data())
def test_a_damaged_replay_is_refused_or_shows_the_same_match(won, data):
    text = json.dumps(data.draw(damaged_json(won.model_dump(mode="json"))))
    for packed in (gzip.compress(text.encode()), data.draw(damaged_bytes(won.to_bytes()))):
        with contextlib.suppress(ReplayError):
            replay = Replay.from_bytes(packed)
            replay.verify()
            assert (replay.digests, replay.seats[0].score) == (won.digests, won.seats[0].score)


def test_no_two_derived_seeds_or_keys_agree():
    seeds = [derive(KEY, n) for derive in (chance.tick_seed, chance.agent_seed) for n in range(99)]
    plays = [("a", 1, 11), ("a", 11, 1), ("a1", 1, 1), ("b", 1, 11)]
    assert len(set(seeds)) == len(seeds)
    assert len({chance.match_key(KEY, *each) for each in plays}) == len(plays)
    assert chance.tick_seed(KEY, 0) != chance.tick_seed(chance.secret_of("other"), 0)
