"""The messages between an agent and its referee. docs/protocol.md describes them."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

URL_VARIABLE = "FAIRTICK_MATCH_URL"
SOCKET_VARIABLE = "FAIRTICK_MATCH_SOCKET"
TOKEN_VARIABLE = "FAIRTICK_SEAT_TOKEN"
MAX_FIGURE_BYTES = 1_000_000
MAX_ACTION_LENGTH = 64

Verdict = Literal["on_time", "late"]
Outcome = Literal["win", "loss"]
Ending = Literal["finished", "disqualified", "crashed"]


class ClockRules(BaseModel):
    """The deadline, and what overtime costs: a bank for the match, or a limit for each move."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    move_ms: float = 40
    setup_ms: float = 1000
    bank_ms: float | None = None
    limit_ms: float | None = None


class CountedClock(BaseModel):
    """No clock: so many forward-model calls, or search iterations, a move."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    unit: Literal["calls", "iterations"]
    count: int


class Join(BaseModel):
    model_config = ConfigDict(extra="forbid")

    rules_version: int | None = Field(None, description="Of the agent's own engine, if it has one")
    observe: bool = Field(False, description="Put the whole observation in every reply")


class Step(BaseModel):
    """All that a forward model needs to follow one tick."""

    actions: list[str]
    seed: str = Field(description="The tick's chance seed, in hex")


class Position(BaseModel):
    """Where the match stands; part of every reply."""

    tick: int = Field(description="The tick that the next move is for")
    scores: list[float]
    digest: str
    over: bool
    outcomes: list[Outcome | None] | None = Field(None, description="Once it is over")
    ending: Ending | None = Field(None, description="This seat's, once it is over")
    reason: str | None = Field(None, description="Why this seat forfeited")
    legal_actions: list[str] | None = Field(None, description="If the agent asked to observe")
    observation: Any = Field(None, description="If the agent asked to observe")


class Welcome(Position):
    """The reply to `Join`."""

    seat: int
    rules_version: int
    game: dict[str, Any]
    action_names: list[str]
    clock: ClockRules | None = None
    weights: tuple[float, ...] | None = None
    agent_seed: str = Field(description="For the agent's own chance, in hex")
    history: list[Step] = Field(description="The ticks played so far, for an agent that rejoins")


class Move(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    tick: int
    action: str = Field(max_length=MAX_ACTION_LENGTH)


class Turn(Position):
    """The reply to `Move`."""

    step: Step | None = Field(None, description="Missing if a forfeit ended the match")
    verdict: Verdict | None = None
    charged_ms: float | None = None
    bank_ms: float | None = Field(None, description="Overtime left, under a clock with a bank")


class Figures(BaseModel):
    """What an agent attached to its moves, sent once after the match."""

    model_config = ConfigDict(extra="forbid")

    moves: dict[int, dict[str, Any]] = Field({}, description="By tick")
    truncated: bool = Field(False, description="Whether later moves' figures did not fit")


class Problem(BaseModel):
    """The body of every refusal."""

    code: str
    message: str
    tick: int | None = Field(None, description="The current tick, with `wrong_tick`")
