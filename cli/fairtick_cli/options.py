"""Options that several commands share."""

from typing import Annotated

import typer

AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
League = Annotated[str, typer.Argument(help="The league's name, or its file.")]
RunNumber = Annotated[
    int | None, typer.Option("--run", min=1, max=2**31 - 1, help="By default, the latest run.")
]
Level = Annotated[int, typer.Option(min=0, help="The game's level.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")]
Workers = Annotated[
    int | None,
    typer.Option(
        min=1,
        max=1024,
        help="Cores to play on, one for each seat; by default all, but `serve` keeps one.",
    ),
]
Cluster = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers, and not here."),
]
Server = Annotated[
    str | None, typer.Option(envvar="FAIRTICK_SERVER", help="The address of the server to ask.")
]
CompetitionName = Annotated[
    str | None, typer.Option("--competition", "-c", help="Needed only if there are several.")
]
Reason = Annotated[str, typer.Option(help="Why; it goes on the record.")]
