"""`fairtick bench`."""

from dataclasses import asdict
from typing import Annotated

import typer

from fairtick_cli.options import AsJson, Level
from fairtick_cli.output import say, show_json, show_rows

app = typer.Typer(help="Measure speed on this machine.", no_args_is_help=True)


@app.command()
def model(
    games: Annotated[list[str], typer.Argument(help="Games' names, files or patterns.")],
    level: Level = 0,
    as_json: AsJson = False,
) -> None:
    """Measure forward models on random rollouts."""
    import fairtick_games
    from fairtick_games.bench import measure

    loaded = [source.load(level) for pattern in games for source in fairtick_games.find(pattern)]
    fairtick_games.warm_up()
    speeds = []
    for game in loaded:
        say(f"Measuring {game.name}")
        speeds.append({"game": game.name, **asdict(measure(game))})
    if as_json:
        return show_json(speeds)
    rows = [
        (each["game"], f"{each['advances_per_cpu_s']:,.0f}", f"{each['mean_rollout_length']:.1f}")
        for each in speeds
    ]
    return show_rows(["Game", "Advances per CPU second", "Rollout length"], rows, (0,))
