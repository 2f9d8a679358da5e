"""The record of one match: enough to play it again on the engine, and to see what each seat did."""

import gzip
import zlib
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Annotated, Any, BinaryIO, Literal, Self, TypeVar

from pydantic import BaseModel, Field, ValidationError, model_validator

import fairtick_games
from fairtick import chance
from fairtick.errors import FairtickError
from fairtick.protocol import ClockRules, CountedClock, Ending, Figures, Outcome
from fairtick_games import GameError, State
from fairtick_games.core.layout import MAX_PLAYERS
from fairtick_games.findings import first_problem

SUFFIX = ".replay"
# Unpacked. The largest map or level, with both seats' figures in full, stays within both.
MAX_REPLAY_BYTES = 32_000_000
MAX_REPLAY_MARKS = 2_500_000  # commas, quotation marks and opening brackets

_Item = TypeVar("_Item")
_List = Annotated[list[_Item], Field(fail_fast=True)]  # a million errors would fill memory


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
    actions: _List[str] = Field(description="As applied, one for each tick")
    charged: _List[float] = Field(description="For each tick: milliseconds, or forward-model calls")
    late_ticks: _List[int]
    stalls: dict[int, float] = Field({}, description="By tick: milliseconds that the host stalled")
    excused_ticks: _List[int] = Field([], description="Past the deadline only by a stall")
    figures: Figures


class Replay(BaseModel):
    format: Literal[1] = 1
    rules_version: int
    game: str
    level: int
    definition: dict[str, Any]
    legend: _List[dict[str, Any]]
    clock: ClockRules | CountedClock
    weights: Annotated[tuple[float, ...], Field(fail_fast=True)] | None = None
    key: str = Field(pattern="^[0-9a-f]{64}$")
    ticks: int
    objectives: _List[float]
    digests: _List[str] = Field(description="Of the first state, and of the state after each tick")
    seats: list[SeatReplay] = Field(min_length=1, max_length=MAX_PLAYERS)

    @model_validator(mode="after")
    def _covers_every_tick(self) -> Self:
        if {len(self.digests) - 1, *(len(seat.actions) for seat in self.seats)} != {self.ticks}:
            raise ValueError(f"the actions and digests do not cover {self.ticks} ticks")
        return self

    @classmethod
    def load(cls, path: str | Path) -> Self:
        with Path(path).open("rb") as file:
            return cls._read(file)

    @classmethod
    def from_bytes(cls, packed: bytes) -> Self:
        """Read gzipped JSON, as `to_bytes` writes it."""
        return cls._read(BytesIO(packed))

    @classmethod
    def _read(cls, packed: BinaryIO) -> Self:
        try:
            return cls.model_validate_json(_unpack(packed))
        except ValidationError as error:
            place, cause = first_problem(error)
            if place == "format":
                raise ReplayError("This replay's format is newer; upgrade Fairtick.") from None
            raise ReplayError(f"Not a valid replay: {place or 'content'}: {cause}") from None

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
        try:
            state = fairtick_games.from_definition(self.definition, self.legend).start()
        except GameError as error:
            raise ReplayError(f"Not a valid replay: {error}") from None
        if len(self.seats) != state.game.players:
            raise ReplayError(f"The game has {state.game.players} seat(s), not {len(self.seats)}.")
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


def _unpack(packed: BinaryIO) -> bytes:
    try:
        text = gzip.GzipFile(fileobj=packed).read(MAX_REPLAY_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise ReplayError(f"Not a replay, which is gzipped JSON: {error}") from None
    # Parsing turns two bytes of JSON into hundreds of memory, so size alone is no bound.
    if len(text) > MAX_REPLAY_BYTES or sum(map(text.count, b',"[{')) > MAX_REPLAY_MARKS:
        raise ReplayError(
            f"A replay may unpack to {MAX_REPLAY_BYTES:,} bytes at most, "
            f"with {MAX_REPLAY_MARKS:,} commas, quotation marks and opening brackets."
        )
    return text


def final_outcomes(state: State, endings: list[Ending]) -> list[Outcome | None]:
    """The game's outcomes; or, after a forfeit, a loss for who forfeited and a win for a rival.

    The partner of someone who forfeits a cooperative game has no outcome.
    """
    if all(ending == "finished" for ending in endings):
        return list(state.outcomes)
    unharmed: Outcome | None = None if state.game.cooperative else "win"
    return [unharmed if ending == "finished" else "loss" for ending in endings]
