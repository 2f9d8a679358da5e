"""The record of one match: enough to play it again on the engine, and to see what each seat did."""

import gzip
import zlib
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, Field, ValidationError, model_validator

import fairtick_games
from fairtick import chance
from fairtick.errors import FairtickError
from fairtick.protocol import ClockRules, CountedClock, Ending, Figures, Outcome
from fairtick_games import State

SUFFIX = ".replay"
MAX_REPLAY_BYTES = 256_000_000  # unpacked


class ReplayError(FairtickError):
    """A replay cannot be read, or is not what the engine plays."""


class SeatResult(BaseModel):
    agent: str
    outcome: Outcome | None
    score: float
    ending: Ending
    reason: str | None = None
    exit_code: int | None = None
    late_moves: int


class SeatReplay(SeatResult):
    actions: list[str] = Field(description="As applied, one for each tick")
    charged: list[float] = Field(description="For each tick: milliseconds, or forward-model calls")
    late_ticks: list[int]
    stalls: dict[int, float] = Field({}, description="By tick: milliseconds that the host stalled")
    excused_ticks: list[int] = Field([], description="Past the deadline only by a stall")
    figures: Figures


class Replay(BaseModel):
    format: Literal[1] = 1
    rules_version: int
    game: str
    level: int
    definition: dict[str, Any]
    legend: list[dict[str, Any]]
    clock: ClockRules | CountedClock
    weights: tuple[float, ...] | None = None
    key: str = Field(pattern="^[0-9a-f]{64}$")
    ticks: int
    objectives: list[float]
    digests: list[str] = Field(description="Of the first state, and of the state after each tick")
    seats: list[SeatReplay] = Field(min_length=1)

    @model_validator(mode="after")
    def _covers_every_tick(self) -> Self:
        if {len(self.digests) - 1, *(len(seat.actions) for seat in self.seats)} != {self.ticks}:
            raise ValueError(f"the actions and digests do not cover {self.ticks} ticks")
        return self

    @classmethod
    def load(cls, path: str | Path) -> Self:
        return cls.from_bytes(Path(path).read_bytes())

    @classmethod
    def from_bytes(cls, packed: bytes) -> Self:
        """Read gzipped JSON, as `to_bytes` writes it."""
        try:
            unpacked = gzip.GzipFile(fileobj=BytesIO(packed)).read(MAX_REPLAY_BYTES + 1)
            if len(unpacked) > MAX_REPLAY_BYTES:
                raise ReplayError(f"A replay may unpack to {MAX_REPLAY_BYTES:,} bytes at most.")
            return cls.model_validate_json(unpacked)
        except (OSError, EOFError, zlib.error) as error:
            raise ReplayError(f"Not a replay, which is gzipped JSON: {error}") from None
        except ValidationError as error:
            first = error.errors()[0]
            if first["loc"] == ("format",):
                raise ReplayError("This replay's format is newer; upgrade Fairtick.") from None
            place = ".".join(map(str, first["loc"])) or "content"
            raise ReplayError(f"Not a valid replay: {place}: {first['msg']}") from None

    def to_bytes(self) -> bytes:
        # No time stamp, so that equal matches give equal bytes.
        return gzip.compress(self.model_dump_json().encode(), compresslevel=1, mtime=0)

    def states(self) -> Iterator[State]:
        """The first state and the one after each tick, each checked against its digest.

        One object is stepped and yielded again; copy a state to keep it.
        """
        if self.rules_version != fairtick_games.RULES_VERSION:
            raise ReplayError(
                f"This replay has rules version {self.rules_version}, "
                f"and this Fairtick plays version {fairtick_games.RULES_VERSION}."
            )
        state = fairtick_games.from_definition(self.definition, self.legend).start()
        key = bytes.fromhex(self.key)
        for tick, digest in enumerate(self.digests):
            if tick:
                self._step(state, tick - 1, key)
            if state.digest() != digest:
                raise ReplayError(f"The engine and the replay differ at tick {tick}.")
            yield state

    def verify(self) -> None:
        """Play the match again. Raises `ReplayError` unless every state and the result agree."""
        *_, state = self.states()
        forfeited = any(seat.ending != "finished" for seat in self.seats)
        if state.over == forfeited:
            raise ReplayError(f"The recorded ending is not the game's at tick {self.ticks}.")
        endings = [seat.ending for seat in self.seats]
        outcomes = final_outcomes(state, endings)
        recorded = (
            # Version 0.1.0 recorded a win for a partner who has no outcome.
            [due and seat.outcome for seat, due in zip(self.seats, outcomes, strict=True)],
            [seat.score for seat in self.seats],
            self.objectives,
        )
        played = (outcomes, list(state.final_scores), list(state.objectives))
        if recorded != played:
            raise ReplayError(f"The recorded result {recorded} is not the game's {played}.")

    def _step(self, state: State, tick: int, key: bytes) -> None:
        if state.over:
            raise ReplayError(f"The game ends at tick {tick}, but the replay goes on.")
        try:
            actions = [seat.actions[tick] for seat in self.seats]
            state.step(*actions, seed=chance.tick_seed(key, tick))
        except ValueError as error:
            raise ReplayError(f"Tick {tick} cannot be played: {error}") from None


def final_outcomes(state: State, endings: list[Ending]) -> list[Outcome | None]:
    """The game's outcomes; or, after a forfeit, a loss for who forfeited and a win for a rival.

    The partner of someone who forfeits a cooperative game has no outcome.
    """
    if all(ending == "finished" for ending in endings):
        return list(state.outcomes)
    unharmed: Outcome | None = None if state.game.cooperative else "win"
    return [unharmed if ending == "finished" else "loss" for ending in endings]
