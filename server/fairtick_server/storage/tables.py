"""The tables. A change here needs a revision in `fairtick_migrations`.

A run plans its matches at launch. Every try at playing one is an attempt, and a result names the
attempt that counts, so that playing a match again never overwrites anything.
"""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    JSON,
    Column,
    DateTime,
    Dialect,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
)

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


class Instant(TypeDecorator[datetime]):
    """A time in UTC. SQLite forgets the zone."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value.replace(tzinfo=UTC) if value and not value.tzinfo else value


def _required(name: str, kind: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


leagues = Table(
    "leagues",
    metadata,
    Column("id", Integer, primary_key=True),
    _required("name", Text, unique=True),
)

runs = Table(
    "runs",
    metadata,
    Column("id", Integer, primary_key=True),
    _required("league_id", ForeignKey("leagues.id")),
    _required("number", Integer),
    _required("status", Text),
    _required("fingerprint", Text),
    _required("seed", Text),
    _required("rules_version", Integer),
    _required("conditions", JSON),
    _required("repeats", Integer),
    _required("environments", JSON),
    _required("planned", Integer),
    _required("played", Integer),  # kept with each result, because counting them would be slow
    _required("created_at", Instant),
    _required("launched_at", Instant),  # or last resumed; a league's latest run goes by this
    Column("finished_at", Instant),
    _required("ranking", Text, server_default="gvgai"),
    _required("weights", JSON, server_default="[]"),
    UniqueConstraint("league_id", "number"),
)

entrants = Table(
    "entrants",
    metadata,
    Column("id", Integer, primary_key=True),
    _required("run_id", ForeignKey("runs.id")),
    _required("name", Text),
    _required("spec", JSON),
    UniqueConstraint("run_id", "name"),
)

levels = Table(
    "levels",
    metadata,
    Column("id", Integer, primary_key=True),
    _required("run_id", ForeignKey("runs.id")),
    _required("game", Text),
    _required("level", Integer),
    _required("spec", JSON),
    UniqueConstraint("run_id", "game", "level"),
)

matches = Table(
    "matches",
    metadata,
    Column("id", Integer, primary_key=True),
    _required("run_id", ForeignKey("runs.id")),
    _required("level_id", ForeignKey("levels.id"), index=True),
    _required("repeat", Integer),
    Column("weights", JSON(none_as_null=True)),
    UniqueConstraint("run_id", "id"),  # pages of a run's matches
)

seats = Table(
    "seats",
    metadata,
    _required("match_id", ForeignKey("matches.id"), primary_key=True),
    _required("seat", Integer, primary_key=True),
    _required("entrant_id", ForeignKey("entrants.id"), index=True),
)

attempts = Table(
    "attempts",
    metadata,
    Column("id", Integer, primary_key=True),
    _required("match_id", ForeignKey("matches.id"), index=True),
    _required("ended_at", Instant),
    Column("fault", Text),  # why it is void; then it has no ticks, seats or replay
    Column("ticks", Integer),
    Column("objectives", JSON(none_as_null=True)),
)

attempt_seats = Table(
    "attempt_seats",
    metadata,
    _required("attempt_id", ForeignKey("attempts.id"), primary_key=True),
    _required("seat", Integer, primary_key=True),
    Column("outcome", Text),
    _required("score", Double),
    _required("ending", Text),
    Column("reason", Text),
    Column("exit_code", Integer),
    _required("late_moves", Integer),
)

# The bulky parts, apart, so that ranking a run does not read them.
replays = Table(
    "replays",
    metadata,
    _required("attempt_id", ForeignKey("attempts.id"), primary_key=True),
    _required("logs", JSON),
    _required("replay", LargeBinary),
)

results = Table(
    "results",
    metadata,
    _required("match_id", ForeignKey("matches.id"), primary_key=True),
    _required("attempt_id", ForeignKey("attempts.id"), unique=True),
)
