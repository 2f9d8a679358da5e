"""The tables. A change here needs a revision in `fairtick_migrations`.

A run plans its matches at launch. Every try at playing one is an attempt, and a result names the
attempt that counts, so that playing a match again never overwrites anything.
"""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    UniqueConstraint,
    true,
)

from fairtick_server.storage.columns import Instant, Text

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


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
    _required("kind", Text, server_default="league"),
    _required("revision", Integer, server_default="0"),  # counts changes other than new results
    Column("opponents", Integer),  # how many each entrant is to meet, in two-player games
    UniqueConstraint("league_id", "number"),
)

entrants = Table(
    "entrants",
    metadata,
    Column("id", Integer, primary_key=True),
    _required("run_id", ForeignKey("runs.id")),
    _required("name", Text),
    _required("spec", JSON),
    _required("ranked", Boolean, server_default=true()),  # a ladder ranks one for each team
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
    Column("stalled_moves", Integer),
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

NO_OUTCOME = ""
_IN_ORDER = ("ending", "outcome", "match_id")

# A copy of what ranking and paging need of each result, written and removed with it. Joining the
# tables above for a million results takes seconds, and no index can span them.
result_seats = Table(
    "result_seats",
    metadata,
    _required("match_id", ForeignKey("results.match_id", ondelete="CASCADE"), primary_key=True),
    _required("seat", Integer, primary_key=True),
    _required("run_id", Integer),
    _required("level_id", Integer),
    _required("entrant_id", Integer),
    _required("repeat", Integer),
    _required("ending", Text),
    _required("outcome", Text),
    _required("score", Double),
    _required("ticks", Integer),
    _required("late_moves", Integer),
    Index("ix_result_seats_run", "run_id", *_IN_ORDER),
    Index("ix_result_seats_level", "level_id", *_IN_ORDER),
    Index("ix_result_seats_entrant", "entrant_id", *_IN_ORDER, "level_id"),
)

# An attempt that was a match's result until an admin had the match played again.
rematches = Table(
    "rematches",
    metadata,
    _required("attempt_id", ForeignKey("attempts.id"), primary_key=True),
    _required("requested_by", Text),
    _required("requested_at", Instant),
    _required("reason", Text),
)

accounts = Table(
    "accounts",
    metadata,
    Column("id", Integer, primary_key=True),
    _required("name", Text, unique=True),
    _required("role", Text),
    _required("full_name", Text),
    _required("student_id", Text),
)

tokens = Table(
    "tokens",
    metadata,
    _required("sha256", Text, primary_key=True),
    _required("account_id", ForeignKey("accounts.id"), index=True),
    _required("created_at", Instant),
    Column("revoked_at", Instant),
)

# Of the site. A token may be the data folder's, which is in no table.
sessions = Table(
    "sessions",
    metadata,
    _required("sha256", Text, primary_key=True),
    _required("token_sha256", Text, index=True),
    _required("ends_at", Instant),
)

competitions = Table(
    "competitions",
    metadata,
    Column("id", Integer, primary_key=True),
    _required("name", Text, unique=True),
    _required("limits", JSON),
    _required("check_run_id", ForeignKey("runs.id")),
)

# In the order of their ids.
phases = Table(
    "phases",
    metadata,
    Column("id", Integer, primary_key=True),
    _required("competition_id", ForeignKey("competitions.id")),
    _required("name", Text),
    _required("kind", Text),
    _required("league_id", ForeignKey("leagues.id"), unique=True),
    Column("run_id", ForeignKey("runs.id")),
    Column("opens", Instant),
    Column("closes", Instant),
    Column("closed_at", Instant),  # for good, whatever the file says; likewise revealed_at
    _required("hidden", Boolean),
    Column("revealed_at", Instant),
    Column("quota", Integer),
    Column("daily_quota", Integer),
    _required("private_files", JSON),  # hashes of its game files, unless they are bundled
    _required("plan", JSON),
    UniqueConstraint("competition_id", "name"),
)

teams = Table(
    "teams",
    metadata,
    Column("id", Integer, primary_key=True),
    _required("competition_id", ForeignKey("competitions.id")),
    _required("name", Text),
    UniqueConstraint("competition_id", "name"),
)

members = Table(
    "members",
    metadata,
    _required("account_id", ForeignKey("accounts.id"), primary_key=True),
    _required("competition_id", ForeignKey("competitions.id"), primary_key=True),
    _required("team_id", ForeignKey("teams.id")),
)

submissions = Table(
    "submissions",
    metadata,
    Column("id", Integer, primary_key=True),
    _required("team_id", ForeignKey("teams.id"), index=True),
    _required("account_id", ForeignKey("accounts.id")),
    _required("phase_id", ForeignKey("phases.id")),
    _required("kind", Text),
    _required("sha256", Text),
    _required("size", BigInteger),
    _required("status", Text, index=True),
    Column("reason", Text),
    _required("excused", Boolean),  # a fault of ours delayed it, so it uses no quota
    Column("agent", JSON(none_as_null=True)),
    Column("check_match_id", ForeignKey("matches.id")),
    _required("created_at", Instant),
    _required("chosen_at", Instant),  # a team's entry is the ready one that it chose last
)

submitted_entrants = Table(
    "submitted_entrants",
    metadata,
    _required("entrant_id", ForeignKey("entrants.id"), primary_key=True),
    _required("submission_id", ForeignKey("submissions.id"), index=True),
)
