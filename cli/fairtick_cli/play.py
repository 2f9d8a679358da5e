"""`fairtick play`."""

import secrets
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, NoReturn

import typer

from fairtick_cli.options import AsJson, Level
from fairtick_cli.output import say, show, show_json, show_rows

if TYPE_CHECKING:
    from fairtick.protocol import ClockRules, CountedClock
    from fairtick.replay import SeatResult
    from fairtick_games import Game
    from fairtick_server.playing.spec import MatchRecord, MatchSpec

    _Describe = Callable[[], tuple[Game, MatchSpec]]

SEAT_HEADERS = ["Agent", "Outcome", "Score", "Late moves", "Ending"]


def play(
    names: Annotated[
        list[str],
        typer.Argument(
            metavar="AGENT... GAME",
            help="An agent for each player, then the game. An agent is a built-in name, a Python "
            "file or its folder, each with optional parameters as in mcts:depth=20, or else a .js "
            "file, cmd:COMMAND or image:NAME.",
        ),
    ],
    level: Level = 0,
    seed: Annotated[int | None, typer.Option(help="Derives the match's key.")] = None,
    max_ticks: Annotated[
        int | None, typer.Option(min=1, max=10**6, help="By default, the game's own limit.")
    ] = None,
    clock: Annotated[
        Literal["standard", "gvgai", "ptsp2013"] | None,
        typer.Option(help="The real-time rules; by default, standard."),
    ] = None,
    calls: Annotated[
        int | None, typer.Option(min=1, max=10**9, help="No clock: forward-model calls a move.")
    ] = None,
    iterations: Annotated[
        int | None, typer.Option(min=1, max=10**9, help="No clock: search iterations a move.")
    ] = None,
    weights: Annotated[
        str | None,
        typer.Option(metavar="W,...", help="A weight for each of the game's objectives."),
    ] = None,
    replay: Annotated[Path | None, typer.Option(help="Save the replay in this file.")] = None,
    as_json: AsJson = False,
) -> None:
    """Play one match against the real referee."""
    if len(names) < 2:
        raise typer.BadParameter("name an agent and a game; `fairtick games list` shows the games.")
    if sum(budget is not None for budget in (clock, calls, iterations)) > 1:
        raise typer.BadParameter("choose one of --clock, --calls and --iterations.")
    if replay:
        _check_replay_path(replay)

    def describe_match() -> tuple["Game", "MatchSpec"]:
        import fairtick_games
        from fairtick.protocol import ClockRules, CountedClock
        from fairtick_server.referee.clock import CLOCKS

        rules: ClockRules | CountedClock = CLOCKS[clock or "standard"]
        if count := calls or iterations:
            rules = CountedClock(unit="calls" if calls else "iterations", count=count)
        game = fairtick_games.load(names[-1], level, max_ticks=max_ticks)
        return game, _match_spec(game, names[:-1], rules, seed, weights)

    game, record = (_play_counted if calls or iterations else _play_timed)(describe_match)
    _show_record(record, game, as_json)
    if replay:
        replay.write_bytes(record.replay)


def _play_timed(describe_match: "_Describe") -> tuple["Game", "MatchRecord"]:
    """Loading the engine is most of the wait, so the agents' process does it meanwhile."""
    from fairtick_server.playing.fork_server import starting_early

    with starting_early():
        game, spec = describe_match()
    from fairtick_server.playing.play import play_match

    return game, play_match(spec)


def _play_counted(describe_match: "_Describe") -> tuple["Game", "MatchRecord"]:
    """In a worker, as in a league, so that the agent cannot write to this command's output."""
    from fairtick_server.playing.play import play_match, prepare
    from fairtick_server.playing.slots import Slots

    with Slots(1) as slots:
        slots.submit(prepare, ())  # it loads the engine while this process does
        game, spec = describe_match()
        return game, slots.submit(play_match, spec).result()


def _match_spec(
    game: "Game",
    names: list[str],
    rules: "ClockRules | CountedClock",
    seed: int | None,
    weights: str | None,
) -> "MatchSpec":
    from fairtick import chance
    from fairtick_server.playing.agents import resolve_agent
    from fairtick_server.playing.play import check_clock
    from fairtick_server.playing.spec import Conditions, LevelSpec, MatchSpec

    agents = tuple(resolve_agent(name, Path()) for name in names)
    if len(agents) != game.players:
        raise typer.BadParameter(f"{game.name} needs {game.players} agent(s), not {len(agents)}.")
    for agent in agents:
        check_clock(agent, rules)
        agent.game_check()(game)
    secret = secrets.token_bytes(32) if seed is None else chance.secret_of(seed)
    return MatchSpec(
        level=LevelSpec.of(game, game.name),
        agents=agents,
        conditions=Conditions(clock=rules, stall_share=1),  # nothing is ranked, so none is void
        key=chance.match_key(secret, game.name, game.level, repeat=0),
        weights=None if weights is None else _read_weights(weights, game),
    )


def seat_cells(seat: "SeatResult") -> list[object]:
    ending = f"{seat.ending}: {seat.reason}" if seat.reason else seat.ending
    return [seat.agent, seat.outcome, f"{seat.score:g}", seat.late_moves, ending]


def _check_replay_path(path: Path) -> None:
    """Before the match, which may be long. A slip must not overwrite an agent or a game."""
    from fairtick.replay import SUFFIX, Replay, ReplayError

    def refuse(reason: str) -> NoReturn:
        raise typer.BadParameter(reason, param_hint="--replay")

    if not path.parent.is_dir():
        refuse(f"there is no folder {path.parent}.")
    if path.is_dir():
        refuse(f"{path} is a folder; name a file.")
    if path.is_file() and path.suffix != SUFFIX and path.stat().st_size:
        try:
            Replay.load(path)
        except ReplayError:
            refuse(f"{path} exists, and is no replay; choose another name.")


def _read_weights(text: str, game: "Game") -> tuple[float, ...]:
    from fairtick_server.playing.spec import check_weights

    try:
        weights = tuple(map(float, text.split(",")))
    except ValueError:
        weights = ()
    if len(weights) != len(game.objectives):
        names = ", ".join(objective.name for objective in game.objectives)
        raise typer.BadParameter(f"give a number for each of: {names}.", param_hint="--weights")
    try:
        return check_weights(weights)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--weights") from None


def _show_record(record: "MatchRecord", game: "Game", as_json: bool) -> None:
    for seat, log in zip(record.seats, record.logs, strict=True):
        if log:
            say(f"--- {seat.agent} printed ---\n{log.rstrip()}\n---")
    if as_json:
        fields = {
            "agents": "agent",
            "outcomes": "outcome",
            "scores": "score",
            "late_moves": "late_moves",
            "endings": "ending",
            "reasons": "reason",
            "exit_codes": "exit_code",
        }
        match = {"game": game.name, "level": game.level, "ticks": record.ticks}
        seats = {
            key: [getattr(seat, name) for seat in record.seats] for key, name in fields.items()
        }
        show_json({**match, "objectives": record.objectives, **seats})
    else:
        show(f"{game.name}, level {game.level}: {record.ticks} ticks")
        show_rows(SEAT_HEADERS, map(seat_cells, record.seats), (0, 1, 4))
        if len(game.objectives) > game.players:
            pairs = zip(game.objectives, record.objectives, strict=True)
            show(", ".join(f"{objective.name} {value:g}" for objective, value in pairs))
