"""NSGA-II (Deb, Pratap, Agarwal and Meyarivan, 2002) over sequences of macro-actions.

Of parents and offspring, those in the lowest layers of dominance survive. Within a layer the larger
crowding distance wins: the sum, over objectives, of the gap between its neighbours / their range.

An iteration is one evaluation, so that a generation can span any number of slices and ticks.
"""

from fairtick_agents.pareto.fronts import copy_vector, dominates, offer
from fairtick_agents.pareto.layout import Evolution, Individual, Question
from fairtick_agents.pareto.macros import ask, begin_search, choose_from_front, judge_at, play_macro
from fairtick_agents.pareto.survival import at, rank
from fairtick_agents.pareto.variation import cross, mutate
from fairtick_agents.search.simulation import can_play, resume
from fairtick_games.core.chance import draw_below, draw_float
from fairtick_games.core.compiled import entry, kernel
from fairtick_games.core.layout import Model, Status
from fairtick_games.core.pointers import address_of, copy_bytes


@kernel
def _copy_tournament_winner(search: Evolution, child: Individual) -> None:
    winner = at(search, draw_below(search.chance, search.size))
    rival = at(search, draw_below(search.chance, search.size))
    if dominates(rival.reward, winner.reward) or (
        rival.crowding > winner.crowding and not dominates(winner.reward, rival.reward)
    ):
        winner = rival
    copy_bytes(address_of(child.genes), address_of(winner.genes), 8 * search.depth_limit)


@kernel
def _next_individual(search: Evolution) -> Individual:
    """A random one in the first generation; afterwards offspring, which are bred in pairs."""
    individual = at(search, search.evaluated)
    if search.evaluated < search.size:
        for index in range(search.depth_limit):
            individual.genes[index] = draw_float(search.chance) * search.action_count
        return individual
    if (search.evaluated - search.size) % 2 == 0:
        sibling = at(search, search.evaluated + 1)
        _copy_tournament_winner(search, individual)
        _copy_tournament_winner(search, sibling)
        cross(search, individual, sibling)
    mutate(search, individual)
    return individual


@kernel
def _choice_of(search: Evolution, gene: float) -> int:
    return min(max(int(gene), 0), search.action_count - 1)


@kernel
def _evaluate(search: Evolution, model: Model, root: int, individual: Individual) -> None:
    resume(search, model, root)
    depth = 0
    while depth < search.depth_limit and can_play(search, model):
        play_macro(search, model, _choice_of(search, individual.genes[depth]))
        depth += 1
    search.deepest = max(search.deepest, depth)
    ask(search, model, Question.REWARD.value)
    copy_vector(individual.reward, judge_at(search.judge).reward)
    offer(search.fronts, search.best, individual.reward, _choice_of(search, individual.genes[0]))


@entry("NSGA-II")
def search_evolution(search: Evolution, model: Model, root: Status, iterations: int) -> None:
    if search.fresh:
        begin_search(search, model, address_of(root))
        search.evaluated = 0
        for place in range(2 * search.size + 1):
            search.order[place] = place
    while iterations > 0 and search.calls_left > 0:
        _evaluate(search, model, address_of(root), _next_individual(search))
        search.evaluated += 1
        if search.evaluated % search.size == 0:
            rank(search, search.evaluated, judge_at(search.judge).objective_count)
            search.evaluated = search.size
        search.iterations += 1
        iterations -= 1
    search.answer = choose_from_front(search)
