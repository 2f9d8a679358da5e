"""What the API says about leagues and their results. docs/api.md describes it."""

import math
from datetime import datetime, timedelta
from typing import Any, Literal

from pydantic import BaseModel, Field

from fairtick.protocol import ClockRules, CountedClock
from fairtick.replay import SeatResult

RunStatus = Literal["queued", "running", "paused", "cancelled", "finished", "incomplete"]
Interval = tuple[float, float]


class Run(BaseModel):
    """One playing of a league."""

    league: str
    run: int
    status: RunStatus
    ranking: str
    played: int
    planned: int
    created_at: datetime
    finished_at: datetime | None


class EntrantRecord(BaseModel):
    name: str
    kind: Literal["installed", "file", "command", "image", "folder"]
    agent: str | None = Field(description="The name under which it is installed")
    params: dict[str, Any]
    sha256: str | None = Field(description="Of its Python file, or its image's ID")


class LevelRecord(BaseModel):
    game: str
    level: int
    max_ticks: int
    files: dict[str, str] = Field(description="The SHA-256 of each file, by its name")


class RunRecord(Run):
    """All that is needed to repeat a run."""

    clock: ClockRules | CountedClock
    repeats: int
    weights: list[list[float]]
    opponents: int | None = Field(None, description="That each is to meet, in two-player games")
    seed: str | None = Field(description="Every key derives from it; withheld until it finishes")
    entrants: list[EntrantRecord]
    levels: list[LevelRecord]
    environments: list[dict[str, Any]] = Field(description="Versions and hardware that played it")


class MatchResult(BaseModel):
    id: int
    game: str
    level: int
    repeat: int
    weights: list[float] | None
    ticks: int
    objectives: list[float]
    seats: list[SeatResult]


class MatchPage(BaseModel):
    matches: list[MatchResult]
    next: int | None = Field(description="Pass it as `after` to get the next page")


class MoveTimes(BaseModel):
    """What one seat was charged."""

    charged: list[float] = Field(description="For each tick: milliseconds, or forward-model calls")
    late_ticks: list[int]


class Rematch(BaseModel):
    """A result that was set aside so that its match would be played again."""

    result: MatchResult
    attempt: int = Field(description="Pass it to get the old replay and logs")
    requested_by: str
    requested_at: datetime
    reason: str


class Estimate(BaseModel):
    """How long a league would take on an otherwise idle runner."""

    matches: int
    workers: int
    seconds: float = Field(description="If levels last as long as they have in earlier leagues")
    longest_seconds: float = Field(description="If every match reaches its last tick")

    def describe(self) -> str:
        usual, longest = (
            timedelta(seconds=math.ceil(each)) for each in (self.seconds, self.longest_seconds)
        )
        time = f"about {usual}, or up to {longest}" if usual < longest else f"up to about {longest}"
        return f"{self.matches:,} matches, {self.workers} at once: {time}."


class Record(BaseModel):
    """Competitive matches. One that both won, or both lost, is drawn."""

    won: int
    drawn: int
    lost: int


class HeadToHead(BaseModel):
    """What two-player games add to an entrant's results. All is None in other leagues."""

    record: Record | None = None
    rating: float | None = Field(None, description="In competitive games; Elo's scale, mean 1500")
    rating_interval: Interval | None = None
    cooperation: float | None = Field(None, description="Its win rate, averaged over partners")
    cooperation_interval: Interval | None = None


class Tally(BaseModel):
    """An entrant's results. Intervals are at 95%, and None where there is too little to go on."""

    rank: int
    agent: str
    points: int | float
    matches: int
    wins: int
    win_rate: float | None
    win_rate_interval: Interval | None
    forfeits: int
    late_moves: int


class GameRow(HeadToHead, Tally):
    mean_score: float | None
    score_interval: Interval | None
    mean_ticks: float | None
    hypervolume: float | None = Field(None, description="With several objectives; in their units")
    pareto_points: int | None = Field(None, description="Likewise; before failures are counted")
    front: list[list[float]] | None = Field(None, description="Likewise; its undominated results")


class GameTable(BaseModel):
    game: str
    reference_point: dict[str, float] | None = Field(None, description="Of the hypervolume")
    cooperative: bool | None = Field(None, description="With two players: whether they win as one")
    wins_by_seat: tuple[int, int] | None = Field(None, description="Likewise; of all entrants")
    rows: list[GameRow]


class Standing(HeadToHead, Tally):
    rank_interval: tuple[int, int]
    tied_with: list[str] = Field(description="Entrants that the data cannot separate from this one")


class SignTest(BaseModel):
    """On how many shared plays each of two entrants did better."""

    first: int
    second: int
    p_value: float = Field(description="Exact, two-sided, and Holm-corrected over all pairs")


class Comparison(BaseModel):
    """Two entrants on the plays that they share; `first` is the one ranked higher."""

    first: str
    second: str
    plays: int
    wins: SignTest = Field(description="Plays that only one of them won")
    results: SignTest = Field(description="Plays compared by win, then score, then a quicker win")
    separated: bool = Field(description="Whether `results` favours `first` at the 5% level")


class Pairing(BaseModel):
    """A cell of the cross table: two entrants that have met. `first` is the one listed higher."""

    first: str
    second: str
    record: Record = Field(description="As `first` sees it")
    cooperative_matches: int
    cooperative_wins: int


class Leaderboard(Run):
    standings: list[Standing]
    games: list[GameTable]
    comparisons: list[Comparison] = Field(description="Of single-player games")
    cross_table: list[Pairing] = Field([], description="Of two-player games")
    only_neighbours_compared: bool = Field(
        False,
        description="In a large field `comparisons` has each entrant and the next, not every pair",
    )
    note: str = Field("", description="For people: what the points are, and any caveat")


class Practice(BaseModel):
    """An open practice match."""

    url: str
    tokens: list[str] = Field(description="One for each seat")
