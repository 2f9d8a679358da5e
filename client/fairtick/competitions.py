"""What the API says about accounts, competitions and submissions. docs/api.md describes it."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from fairtick.results import MoveTimes, Run

Role = Literal["contestant", "admin"]
PhaseKind = Literal["ladder", "final"]
PhaseState = Literal["upcoming", "open", "closed"]
SubmissionKind = Literal["file", "folder", "image"]
SubmissionStatus = Literal["checking", "delayed", "ready", "rejected"]

MEGABYTE = 1_000_000


class Identity(BaseModel):
    name: str
    role: Role
    teams: dict[str, str] = Field(description="By competition")


class Account(Identity):
    full_name: str
    student_id: str
    has_token: bool


class IssuedToken(BaseModel):
    """The only time that a token is told: the server keeps its hash."""

    account: str
    token: str


class Member(BaseModel):
    account: str
    full_name: str
    student_id: str
    team: str


class Enrolled(Member):
    token: str | None = Field(description="Only for an account that this roster created")


class Enrolment(BaseModel):
    members: list[Enrolled]
    ignored_columns: list[str]
    emptied_teams: list[str] = Field([], description="Everyone left them, so they are not ranked")


class Limits(BaseModel, extra="forbid", strict=True):
    upload_mb: int = Field(2000, ge=1, le=100_000)
    unpacked_mb: int = Field(4000, ge=1, le=100_000)
    uploads_per_hour: int = Field(20, ge=1, le=100_000)


class Phase(BaseModel):
    name: str
    kind: PhaseKind
    state: PhaseState
    league: str = Field(description="The league that plays it")
    opens: datetime | None
    closes: datetime | None
    hidden: bool
    quota: int | None
    daily_quota: int | None
    games: list[str] | None = Field(description="Withheld while it is hidden")
    run: Run | None = Field(description="Once it has been launched")
    waiting_for: list[int] = Field(description="Unchecked submissions that hold up a closed final")


class Competition(BaseModel):
    name: str
    limits: Limits
    phases: list[Phase]


class Allowance(BaseModel):
    """What a team may upload now."""

    team: str
    phase: str
    left: int | None = Field(description="Under the phase's quotas, if it has any")
    limits: Limits


class Submission(BaseModel):
    id: int
    competition: str
    phase: str
    team: str
    account: str
    kind: SubmissionKind
    sha256: str
    size: int
    status: SubmissionStatus
    reason: str | None = Field(description="Why it is rejected or delayed")
    entered: bool
    created_at: datetime

    @property
    def entrant(self) -> str:
        """Its name in a league."""
        return f"{self.team} #{self.id}"


class SubmissionReport(Submission):
    """With its check match, once that has been played."""

    log: str | None
    times: MoveTimes | None


class Grade(Member):
    """All that follows `team` is None for a team that had no entry."""

    submission: int | None = None
    rank: int | None = None
    rank_interval: tuple[int, int] | None = None
    points: int | float | None = None
    matches: int | None = None
    wins: int | None = None
    win_rate: float | None = None
    forfeits: int | None = None
    late_moves: int | None = None
    rating: float | None = None
    cooperation: float | None = None
