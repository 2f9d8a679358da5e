"""`fairtick tune`."""

import functools
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fairtick_cli.league import results_of
from fairtick_cli.options import AsJson, Workers
from fairtick_cli.output import say, show, show_json, show_rows

if TYPE_CHECKING:
    from fairtick_games.ptsp.game import PtspGame
    from fairtick_server.playing.agents import AgentSpec
    from fairtick_server.tuning.tuner import Trial

_MOST_GAMES = 10_000


def tune(
    game: Annotated[str, typer.Argument(help="A map, by name or file.")],
    agent: Annotated[
        str, typer.Option(help="With any parameters, as in 'mo-mcts:route=2 0 1'.")
    ] = "mo-mcts",
    generations: Annotated[int, typer.Option(min=1, help="Of ten genomes each.")] = 50,
    games: Annotated[int, typer.Option(min=1, max=_MOST_GAMES, help="For each genome.")] = 10,
    final_games: Annotated[
        int, typer.Option(min=1, max=_MOST_GAMES, help="Fresh ones, for the winner.")
    ] = 30,
    iterations: Annotated[int, typer.Option(min=1, max=10**9, help="For each tick.")] = 500,
    seed: Annotated[str, typer.Option(help="Another seed gives another climb.")] = "0",
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Evolve weights for each leg of a route. The same command resumes an unfinished climb."""
    import fairtick_games
    from fairtick.protocol import CountedClock
    from fairtick_games.ptsp.game import PtspGame
    from fairtick_server.playing.agents import resolve_agent
    from fairtick_server.playing.play import check_clock
    from fairtick_server.playing.spec import Conditions, LevelSpec
    from fairtick_server.tuning.tuner import Tuner

    loaded, spec = fairtick_games.load(game), resolve_agent(agent, Path())
    if not isinstance(loaded, PtspGame):
        raise typer.BadParameter(f"{loaded.name} is not a map, so it has no legs to tune.")
    clock = CountedClock(unit="iterations", count=iterations)
    check_clock(spec, clock)
    tuner = Tuner(
        name=f"tune-{loaded.name.replace('/', '-')}",
        agent=spec,
        route=_route_of(spec, loaded),
        level=LevelSpec.of(loaded, loaded.name),
        conditions=Conditions(clock=clock),
        seed=seed,
        play=functools.partial(results_of, workers=workers),
    )
    genome = tuner.tune(generations, games, say)
    _show_trials(tuner.confirm(genome, final_games), tuner.params(genome), as_json)


def _route_of(agent: "AgentSpec", game: "PtspGame") -> list[int]:
    """One route for all genomes, so that a gene always means the same leg."""
    from fairtick.errors import AgentError
    from fairtick.parameters import checked_params
    from fairtick_agents.multi_objective.planner import plan_route
    from fairtick_agents.multi_objective.routes import check_route
    from fairtick_games.ptsp.navigation import Navigation

    params = checked_params(agent.load_class(), {"route": None, "leg_weights": [], **agent.params})
    route = list(params["route"] or plan_route(Navigation(game.rules)))
    try:
        check_route(route, game.rules)
    except AgentError as error:
        raise typer.BadParameter(str(error), param_hint="--agent") from None
    return route


def _show_trials(trials: list["Trial"], params: dict[str, object], as_json: bool) -> None:
    from fairtick_server.reports.vector_tables import means_with_errors
    from fairtick_server.tuning.climber import GENES, dominates

    winner = trials[-1]
    beaten = [dominates(winner.fitness, trial.fitness) for trial in trials]
    if as_json:
        rows = [
            {**trial._asdict(), "completed": trial.completed.tolist(), "dominated": dominated}
            for trial, dominated in zip(trials, beaten, strict=True)
        ]
        return show_json({"genome": winner.genome, "params": params, "trials": rows})
    cells = [
        (genome, f"{len(completed)}/{played}", means_with_errors(completed), "yes" * dominated)
        for (genome, played, completed), dominated in zip(trials, beaten, strict=True)
    ]
    show_rows(["Genome", "Completed", "Time / fuel / damage", "Dominated by last"], cells, (0, 3))
    show("Genes: " + "; ".join(f"{gene} is {weights}" for gene, weights in GENES.items()) + ".")
    settings = f"route = {params['route']}, leg_weights = {params['leg_weights']}"
    return show(f"For a league file: params = {{ {settings} }}")
