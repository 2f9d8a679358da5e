"""The portfolio wins each kind of game, and by the technique that is meant to win it."""

import pytest
from tests.agents.quests import create, play, quest
from tests.reference import CORPUS, needs_reference

import fairtick_games
from fairtick import Budget

WAREHOUSE = "wwwwwwwww/w   w  sw/w c c   w/w  Aw c w/wsw   w w/w   w  sw/wwwwwwwww"


def warehouse(folder, max_ticks=400):
    return quest(
        folder,
        WAREHOUSE,
        max_ticks=max_ticks,
        rules="avatar wall > stepBack; crate avatar > bounceForward; crate wall crate > undoAll\n"
        "crate slot > killBoth scoreChange=1",
        endings="SpriteCounter stype=crate win=True",
    )


def wins(game, calls, seeds=3, **params):
    plays = [play(create("portfolio", **params), game, calls, seed) for seed in range(seeds)]
    return sum(state.outcomes == ("win",) for state, _ in plays)


def test_it_stands_still_to_solve_a_puzzle_that_no_one_move_could(tmp_path):
    game = warehouse(tmp_path)
    assert wins(game, 500) == 3 > wins(game, 500, without="thinking")


def test_it_spends_little_once_it_knows_how_to_win(tmp_path):
    game = warehouse(tmp_path)
    state, _ = play(create("portfolio"), game, 100_000)
    assert state.outcomes == ("win",)
    assert game.steps < 10 * 100_000 < state.tick * 100_000


def test_late_moves_do_not_cost_it_a_solved_puzzle(tmp_path):
    state, agent = warehouse(tmp_path).start(), create("portfolio")
    agent.start(state.copy(), 0, None, Budget.of_calls(state, 1_000_000))
    while not state.over:
        action = agent.act(state.copy(), Budget.of_calls(state, 1000))
        state.step("NIL" if state.tick % 7 == 3 else action)
    assert state.outcomes == ("win",)
    assert agent.take_figures()["mode"] == "follow"


def test_it_waits_for_a_timer_that_it_cannot_see(tmp_path):
    game = quest(
        tmp_path,
        "wwwwww/wcAsgw/wwwwww",
        rules="avatar wall slot > stepBack; gem avatar > killSprite\n"
        "crate avatar > addTimer timer=25 ftype=killAll stype=slot; crate avatar > killSprite",
    )
    agent, state = create("portfolio"), game.start()
    agent.start(state.copy(), 0, None, Budget.of_calls(state, 2000))
    assert agent.act(state.copy(), Budget.of_calls(state, 2000)) == "LEFT"
    assert wins(game, 500) == 3


def test_it_keeps_out_of_reach_of_what_might_kill_it(tmp_path):
    game = quest(
        tmp_path,
        "wwwwwwwwww/wA   p  gw/w  p   p w/wg  p   gw/w     p  w/wwwwwwwwww",
        max_ticks=300,
        sprites="gem > Resource; pit > RandomNPC; crate > Passive; slot > Immovable",
        rules="avatar wall > stepBack; pit wall > stepBack; avatar pit > killSprite\n"
        "gem avatar > killSprite scoreChange=1",
    )
    assert wins(game, 2000, 10) >= 8 > wins(game, 2000, 10, without="lookout")


def test_it_does_not_follow_a_win_that_has_run_out_of_time(tmp_path):
    game = quest(tmp_path, f"{'w' * 33}/wA{' ' * 29}gw/{'w' * 33}", max_ticks=30)
    assert wins(game, 2000) == 3


def test_a_seed_fixes_every_move_even_after_another_match():
    game, agent = fairtick_games.load("arcade/orchard", max_ticks=40), create("portfolio")
    first, other, again = (play(agent, game, 1000, seed)[1] for seed in (1, 2, 1))
    assert first == again != other


def test_it_answers_under_any_budget_and_keeps_to_it():
    state, agent = fairtick_games.load("arcade/orchard").start(), create("portfolio")
    counted = Budget.of_iterations(300)
    for budget in (Budget.of_calls(state, 0), Budget.of_seconds(0), Budget.of_seconds(0.005)):
        assert agent.act(state.copy(), budget) in {*state.actions, "NIL"}
    assert agent.act(state.copy(), counted) in {*state.actions, "NIL"}
    assert 0 < agent.take_figures()["iterations"] <= 300 - counted.iterations_left


def test_it_wins_most_arcade_games_on_a_small_budget():
    sources = fairtick_games.find("arcade/*")
    assert sum(wins(source.load(0), 2000, seeds=1) for source in sources) >= 10


@pytest.mark.parametrize("name", ["treasure/concave", "ptsp/*", "duel/*"])
def test_it_plays_the_other_kinds_of_game(name):
    game = fairtick_games.find(name)[0].load(0, max_ticks=50)
    state, moves = play(create("portfolio"), game, 500, seat=game.players - 1)
    assert not state.overloaded
    assert set(moves) - {"NIL"}


@needs_reference
def test_it_plays_every_single_player_corpus_game():
    sources = fairtick_games.find("*physics/*.txt", CORPUS)
    assert len(sources) > 100
    for number, source in enumerate(each for each in sources if each.name != "invest"):
        game = source.load(number % 5, max_ticks=40)
        assert not play(create("portfolio"), game, 300)[0].overloaded
