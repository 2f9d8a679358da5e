"""The stochastic hill climber of Perez, Mostaghim, Samothrakis and Lucas (2015)."""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

GENES = {"1": (0.33, 0.33, 0.33), "2": (0.1, 0.3, 0.6), "3": (0.1, 0.6, 0.3)}
"""A genome is a string of these, one for each leg. The weights are for time, fuel and damage."""

_POPULATION = 10
_MUTANT_PLACES = 5
_MUTATION_RATE = 0.2

Fitness = tuple[float, ...] | None
"""The mean objectives, all minimised; or None, the worst, if any game failed."""
Evaluate = Callable[[int, Sequence[str]], Sequence[Fitness]]
"""From a generation's number and its genomes."""


class Incumbent(NamedTuple):
    genome: str
    fitness: Fitness


def dominates(one: Fitness, other: Fitness) -> bool:
    if one is None or other is None:
        return one is not None
    return one != other and all(ours <= theirs for ours, theirs in zip(one, other, strict=True))


def constant_genomes(legs: int) -> list[str]:
    return [gene * legs for gene in GENES]


def climb(
    legs: int, generations: int, evaluate: Evaluate, chance: random.Random
) -> Iterator[Incumbent]:
    """The incumbent after each generation. It is never evaluated again, so luck stays with it."""

    def mutant(genome: str) -> str:
        others = ([each for each in GENES if each != gene] for gene in genome)
        return "".join(
            chance.choice(choices) if chance.random() < _MUTATION_RATE else gene
            for gene, choices in zip(genome, others, strict=True)
        )

    def stranger() -> str:
        return "".join(chance.choices(list(GENES), k=legs))

    first = [*constant_genomes(legs), *map(mutant, constant_genomes(legs))]
    first += [stranger() for _ in range(_POPULATION - len(first))]
    population, incumbent, its_place = dict(enumerate(first)), Incumbent(first[0], None), 0
    for generation in range(1, generations + 1):
        results = evaluate(generation, list(population.values()))
        for (place, genome), fitness in zip(population.items(), results, strict=True):
            if dominates(fitness, incumbent.fitness):
                incumbent, its_place = Incumbent(genome, fitness), place
        yield incumbent
        population = {
            place: mutant(incumbent.genome) if place < _MUTANT_PLACES else stranger()
            for place in range(_POPULATION)
            if place != its_place
        }
