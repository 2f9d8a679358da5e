"""The potential field's worked examples, and its evolution."""

import pytest
from tests.games.sketches import index_of, sketch

from fairtick import Budget
from fairtick_agents.potential_field import PotentialField

MOVES = ("LEFT", "RIGHT", "UP", "DOWN")


def view(folder, avatar, weights, action_weight=0, **params):
    """The avatar is at (2, 2), an attractor at (0, 1) and a repulsor at (4, 3)."""
    state = sketch(
        folder,
        "     /g    /  A  /    b/     ",
        sprites=f"avatar > {avatar}; good > Resource; bad > Resource; shot > Missile",
        mapping="g > good; b > bad",
    )
    figures = {
        "weights": {str(index_of(state, name)): weight for name, weight in weights.items()},
        "repelling": [index_of(state, "bad")],
        "action_weight": action_weight,
    }
    return PotentialField(**params).view(state, figures)


def neighbours(field):
    return [field.potentials[y][x] for x, y in ((1, 2), (3, 2), (2, 1), (2, 3))]


@pytest.mark.parametrize(
    ("good", "bad", "potentials", "slots"),
    [
        (5, 4, [3, -1, 3, -1], [5, 1, 5, 1]),
        (20, 0, [18, 16, 18, 16], [18, 16, 18, 16]),
        (1, 0, [0, 0, 0, 0], [1, 1, 1, 1]),
        (-3, -3, [0, 0, 0, 0], [1, 1, 1, 1]),
        (3, 0, [1, 0, 1, 0], [1, 0, 1, 0]),
    ],
)
def test_the_roulette_follows_the_worked_examples(tmp_path, good, bad, potentials, slots):
    field = view(tmp_path, "MovingAvatar", {"good": good, "bad": bad})
    assert neighbours(field) == potentials
    assert [field.odds[move] for move in MOVES] == pytest.approx(
        [slot / sum(slots) for slot in slots]
    )


def test_use_gets_a_slot_of_its_own_which_is_not_shifted(tmp_path):
    field = view(tmp_path, "ShootAvatar stype=shot", {"good": 5, "bad": 4}, action_weight=4)
    assert [16 * field.odds[action] for action in (*MOVES, "USE")] == pytest.approx([5, 1, 5, 1, 4])


def test_only_the_avatars_own_moves_take_part(tmp_path):
    field = view(tmp_path, "FlakAvatar stype=shot", {"good": 5, "bad": 4}, action_weight=-2)
    assert field.odds == pytest.approx({"LEFT": 5 / 6, "RIGHT": 1 / 6, "USE": 0})


def test_the_printed_formula_grows_again_past_the_radius(tmp_path):
    field = view(tmp_path, "MovingAvatar", {"good": 1, "bad": 0}, shape="absolute")
    assert neighbours(field) == [1 - 4, 3 - 2, 1 - 4, 3 - 2]


def test_one_source_per_category_keeps_the_first_nearest(tmp_path):
    field = view(tmp_path, "MovingAvatar", {"good": 5, "bad": 4}, sources="category")
    assert neighbours(field) == [3, 1, 3, 1]


@pytest.mark.parametrize("lethal_repels", [True, False])
def test_signs_are_learnt_and_a_mutant_lasts_a_hundred_rollouts_across_moves(
    tmp_path, lethal_repels
):
    state = sketch(
        tmp_path,
        "wwwww/wgAbw/wg tw/wwwww",
        sprites="good > Resource; bad > Resource; trap > Door",
        rules="avatar wall > stepBack; good avatar > killSprite scoreChange=500\n"
        "bad avatar > killSprite scoreChange=-1; avatar trap > killSprite",
        mapping="g > good; b > bad; t > trap",
        endings="SpriteCounter stype=avatar",
    )
    agent, moves = PotentialField(show_weights=True, lethal_repels=lethal_repels), []
    for _ in range(5):
        agent.act(state.copy(), Budget.of_iterations(60))
        moves.append(agent.take_figures())
    assert [move["generation"] for move in moves] == [0, 1, 1, 2, 3]
    assert moves[0]["weights"] != moves[1]["weights"] == moves[2]["weights"]
    repelling = {index_of(state, name) for name in ["bad", *["trap"] * lethal_repels]}
    assert set(moves[-1]["repelling"]) == repelling
