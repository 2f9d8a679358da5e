"""The rules of a match, as a state machine with no input, output or clock of its own."""

import math
from dataclasses import dataclass, field

from fairtick import chance
from fairtick.protocol import ClockRules, Ending, Figures, Outcome
from fairtick.replay import final_outcomes
from fairtick_games import Game
from fairtick_server.referee.clock import SeatClock

STALLED = "Stalls of this machine"  # the metrics know such a void attempt by these words
STALLS_ALWAYS_BORNE = 3  # or one hiccup would void a short match


@dataclass(slots=True)
class Seat:
    clock: SeatClock | None
    ending: Ending = "finished"
    reason: str | None = None
    actions: list[str] = field(default_factory=list)
    charged: list[float] = field(default_factory=list)
    late_ticks: list[int] = field(default_factory=list)
    stalls: dict[int, float] = field(default_factory=dict)
    excused_ticks: list[int] = field(default_factory=list)
    figures: Figures = field(default_factory=Figures)


class Match:
    """Seats `submit` their moves; when all have, the tick is played. A forfeit ends the match."""

    def __init__(self, game: Game, key: bytes, clock: ClockRules | None) -> None:
        self.game = game
        self.key = key
        self.clock = clock
        self.state = game.start()
        self.tick = 0
        self.over: bool = self.state.over
        self.seats = [Seat(SeatClock(clock) if clock else None) for _ in range(game.players)]
        self.seeds: list[int] = []
        self.digests = [self.state.digest()]
        self._action_names = frozenset(game.action_names)
        self._moves_missing = game.players

    @property
    def outcomes(self) -> list[Outcome | None]:
        return final_outcomes(self.state, [seat.ending for seat in self.seats])

    @property
    def expires_at(self) -> float:
        """When `expire` is next due."""
        return min(seat.clock.expires_at if seat.clock else math.inf for seat in self.seats)

    def is_action(self, name: str) -> bool:
        return name in self._action_names

    def has_moved(self, index: int) -> bool:
        return len(self.seats[index].actions) > self.tick

    def start_clock(self, index: int, now: float) -> None:
        clock = self.seats[index].clock
        if clock and not self.over and not self.has_moved(index):
            clock.start(now)

    def note_stall(self, index: int, seconds: float, ended_at: float) -> None:
        if clock := self.seats[index].clock:
            clock.note_stall(seconds, ended_at)

    def note_hindrance(self, index: int, seconds: float, ended_at: float) -> None:
        if clock := self.seats[index].clock:
            clock.note_hindrance(seconds, ended_at)

    def spoiled(self, share: float) -> str | None:
        """Why the match should be played again, if stalls held up over `share` of a seat's moves.

        A forfeit stands, because no stall counts towards one.
        """
        excused = max(len(seat.excused_ticks) for seat in self.seats)
        if not self.state.over or excused <= max(STALLS_ALWAYS_BORNE, share * self.tick):
            return None
        return (
            f"{STALLED} put {excused} of {self.tick} moves past their deadline. "
            "Play fewer matches at once; `fairtick doctor` says how many are fair."
        )

    def submit(self, index: int, action: str, now: float = 0.0, calls: int = 0) -> None:
        """Take a seat's move, which arrived at `now` or, with no clock, cost `calls` steps."""
        if self.over or self.has_moved(index):
            return None
        if not self.is_action(action):
            return self.forfeit(index, "disqualified", f"sent {action!r}, which is no action")
        seat = self.seats[index]
        charged: float = calls
        if seat.clock:
            charged, late, expired, stalled_ms, excused = seat.clock.stop(now)
            if expired:
                return self.forfeit(index, "disqualified", seat.clock.overtime_rule)
            if stalled_ms:
                seat.stalls[self.tick] = stalled_ms
            if excused:
                seat.excused_ticks.append(self.tick)
            if late:
                seat.late_ticks.append(self.tick)
                action = self.game.action_names[0]
        seat.actions.append(action)
        seat.charged.append(charged)
        self._moves_missing -= 1
        if not self._moves_missing:
            self._play_tick()
        return None

    def expire(self, now: float) -> None:
        """Disqualify every seat whose time ran out by `now`."""
        if self.over:
            return
        for index, seat in enumerate(self.seats):
            if seat.clock and now >= seat.clock.expires_at:
                self.forfeit(index, "disqualified", seat.clock.overtime_rule)

    def forfeit(self, index: int, ending: Ending, reason: str) -> None:
        """End the match against a seat. Several may forfeit at once; a played-out game stands."""
        seat = self.seats[index]
        if self.state.over or seat.ending != "finished":
            return
        seat.ending, seat.reason = ending, reason
        self.over = True

    def _play_tick(self) -> None:
        seed = chance.tick_seed(self.key, self.tick)
        self.state.step(*[seat.actions[-1] for seat in self.seats], seed=seed)
        self.seeds.append(seed)
        self.digests.append(self.state.digest())
        self.tick += 1
        self.over = self.state.over
        self._moves_missing = len(self.seats)
