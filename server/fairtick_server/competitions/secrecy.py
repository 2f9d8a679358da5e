"""What a hidden phase keeps from everyone but admins. Every route that shows a run asks here.

A game's files are known by their hashes, so that a level that needs a hidden file stays hidden in
the catalogue, and in a league in which the organiser tries it out. The files that ship with
Fairtick are no secret, and are left in the catalogue, where a gap would tell which were chosen.
"""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from sqlalchemy import Connection, Engine, select

import fairtick_games
from fairtick_games import GameSource
from fairtick_games.finder import BUNDLED
from fairtick_server.accounts.tokens import Caller
from fairtick_server.competitions.store import IS_HIDDEN
from fairtick_server.errors import WithheldError
from fairtick_server.leagues.plan import file_hashes
from fairtick_server.leagues.runs import StoredRun
from fairtick_server.playing.spec import LevelSpec
from fairtick_server.storage.tables import (
    levels,
    members,
    phases,
    seats,
    submissions,
    submitted_entrants,
)


class PublicLevels(NamedTuple):
    source: GameSource
    levels: list[int]


def is_hidden_from(database: Engine, run: StoredRun, caller: Caller) -> bool:
    if caller.is_admin:
        return False
    if run.kind == "checks":  # a team reads its own through its submissions
        return True
    with database.connect() as connection:
        hidden = connection.scalar(select(IS_HIDDEN).where(phases.c.league_id == run.league_id))
        if hidden is not None:
            return bool(hidden)
        secret = _secret_files(connection)
        files = select(levels.c.spec["files"]).where(levels.c.run_id == run.id)
        return bool(secret) and any(
            secret.intersection(each.values()) for each in connection.scalars(files)
        )


def check_visible(database: Engine, run: StoredRun, caller: Caller) -> None:
    if is_hidden_from(database, run, caller):
        raise WithheldError(f"The matches of {run.league} are hidden.")


def own_seats(database: Engine, match_id: int, caller: Caller) -> set[int]:
    """The seats in which the caller's team played."""
    query = (
        select(seats.c.seat)
        .join(submitted_entrants, submitted_entrants.c.entrant_id == seats.c.entrant_id)
        .join(submissions, submissions.c.id == submitted_entrants.c.submission_id)
        .join(members, members.c.team_id == submissions.c.team_id)
        .where(seats.c.match_id == match_id, members.c.account_id == caller.account_id)
    )
    with database.connect() as connection:
        return set(connection.scalars(query))


def public_games(database: Engine, prefix: str = "") -> dict[str, PublicLevels]:
    """The catalogue without the levels that are secret; or, more quickly, some names of it."""
    with database.connect() as connection:
        secret = _secret_files(connection)
    public = {}
    for source in fairtick_games.catalogue():
        if not source.name.startswith(prefix):
            continue
        numbers = [
            level
            for level in source.levels
            if not secret or secret.isdisjoint(file_hashes(source, level).values())
        ]
        if numbers:
            public[source.name] = PublicLevels(source, numbers)
    return public


def private_files(specs: Iterable[LevelSpec]) -> set[str]:
    """The hashes of these levels' files, but for those that ship with Fairtick."""
    return {digest for level in specs for digest in level.files.values()} - _bundled_files()


def _secret_files(connection: Connection) -> set[str]:
    """Those that a hidden phase has, and no other phase of its competition shows."""
    rows = connection.execute(select(phases.c.competition_id, phases.c.private_files, IS_HIDDEN))
    hidden: set[tuple[int, str]] = set()
    shown: set[tuple[int, str]] = set()
    for competition_id, digests, is_hidden in rows:
        (hidden if is_hidden else shown).update((competition_id, each) for each in digests)
    return {digest for _, digest in hidden - shown}


@cache
def _bundled_files() -> set[str]:
    bundled = (each for each in fairtick_games.catalogue() if each.path.is_relative_to(BUNDLED))
    hashes = (file_hashes(each, level) for each in bundled for level in each.levels)
    return {digest for files in hashes for digest in files.values()}
