"""What goes into playing a match, and what comes out. Both are plain data that can be pickled."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from pydantic import BaseModel

from fairtick.errors import FairtickError
from fairtick.protocol import ClockRules, CountedClock
from fairtick.replay import Replay, SeatReplay, SeatResult
from fairtick_games import RULES_VERSION, Game, Objective
from fairtick_server.playing.agents import AgentSpec
from fairtick_server.playing.log import Log
from fairtick_server.referee.match import Match

MAX_TICKS = 1_000_000
MAX_COUNT = 1_000_000_000
JOIN_SECONDS = 20.0
STALL_SHARE = 0.05


class VoidMatchError(FairtickError):
    """A match has no result, and no entrant is to blame."""


class StalledError(VoidMatchError):
    """The machine stood still too often for the match to be fair."""


def check_weights(weights: Sequence[float]) -> tuple[float, ...]:
    if not (all(weight >= 0 for weight in weights) and 0 < sum(weights) < math.inf):
        raise ValueError("weights must be finite, none negative, and at least one above zero.")
    return tuple(weights)


class LevelSpec(BaseModel, frozen=True):
    """One level of a game, with no need for its files."""

    game: str
    level: int
    max_ticks: int
    definition: dict[str, Any]
    legend: list[dict[str, Any]]
    objectives: tuple[Objective, ...] = ()
    files: dict[str, str] = {}
    """The SHA-256 of each file that it was read from."""
    players: int = 1
    cooperative: bool = False
    keeps_secrets: bool = False

    @classmethod
    def of(cls, game: Game, name: str, files: dict[str, str] | None = None) -> Self:
        return cls(
            game=name,
            level=game.level,
            max_ticks=game.max_ticks,
            definition=game.definition(),
            legend=[look.model_dump(mode="json") for look in game.legend],
            objectives=game.objectives,
            files=files or {},
            players=game.players,
            cooperative=game.cooperative,
            keeps_secrets=game.keeps_secrets,
        )


class Conditions(BaseModel, frozen=True):
    """What is the same for all the matches of a run."""

    clock: ClockRules | CountedClock
    join_seconds: float = JOIN_SECONDS
    stall_share: float = STALL_SHARE
    """Of a seat's moves. If host stalls held up more of them, the match is void."""


@dataclass(frozen=True)
class MatchSpec:
    level: LevelSpec
    agents: tuple[AgentSpec, ...]
    conditions: Conditions
    key: bytes = field(repr=False)
    weights: tuple[float, ...] | None = None


@dataclass
class Trace:
    """What a seat's agent left behind, outside the game."""

    log: Log = field(default_factory=Log)
    exit_code: int | None = None


@dataclass(frozen=True)
class MatchRecord:
    ticks: int
    objectives: list[float]
    seats: list[SeatResult]
    logs: list[str]
    replay: bytes
    """Packed by the worker, so that the runner only has to store it."""
    stalled_moves: int = 0


def record_of(spec: MatchSpec, match: Match, traces: list[Trace]) -> MatchRecord:
    results = [
        SeatResult(
            agent=spec.agents[index].name,
            outcome=match.outcomes[index],
            score=match.state.final_scores[index],
            ending=seat.ending,
            reason=seat.reason,
            exit_code=traces[index].exit_code if seat.ending == "crashed" else None,
            late_moves=len(seat.late_ticks),
        )
        for index, seat in enumerate(match.seats)
    ]
    replay = Replay(
        rules_version=RULES_VERSION,
        game=spec.level.game,
        level=spec.level.level,
        definition=spec.level.definition,
        legend=spec.level.legend,
        clock=spec.conditions.clock,
        weights=spec.weights,
        key=spec.key.hex(),
        ticks=match.tick,
        objectives=list(match.state.objectives),
        digests=match.digests,
        seats=[
            SeatReplay(
                **dict(result),
                # A move may still have been waiting when the other seat forfeited.
                actions=seat.actions[: match.tick],
                charged=seat.charged[: match.tick],
                late_ticks=seat.late_ticks,
                stalls=seat.stalls,
                excused_ticks=seat.excused_ticks,
                figures=seat.figures,
            )
            for result, seat in zip(results, match.seats, strict=True)
        ],
    )
    logs = [trace.log.text() for trace in traces]
    stalled = sum(len(seat.excused_ticks) for seat in match.seats)
    return MatchRecord(match.tick, replay.objectives, results, logs, replay.to_bytes(), stalled)
