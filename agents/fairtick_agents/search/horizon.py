"""Rolling-horizon evolution of action sequences (Gaina, Liu, Lucas and Perez-Liebana, 2017).

An iteration evaluates one plan: its fitness is the score at its end, or plus or minus 1,000 if the
game is then won or lost. Each generation keeps the best plan, and fills up with uniform crossovers
of two random members, each with one action drawn again.
"""

import math

from fairtick_agents.search.horizon_layout import Horizon, Plan
from fairtick_agents.search.simulation import can_play, outcome_sign, play, random_choice, resume
from fairtick_games.core.chance import draw_below
from fairtick_games.core.compiled import entry, kernel
from fairtick_games.core.layout import Model, Status
from fairtick_games.core.pointers import address_of

_TERMINAL_VALUE = 1000.0


@kernel
def _plan(search: Horizon, index: int) -> Plan:
    return search.generations[search.generation & 1].plans[index]


@kernel
def _begin_move(search: Horizon) -> None:
    shifts = search.shift_buffer and search.moves_made > 0
    for index in range(search.size):
        plan = _plan(search, index)
        plan.fitness = -math.inf
        for step in range(search.length):
            inherited = shifts and step + 1 < search.length
            plan.choices[step] = plan.choices[step + 1] if inherited else random_choice(search)
    search.evaluated, search.best = 0, 0
    search.moves_made += 1


@kernel
def _breed(search: Horizon) -> None:
    parents, elite = search.generations[search.generation & 1], _plan(search, search.best)
    search.generation += 1
    _plan(search, 0).fitness = elite.fitness
    for step in range(search.length):
        _plan(search, 0).choices[step] = elite.choices[step]
    for index in range(1, search.size):
        first = draw_below(search.chance, search.size)
        second = (first + 1 + draw_below(search.chance, search.size - 1)) % search.size
        child = _plan(search, index)
        for step in range(search.length):
            parent = parents.plans[first if draw_below(search.chance, 2) else second]
            child.choices[step] = parent.choices[step]
        child.choices[draw_below(search.chance, search.length)] = random_choice(search)
    search.evaluated, search.best = 1, 0


@kernel
def _evaluate_next(search: Horizon, model: Model, root: int) -> None:
    """A plan that the budget cuts short stays unevaluated."""
    plan, depth = _plan(search, search.evaluated), 0
    resume(search, model, root)
    while depth < search.length and can_play(search, model):
        play(search, model, plan.choices[depth])
        depth += 1
    search.deepest = max(search.deepest, depth)
    if model.over:
        plan.fitness = outcome_sign(search, model) * _TERMINAL_VALUE
    elif depth == search.length:
        plan.fitness = model.players[search.seat].score
    else:
        return
    if plan.fitness > _plan(search, search.best).fitness:
        search.best = search.evaluated
    search.evaluated += 1


@entry("the rolling-horizon search")
def search_horizon(search: Horizon, model: Model, root: Status, iterations: int) -> None:
    if search.fresh:
        search.fresh = False
        _begin_move(search)
    while iterations > 0 and search.calls_left > 0:
        if search.evaluated == search.size:
            _breed(search)
        _evaluate_next(search, model, address_of(root))
        search.iterations += 1
        iterations -= 1
    search.answer = _plan(search, search.best).choices[0]
