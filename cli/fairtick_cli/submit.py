"""`fairtick submit`."""

import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from fairtick_cli.options import AsJson, CompetitionName, Server
from fairtick_cli.output import say
from fairtick_cli.remote import choose_competition, connect
from fairtick_cli.submissions import show_submission

_CHUNK_BYTES = 1 << 18
_POLL_SECONDS = 0.5


def submit(
    target: Annotated[
        str,
        typer.Argument(
            help="A Python file or folder, a folder with a Dockerfile, image:NAME or a saved image."
        ),
    ],
    build: Annotated[
        bool | None,
        typer.Option(help="Build a folder's Dockerfile; by default, unless it adds nothing."),
    ] = None,
    build_arg: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="An argument for that build.")
    ] = None,
    wait: Annotated[bool, typer.Option(help="Wait for the check match.")] = True,
    name: CompetitionName = None,
    server: Server = None,
    as_json: AsJson = False,
) -> None:
    """Upload an agent and have it checked; exit with 1 if it is rejected or delayed."""
    from tempfile import TemporaryDirectory

    from fairtick_cli.packing import kind_of, pack
    from fairtick_server.submissions.limits import check_size

    kind = kind_of(target, build=True if build is None and build_arg else build)
    with connect(server) as client, TemporaryDirectory() as scratch:
        name = choose_competition(client, name)
        allowance = client.allowance(name, kind)  # refuse before the work of building
        upload = pack(target, kind, Path(scratch), build_arg or [])
        check_size(upload.stat().st_size, allowance.limits)
        left = f" Quota left if it passes: {allowance.left - 1}." if allowance.left else ""
        say(f"Submitting to {allowance.phase} of {name}, for team {allowance.team}.{left}")
        report = client.submission(client.submit(name, kind, _chunks(upload)).id)
        if wait:
            say(f"Submission {report.id} has arrived. Waiting for its check match.")
        while wait and report.status == "checking":
            time.sleep(_POLL_SECONDS)
            report = client.submission(report.id)
    show_submission(report, as_json)
    if report.status in ("rejected", "delayed"):
        raise typer.Exit(1)


def _chunks(path: Path) -> Iterator[bytes]:
    import rich.progress
    from rich.console import Console

    with rich.progress.open(
        path,
        "rb",
        description="Uploading",
        console=Console(stderr=True),
        disable=not sys.stderr.isatty(),
    ) as file:
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk
