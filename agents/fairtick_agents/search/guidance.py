"""Joins the tree search to its rollout policy and its evaluation."""

from fairtick_agents.search.field import fill_roulette, find_sources
from fairtick_agents.search.field_evolution import credit_mutant, found_population
from fairtick_agents.search.knowledge import (
    begin_simulation,
    note_root,
    play_and_learn,
    shaped_reward,
)
from fairtick_agents.search.layout import HUGE
from fairtick_agents.search.simulation import outcome_sign, play, random_choice
from fairtick_agents.search.softmax import judge_candidate, restart_softmax, set_softmax_odds
from fairtick_agents.search.tree_layout import Evaluation, Policy, TreeSearch
from fairtick_games.core.chance import draw_float
from fairtick_games.core.compiled import kernel
from fairtick_games.core.layout import Model


@kernel
def begin_move(search: TreeSearch, model: Model) -> None:
    if search.evaluation == Evaluation.KNOWLEDGE:
        note_root(search, model)
        begin_simulation(search)
    if search.policy == Policy.SOFTMAX:
        restart_softmax(search)
    elif search.policy == Policy.FIELD and search.field.span == 0:
        found_population(search, model)


@kernel
def simulate(search: TreeSearch, model: Model, choice: int) -> None:
    if search.evaluation == Evaluation.KNOWLEDGE:
        play_and_learn(search, model, choice)
    else:
        play(search, model, choice)


@kernel
def _spin_roulette(search: TreeSearch) -> int:
    total = 0.0
    for choice in range(search.action_count):
        total += search.slots[choice]
    if not total > 0:
        return random_choice(search)
    ball, passed, chosen = draw_float(search.chance) * total, 0.0, 0
    for choice in range(search.action_count - 1):
        passed += search.slots[choice]
        chosen += passed <= ball
    return chosen


@kernel
def rollout_choice(search: TreeSearch, model: Model) -> int:
    if search.policy == Policy.UNIFORM:
        return random_choice(search)
    if search.policy == Policy.SOFTMAX:
        set_softmax_odds(search, model)
    else:
        find_sources(search, model)
        fill_roulette(search)
    return _spin_roulette(search)


@kernel
def end_simulation(search: TreeSearch, model: Model) -> float:
    """Evaluate the state reached, and tell the rollout policy how it did."""
    if search.evaluation == Evaluation.KNOWLEDGE:
        value = shaped_reward(search, model)
        begin_simulation(search)
    else:
        value = model.players[search.seat].score + outcome_sign(search, model) * HUGE
    if search.policy == Policy.SOFTMAX:
        judge_candidate(search, value)
    elif search.policy == Policy.FIELD:
        credit_mutant(search, value)
    return value
