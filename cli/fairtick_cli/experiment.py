"""For scripts that measure agents. Each step is a league run, so the same command resumes it."""

import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Self

import typer

from fairtick.errors import FairtickError
from fairtick.protocol import CountedClock
from fairtick.replay import Replay
from fairtick.results import Leaderboard, MatchResult
from fairtick_cli.league import finished_run
from fairtick_games import GameError
from fairtick_server.leagues.plan import Plan, usual_ranking
from fairtick_server.matches.pages import all_matches
from fairtick_server.matches.queries import get_kept
from fairtick_server.playing.agents import AgentSpec
from fairtick_server.playing.spec import Conditions, LevelSpec
from fairtick_server.rankings.grid import Grid
from fairtick_server.rankings.leaderboard import leaderboard_of, stored_grids
from fairtick_server.referee.clock import CLOCKS
from fairtick_server.reports.report import write_report

TRIAL_HELP = "Only see that it runs: the smallest size, whatever the other options say."
Trial = Annotated[bool, typer.Option("--trial", help=TRIAL_HELP)]


class Results:
    """Of a plan. Making them plays whatever no earlier run of that plan has."""

    def __init__(self, plan: Plan, workers: int | None) -> None:
        self._database, self._run = finished_run(plan, workers)

    @classmethod
    def of(
        cls,
        name: str,
        entrants: Sequence[AgentSpec],
        levels: Sequence[LevelSpec],
        *,
        seed: str,
        workers: int | None,
        clock: CountedClock | None = None,
        repeats: int = 1,
        weights: Iterable[tuple[float, ...]] = (),
    ) -> Self:
        """With no `clock`, it is the standard one: 40 ms a move, over HTTP."""
        plan = Plan(
            name=name,
            entrants=list(entrants),
            levels=list(levels),
            conditions=Conditions(clock=clock or CLOCKS["standard"]),
            repeats=repeats,
            seed=seed,
            weights=list(weights),
            ranking=usual_ranking(levels),
        )
        return cls(plan, workers)

    def grids(self) -> tuple[dict[str, Grid], list[str]]:
        """A grid for each game, and the entrants' names for its columns."""
        return stored_grids(self._database, self._run.id)

    def leaderboard(self) -> Leaderboard:
        return leaderboard_of(self._database, self._run)

    @cached_property
    def matches(self) -> list[MatchResult]:
        return list(all_matches(self._database, self._run.id))

    def replay(self, match: MatchResult) -> Replay:
        return Replay.from_bytes(get_kept(self._database, match.id).replay)

    def write_report(self, folder: Path) -> None:
        write_report(self._database, self._run, folder)


def slashed(values: Iterable[float], style: str = ".0f") -> str:
    return " / ".join(format(value, style) for value in values)


def run(*commands: Callable[..., None]) -> None:
    """Be the script's command line, and show its user's mistakes without a traceback."""
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    for command in commands:
        app.command()(command)
    try:
        app()
    except (FairtickError, GameError) as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error}.")
