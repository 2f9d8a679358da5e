"""The rules of a match, with every instant supplied by the test."""

import pytest
from tests.support import CORRIDOR, DUEL, KEY, RACE

import fairtick_games
from fairtick_server.referee.clock import CLOCKS
from fairtick_server.referee.match import Match


def new_match(clock="standard", game=CORRIDOR):
    return Match(fairtick_games.load(game, max_ticks=500), KEY, CLOCKS[clock])


def answer(match, times_ms, action="LEFT"):
    """Answer each move after its time; returns the last instant."""
    now = 1000.0
    for milliseconds in times_ms:
        match.start_clock(0, now)
        now += milliseconds / 1000
        match.submit(0, action, now)
    return now


@pytest.mark.parametrize(
    ("clock", "times_ms", "late_ticks", "ending"),
    [
        ("standard", [25] * 500, [], "finished"),
        ("standard", [1040, 40, 40.01], [2], "finished"),
        ("standard", [1041, 1, 1000], [0, 2], "finished"),
        ("standard", [1, 1], [], "finished"),
        ("standard", [1, 900], [1], "finished"),  # unused set-up time is not saved up
        ("standard", [1, 1040, 1, 1039], [1, 3], "finished"),
        ("standard", [1, 1040, 1, 1040], [1], "disqualified"),
        ("standard", [3040], [], "disqualified"),
        ("gvgai", [1050] + [50] * 400, list(range(401)), "finished"),
        ("gvgai", [1, 50.01], [], "disqualified"),
        ("gvgai", [1051], [], "disqualified"),
        ("ptsp2013", [1, 120, 40], [1], "finished"),
        ("ptsp2013", [1, 121], [], "disqualified"),
    ],
)
def test_verdicts(clock, times_ms, late_ticks, ending):
    match = new_match(clock)
    answer(match, times_ms)
    [seat] = match.seats
    assert (seat.late_ticks, seat.ending) == (late_ticks, ending)
    assert seat.actions == ["NIL" if tick in late_ticks else "LEFT" for tick in range(match.tick)]
    assert seat.charged == times_ms[: match.tick]


def test_at_60_ms_every_move_after_the_first_is_replaced_until_the_bank_is_empty():
    match = new_match()
    answer(match, [60] * 200, "RIGHT")
    [seat] = match.seats
    assert seat.actions == ["RIGHT"] + ["NIL"] * 99
    assert (match.over, match.outcomes, seat.ending) == (True, ["loss"], "disqualified")
    assert seat.reason == "used up its 2000 ms of overtime"


def test_silence_disqualifies_when_the_rest_of_the_bank_is_gone():
    match = new_match()
    now = answer(match, [1, 540])
    match.start_clock(0, now)
    match.start_clock(0, now + 1)  # as on rejoining
    assert match.expires_at == pytest.approx(now + 1.54)
    match.expire(now + 1.53)
    assert not match.over
    match.expire(now + 1.55)
    assert match.seats[0].ending == "disqualified"


def test_an_action_that_the_avatar_lacks_is_harmless_but_rubbish_disqualifies():
    match = new_match()
    answer(match, [1], "USE")
    assert (match.tick, match.over) == (1, False)
    answer(match, [1], "left")
    assert match.seats[0].reason == "sent 'left', which is no action"


def test_a_finished_game_cannot_be_forfeited():
    match = new_match()
    answer(match, [1] * 6, "RIGHT")
    match.forfeit(0, "crashed", "exited")
    assert (match.outcomes, match.seats[0].ending) == (["win"], "finished")


def test_chance_follows_the_key_alone():
    def digests(key):
        match = Match(fairtick_games.load(CORRIDOR), key, None)
        answer(match, [0] * 20)
        return match.digests

    assert digests(KEY) == digests(KEY) != digests(bytes(32))


def test_a_seat_that_has_moved_cannot_be_made_late_or_change_its_move():
    match = new_match(game=RACE)
    for seat in (0, 1):
        match.start_clock(seat, 0)
    match.submit(0, "RIGHT", 0.01)
    match.submit(0, "LEFT", 0.02)
    assert match.tick == 0
    match.submit(1, "RIGHT", 2)
    assert [seat.actions for seat in match.seats] == [["RIGHT"], ["NIL"]]


@pytest.mark.parametrize(
    ("game", "moving", "outcomes"),
    [(DUEL, [1], ["loss", "win"]), (RACE, [1], ["loss", None]), (DUEL, [], ["loss", "loss"])],
)
def test_the_silent_lose_and_a_rival_wins_but_not_a_partner(game, moving, outcomes):
    match = new_match(game=game)
    for seat in (0, 1):
        match.start_clock(seat, 0)
    for seat in moving:
        match.submit(seat, "RIGHT", 0.01)
    match.expire(10)
    assert match.outcomes == outcomes
