"""`fairtick games`."""

import secrets
from pathlib import Path
from typing import Annotated

import typer

from fairtick_cli.options import AsJson
from fairtick_cli.output import say, show, show_json, show_rows

app = typer.Typer(help="List, import, check and generate games.", no_args_is_help=True)


@app.command("list")
def list_games(as_json: AsJson = False) -> None:
    """List the bundled and the imported games."""
    import fairtick_games

    games = fairtick_games.catalogue()
    if as_json:
        return show_json([{"name": game.name, "levels": game.levels} for game in games])
    rows = [(game.name, " ".join(map(str, game.levels))) for game in games]
    return show_rows(["Game", "Levels"], rows, (0, 1))


@app.command("import")
def import_games(
    source: Annotated[str, typer.Argument(help="A folder of games, or `gvgai` for that corpus.")],
    name: Annotated[str | None, typer.Option(help="The collection's name.")] = None,
    as_json: AsJson = False,
) -> None:
    """Bring games into the catalogue; exit with 1 if none could be."""
    import fairtick_games

    report = fairtick_games.import_games(source, name=name)
    if report.notice:
        say(report.notice)
    if as_json:
        show_json(report)
    else:
        for finding in report.refused:
            show(finding)
        show(f"Imported {len(report.games)} games as {report.collection}/.")
    if not report.games:
        raise typer.Exit(1)


@app.command()
def check(
    files: Annotated[list[Path], typer.Argument(help="Game files; their levels are checked too.")],
    as_json: AsJson = False,
) -> None:
    """Look for mistakes in games; exit with 1 on an error."""
    import fairtick_games

    findings = [finding for file in files for finding in fairtick_games.check(file)]
    if as_json:
        show_json(findings)
    else:
        show("\n".join(map(str, findings)) or "No mistakes found.")
    if any(finding.severity == "error" for finding in findings):
        raise typer.Exit(1)


@app.command()
def generate(
    folder: Annotated[Path, typer.Argument(help="Where to write map-1.map and so on.")],
    count: Annotated[int, typer.Option(min=1, max=10_000, help="How many maps.")] = 10,
    seed: Annotated[
        int | None, typer.Option(min=0, help="Of the first map; by default, a secret one.")
    ] = None,
    waypoints: int = 10,
    canisters: int = 4,
    as_json: AsJson = False,
) -> None:
    """Make MO-PTSP maps, each proved by a flight that completes it."""
    from fairtick_games.ptsp.generator import generate_map
    from fairtick_games.ptsp.map_file import write_map

    first = secrets.randbits(128) if seed is None else seed
    paths = [folder / f"map-{number}.map" for number in range(1, count + 1)]
    if taken := [path for path in paths if path.exists()]:
        raise typer.BadParameter(f"{taken[0]} exists; choose another folder.")
    made = []
    for its_seed, path in enumerate(paths, first):
        rules, flight = generate_map(its_seed, waypoints=waypoints, canisters=canisters)
        folder.mkdir(parents=True, exist_ok=True)
        write_map(rules, path)
        made.append({"file": str(path), "seed": str(its_seed), "proof_ticks": len(flight)})
    if as_json:
        return show_json(made)
    return show_rows(["File", "Seed", "Ticks of the proof"], [[*at.values()] for at in made], (0,))
