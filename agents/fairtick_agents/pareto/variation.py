"""Deb's bounded operators on real genes: simulated binary crossover and polynomial mutation."""

import math

from fairtick_agents.pareto.layout import Evolution, Individual
from fairtick_games.core.chance import draw_bits, draw_float
from fairtick_games.core.compiled import inlined, kernel

_MUTATION_POWER = 21  # its distribution index, plus one
_SAME = 1e-9


@inlined
def _spread(room: float, draw: float) -> float:
    """How far apart the children are, if the parents are 1 apart and `room` from the bound.

    The distribution index is 15, so the roots are sixteenth ones, which need no logarithm.
    """
    scaled = draw * (2 - (1 / (1 + 2 * room)) ** 16)
    base = scaled if scaled <= 1 else 1 / (2 - scaled)
    return math.sqrt(math.sqrt(math.sqrt(math.sqrt(base))))


@kernel
def cross(search: Evolution, first: Individual, second: Individual) -> None:
    """Each gene is crossed with probability one half, and then swapped with the same."""
    for index in range(search.depth_limit):
        one, other = first.genes[index], second.genes[index]
        low, gap = min(one, other), abs(one - other)
        coins = draw_bits(search.chance, 2)
        if coins & 1 and gap > _SAME:
            middle, draw = low + gap / 2, draw_float(search.chance)
            lower = middle - gap / 2 * _spread(low / gap, draw)
            upper = middle + gap / 2 * _spread((search.action_count - low - gap) / gap, draw)
            first.genes[index] = lower if coins & 2 else upper
            second.genes[index] = upper if coins & 2 else lower


@kernel
def mutate(search: Evolution, individual: Individual) -> None:
    """One gene changes, on average."""
    for index in range(search.depth_limit):
        if draw_float(search.chance) * search.depth_limit < 1:
            share, draw = individual.genes[index] / search.action_count, draw_float(search.chance)
            sign, behind = (-1.0, 1 - share) if draw < 0.5 else (1.0, share)
            tail = 2 * min(draw, 1 - draw)
            base = tail + (1 - tail) * behind**_MUTATION_POWER
            shift = sign * (1 - base ** (1 / _MUTATION_POWER))
            individual.genes[index] += shift * search.action_count
