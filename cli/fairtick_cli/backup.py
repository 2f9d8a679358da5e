"""`fairtick backup` and `fairtick restore`."""

from pathlib import Path
from typing import Annotated

import typer

from fairtick_cli.options import AsJson
from fairtick_cli.output import local_time, say, show, show_json


def backup(
    file: Annotated[Path, typer.Argument(help="The zip file to make.")], as_json: AsJson = False
) -> None:
    """Save the database, submissions, imported games and admin token. A server may be running."""
    from fairtick_server.backup.writing import back_up

    manifest = back_up(file)
    if as_json:
        return show_json(manifest)
    return show(f"Wrote {file} ({manifest.describe()}). It holds secrets; keep it private.")


def restore(
    file: Annotated[Path, typer.Argument(help="A file that `fairtick backup` made.")],
    as_json: AsJson = False,
) -> None:
    """Put a backup into an empty SQLite or Postgres database, and its files in the data folder."""
    from fairtick_server.accounts.admin import token_path
    from fairtick_server.backup.restoring import restore as restore_file
    from fairtick_server.storage.database import open_database
    from fairtick_server.submissions.images import restore_images

    had_token = token_path().exists()
    manifest = restore_file(file)
    if had_token:
        say(f"The admin token in {token_path()} was left as it is.")
    restore_images(open_database(), every=True)
    if as_json:
        return show_json(manifest)
    return show(f"Restored as of {local_time(manifest.created_at)} ({manifest.describe()}).")
