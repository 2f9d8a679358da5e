"""What all the general agents have in common, and what sets each apart."""

import pytest
from tests.agents.quests import create, play, quest
from tests.reference import CORPUS, needs_reference

import fairtick_games
from fairtick import Budget

SEARCHES = [
    ("mcts", {}),
    ("mcts", {"loop": "closed"}),
    ("fast-evo", {}),
    ("kb-fast-evo", {}),
    ("kb-pathfinding", {"learning_ticks": 2}),
    ("potential-field", {}),
    ("potential-field", {"loop": "open", "shape": "absolute", "sources": "category"}),
    ("olets", {}),
    ("rhea", {}),
    ("rhea", {"shift_buffer": True}),
    ("iterated-width", {}),
    ("iterated-width", {"novelty": "avatar-pairs"}),
    ("iterated-width", {"novelty": "pairs"}),
]
each_search = pytest.mark.parametrize(("name", "params"), SEARCHES, ids=str)


@each_search
def test_a_search_goes_round_the_pits_to_win(tmp_path, name, params):
    game = quest(tmp_path, "wwwww/wApgw/w   w/wpppw")
    assert [play(create(name, **params), game, 2000, seed)[0].outcomes for seed in range(3)] == [
        ("win",)
    ] * 3


@each_search
def test_a_seed_fixes_every_move_even_of_an_agent_that_has_played_before(name, params):
    game, agent = fairtick_games.load("arcade/orchard", max_ticks=40), create(name, **params)
    first, other, again = (play(agent, game, 300, seed)[1] for seed in (1, 2, 1))
    assert first == again != other


@each_search
def test_a_search_answers_under_any_budget(name, params):
    state, agent = fairtick_games.load("arcade/orchard").start(), create(name, **params)
    for budget in (Budget.of_calls(state, 0), Budget.of_seconds(0), Budget.of_seconds(0.005)):
        assert agent.act(state.copy(), budget) in {*state.actions, "NIL"}
    budget = Budget.of_iterations(30)
    agent.act(state.copy(), budget)
    assert (agent.take_figures()["iterations"], budget.iterations_left) == (30, 0)


@pytest.mark.parametrize("name", ["one-step", "mcts", "olets", "rhea"])
@pytest.mark.parametrize("seat", [0, 1])
def test_an_agent_plays_for_its_own_seat(tmp_path, name, seat):
    game = quest(
        tmp_path,
        "wwww/wg1w/wwww/w2gw/wwww",
        max_ticks=30,
        root="square_size=10 no_players=2",
        sprites="gem > Resource; one > MovingAvatar; two > MovingAvatar",
        rules="one wall > stepBack; two wall > stepBack\n"
        "gem one > killSprite scoreChange=1,0; gem two > killSprite scoreChange=0,1",
        mapping="g > gem; 1 > one; 2 > two",
        endings="SpriteCounter stype=gem limit=1 count_score=True",
    )
    assert play(create(name), game, 500, seat=seat)[0].outcomes[seat] == "win"


def test_one_step_takes_what_is_beside_it_and_never_steps_into_a_pit(tmp_path):
    game = quest(tmp_path, "wpww/pAgw/wpww")
    assert {tuple(play(create("one-step"), game, 9, seed)[1]) for seed in range(20)} == {("RIGHT",)}


def test_random_plays_every_action_and_idle_none(tmp_path):
    game = quest(tmp_path, "wwwww/wAwgw/wwwww")
    assert set(play(create("random"), game, 0)[1]) == {"UP", "DOWN", "LEFT", "RIGHT"}
    assert set(play(create("idle"), game, 0)[1]) == {"NIL"}


@pytest.mark.parametrize("name", ["kb-fast-evo", "potential-field"])
def test_knowledge_draws_a_search_to_what_lies_beyond_its_depth(tmp_path, name):
    game = quest(tmp_path, f"{'w' * 43}/wA{' ' * 39}gw/{'w' * 43}", max_ticks=70)
    assert play(create(name), game, 480)[0].outcomes == ("win",)
    assert play(create("mcts"), game, 480)[0].outcomes == ("loss",)


def test_pathfinding_goes_round_a_wall_that_traps_the_search_it_is_built_on(tmp_path):
    rows = ["w" * 20, f"wA{' ' * 17}w", f"{'w' * 18} w", f"wg{' ' * 17}w", "w" * 20]
    game = quest(tmp_path, "/".join(rows), max_ticks=100)
    assert play(create("kb-pathfinding"), game, 480)[0].outcomes == ("win",)
    assert play(create("kb-fast-evo"), game, 480)[0].outcomes == ("loss",)


def test_a_wider_novelty_solves_what_needs_going_back(tmp_path):
    """The lever opens the gate but scores nothing, so the way back has no new atom."""
    game = quest(
        tmp_path,
        "wwwwwwwwwwwww/wgs    A   cw/wwwwwwwwwwwww",
        rules="avatar wall slot > stepBack; crate avatar > killAll stype=slot\n"
        "gem avatar > killSprite; crate avatar > transformTo stype=pit",
    )

    def sees_the_win(novelty):
        agent = create("iterated-width", novelty=novelty)
        agent.act(game.start(), Budget.of_iterations(10_000))
        return agent.take_figures()["depth"] >= 4 + 10

    assert [sees_the_win(each) for each in ("atoms", "avatar-pairs", "pairs")] == [
        False,
        True,
        True,
    ]


def test_olets_inherits_a_tree_that_is_deeper_than_one_move_could_grow(tmp_path):
    game = quest(tmp_path, "wwwww/wAwgw/wwwww", max_ticks=12)

    def depth(reuse):
        agent, state = create("olets", reuse=reuse), game.start()
        agent.act(state.copy(), Budget.of_iterations(2000))
        agent.act(state.copy(), Budget.of_iterations(1))
        return agent.take_figures()["depth"]

    assert depth(reuse=False) == 1 < 4 < depth(reuse=True)


@needs_reference
def test_every_search_plays_every_single_player_corpus_game():
    sources = [
        each for each in fairtick_games.find("*physics/*.txt", CORPUS) if each.name != "invest"
    ]
    agents = [create(name, **params) for name, params in SEARCHES]
    assert len(sources) > 100
    for number, source in enumerate(sources):
        game = source.load(number % 5, max_ticks=100)
        for agent in agents:
            assert not play(agent, game, 60)[0].overloaded
