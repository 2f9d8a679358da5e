"""`fairtick games`."""

from pathlib import Path
from typing import Annotated

import typer

from fairtick_cli.options import AsJson
from fairtick_cli.output import say, show, show_json, show_rows

app = typer.Typer(help="List, import and check games.", no_args_is_help=True)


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
