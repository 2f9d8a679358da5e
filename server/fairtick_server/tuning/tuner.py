"""Runs the hill climber, with a league run for each generation.

Everything derives from the seed, and finished runs are used again. So starting over after an
interruption retraces the climb from the database, and then carries on.
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fairtick_server.leagues.plan import Plan
from fairtick_server.playing.agents import AgentSpec
from fairtick_server.playing.spec import Conditions, LevelSpec
from fairtick_server.rankings.grid import Floats, Grid
from fairtick_server.tuning.climber import GENES, Fitness, climb, constant_genomes


class Trial(NamedTuple):
    genome: str
    played: int
    completed: Floats
    """By game and objective."""

    @property
    def fitness(self) -> Fitness:
        if len(self.completed) < self.played:
            return None
        return tuple(self.completed.mean(axis=0).tolist())


@dataclass(frozen=True)
class Tuner:
    name: str
    agent: AgentSpec
    """It must take the parameters `route` and `leg_weights`."""
    route: Sequence[int]
    level: LevelSpec
    conditions: Conditions
    seed: str
    play: Callable[[Plan], tuple[dict[str, Grid], list[str]]]

    def params(self, genome: str) -> dict[str, object]:
        weights = [list(GENES[gene]) for gene in genome]
        return {**self.agent.params, "route": list(self.route), "leg_weights": weights}

    def tune(self, generations: int, games: int, report: Callable[[str], None]) -> str:
        """Returns the last incumbent's genome."""

        def evaluate(generation: int, genomes: Sequence[str]) -> list[Fitness]:
            return [each.fitness for each in self._try(f"generation {generation}", genomes, games)]

        incumbents = climb(len(self.route), generations, evaluate, random.Random(self.seed))
        for generation, (genome, fitness) in enumerate(incumbents, 1):
            means = " / ".join(f"{mean:.0f}" for mean in fitness or ()) or "failed"
            report(f"After generation {generation} of {generations}: {genome}, {means}.")
        return genome

    def confirm(self, genome: str, games: int) -> list[Trial]:
        """The constant genomes and then this one, on fresh games, where no lucky score helps."""
        return self._try("confirmation", [*constant_genomes(len(self.route)), genome], games)

    def _try(self, stage: str, genomes: Sequence[str], games: int) -> list[Trial]:
        entrants = [
            self.agent.model_copy(update={"name": genome, "params": self.params(genome)})
            for genome in dict.fromkeys(genomes)
        ]
        plan = Plan(
            name=self.name,
            entrants=entrants,
            levels=[self.level],
            conditions=self.conditions,
            repeats=games,
            seed=f"{self.seed} {stage}",
            ranking="hypervolume",
        )
        grids, names = self.play(plan)
        [grid] = grids.values()
        columns = map(names.index, genomes)
        return [Trial(names[at], games, grid.values[grid.won[:, at] == 1, at]) for at in columns]
