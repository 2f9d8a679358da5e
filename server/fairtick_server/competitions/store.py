"""Looking up competitions, and where their phases stand."""

from dataclasses import dataclass
from datetime import UTC, datetime

from pydantic import BaseModel
from sqlalchemy import Connection, select, update

from fairtick.competitions import Limits, PhaseKind, PhaseState
from fairtick.errors import unknown_name
from fairtick_server.errors import NotFoundError
from fairtick_server.leagues.plan import Plan
from fairtick_server.storage.tables import competitions, leagues, phases

IS_HIDDEN = phases.c.hidden & phases.c.revealed_at.is_(None)


class StoredPhase(BaseModel):
    id: int
    name: str
    kind: PhaseKind
    league: str
    league_id: int
    run_id: int | None
    opens: datetime | None
    closes: datetime | None
    closed_at: datetime | None
    hidden: bool
    quota: int | None
    daily_quota: int | None
    state: PhaseState = "upcoming"

    def plan(self, connection: Connection) -> Plan:
        """With its baselines as the only entrants."""
        stored = connection.scalar(select(phases.c.plan).where(phases.c.id == self.id))
        return Plan.model_validate(stored)


@dataclass(frozen=True)
class StoredCompetition:
    """As it stood at `now`."""

    id: int
    name: str
    limits: Limits
    check_run_id: int
    phases: list[StoredPhase]
    now: datetime

    @property
    def open_phase(self) -> StoredPhase | None:
        return next((phase for phase in self.phases if phase.state == "open"), None)

    def phase(self, name: str) -> StoredPhase:
        by_name = {phase.name: phase for phase in self.phases}
        if name not in by_name:
            raise NotFoundError(unknown_name("phase", name, by_name))
        return by_name[name]


def competition_names(connection: Connection) -> list[str]:
    return sorted(connection.scalars(select(competitions.c.name)))


def find_competition(connection: Connection, name: str) -> StoredCompetition:
    row = connection.execute(select(competitions).where(competitions.c.name == name)).first()
    if row is None:
        raise NotFoundError(unknown_name("competition", name, competition_names(connection)))
    small = (each for each in phases.c if each.name not in ("plan", "private_files", "hidden"))
    query = (
        select(*small, IS_HIDDEN.label("hidden"), leagues.c.name.label("league"))
        .join(leagues)
        .where(phases.c.competition_id == row.id)
        .order_by(phases.c.id)
    )
    found = [StoredPhase(**phase) for phase in connection.execute(query).mappings()]
    now = datetime.now(UTC)
    _set_states(found, now)
    return StoredCompetition(row.id, name, Limits(**row.limits), row.check_run_id, found, now)


def lock(connection: Connection, competition_id: int) -> StoredCompetition:
    """Read a competition anew, and make every other change to it wait for this transaction.

    So an upload or a choice of entry comes either before a deadline or after it, for everyone.
    """
    touch = update(competitions).where(competitions.c.id == competition_id)
    touch = touch.values(name=competitions.c.name).returning(competitions.c.name)
    return find_competition(connection, connection.execute(touch).scalar_one())


def _set_states(in_order: list[StoredPhase], now: datetime) -> None:
    """A phase that closes takes all earlier ones with it, and only the next can be open."""
    for phase in reversed(in_order):
        if phase.closed_at or (phase.closes and phase.closes <= now):
            for closed in in_order[: in_order.index(phase) + 1]:
                closed.state = "closed"
            break
    following = next((phase for phase in in_order if phase.state != "closed"), None)
    if following and (following.opens is None or following.opens <= now):
        following.state = "open"
