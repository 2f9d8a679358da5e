"""A match that is played over HTTP: seats wait for each other, and a timer watches for silence."""

import asyncio
import math
import secrets
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from fairtick.errors import unknown_name
from fairtick.protocol import Ending, Figures, Join, Move
from fairtick_games import RULES_VERSION
from fairtick_server.errors import InvalidError, OutOfOrderError, RulesMismatchError, WrongTickError
from fairtick_server.referee import messages
from fairtick_server.referee.match import Match
from fairtick_server.referee.stalls import Seconds, StallWatch

# Long enough for the loop to read and route a request that is already in the socket buffer.
DRAIN_SECONDS = 0.002


@dataclass
class _Link:
    """What the referee knows of a seat's connection."""

    token: str = field(default_factory=lambda: secrets.token_urlsafe(24))
    joined: bool = False
    observe: bool = False
    sent_figures: bool = False
    replies: dict[int, asyncio.Future[str]] = field(default_factory=dict)  # by the move's tick


class LiveMatch:
    """Use it from one event loop. In a practice match, a bad action is refused, not punished."""

    def __init__(
        self,
        match: Match,
        *,
        weights: tuple[float, ...] | None = None,
        practice: bool = False,
        now: Callable[[], float] = time.perf_counter,
    ) -> None:
        self.match = match
        self.ended = asyncio.Event()
        self.void_reason: str | None = None
        self._weights = weights
        self._practice = practice
        self._now = now
        self._links = [_Link() for _ in match.seats]
        self._begun = asyncio.Event()
        self._timer: asyncio.TimerHandle | None = None
        self._stalls: StallWatch | None = None

    @property
    def tokens(self) -> list[str]:
        return [link.token for link in self._links]

    def watch_for_stalls(
        self, agents_cpu: Sequence[Seconds], neighbours_cpu: Mapping[int, Seconds]
    ) -> None:
        """From now to the end, given the CPU time of each seat's agent and of any neighbour."""
        self._stalls = StallWatch(
            agents_cpu, self.match, neighbours_cpu=neighbours_cpu, now=self._now
        )

    def note_work(self, index: int, seconds: float) -> None:
        """The referee has just spent so long on one seat, and could not attend to the others."""
        for other in range(len(self._links)):
            if other != index:
                self.match.note_hindrance(other, seconds, self._now())

    async def join(self, index: int, join: Join) -> str:
        link = self._links[index]
        self._check_rules_version(link, join)
        link.joined, link.observe = True, join.observe
        if all(each.joined for each in self._links):
            self._begun.set()
        await self._begun.wait()
        welcome = messages.welcome(self.match, index, link.observe, self._weights)
        self._start_clocks([index])
        return welcome

    async def move(self, index: int, move: Move) -> str:
        arrived_at = self._time_of_verdict()
        match, link = self.match, self._links[index]
        if move.tick in link.replies:
            return await asyncio.shield(link.replies[move.tick])
        if not (link.joined and self._begun.is_set()):
            raise OutOfOrderError("Join, and wait for the reply, before moving.")
        if move.tick != match.tick:
            raise WrongTickError(move.tick, match.tick)
        if match.over:
            return messages.turn(match, index, link.observe, move.tick)
        if self._practice and not match.is_action(move.action):
            raise InvalidError(unknown_name("action", move.action, match.game.action_names))

        reply = link.replies[move.tick] = asyncio.Future[str]()
        link.replies.pop(move.tick - 1, None)
        match.submit(index, move.action, arrived_at)
        if match.over or match.tick > move.tick:
            self._answer(move.tick)
        return await asyncio.shield(reply)

    def keep_figures(self, index: int, figures: Figures) -> None:
        if not self.match.over:
            raise OutOfOrderError("Send figures once the match is over.")
        link = self._links[index]
        if not link.sent_figures and not self._practice:
            self.match.seats[index].figures = figures
        link.sent_figures = True

    def forfeit(self, index: int, ending: Ending, reason: str) -> None:
        if not self.match.over:
            self.match.forfeit(index, ending, reason)
            self._answer(self.match.tick)

    def forfeit_absent(self, reason: str) -> None:
        """Disqualify every seat that has not joined."""
        absent = [index for index, link in enumerate(self._links) if not link.joined]
        if absent and not self.match.over:
            for index in absent:
                self.match.forfeit(index, "disqualified", reason)
            self._answer(self.match.tick)

    def abandon(self, reason: str) -> None:
        """End the match with no result, for a fault of ours. A game that was played out stands."""
        if self.match.state.over:
            return
        self.void_reason = self.void_reason or reason
        self.match.over = True
        self._answer(self.match.tick)

    def _time_of_verdict(self) -> float:
        """Now, with any stall up to now already on the clocks."""
        now = self._now()
        if self._stalls:
            self._stalls.look(now)
        return now

    def _check_rules_version(self, link: _Link, join: Join) -> None:
        if join.rules_version in (None, RULES_VERSION):
            return
        message = (
            f"The agent has rules version {join.rules_version} and the referee {RULES_VERSION}: "
            "rebuild your image, or upgrade Fairtick."
        )
        # Only before the seat has seen the game, or it would be a way out of a lost match.
        if not (link.joined or self._practice or self.match.over):
            self.abandon(message)
        raise RulesMismatchError(message)

    def _answer(self, tick: int) -> None:
        """Reply to every move that waits for `tick`, with the seats taking turns to be first."""
        first = tick % len(self._links)
        order = [*range(first, len(self._links)), *range(first)]
        for index in order:
            link = self._links[index]
            reply = link.replies.get(tick)
            if reply and not reply.done():
                reply.set_result(messages.turn(self.match, index, link.observe, tick))
        self._start_clocks(order)
        if self.match.over:
            self._begun.set()
            self.ended.set()
            if self._stalls:
                self._stalls.stop()

    def _start_clocks(self, seats: list[int]) -> None:
        now = self._now()
        for index in seats:
            self.match.start_clock(index, now)
        self._set_timer()

    def _set_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
        delay = self.match.expires_at - self._now()
        if not self.match.over and delay != math.inf:
            self._timer = asyncio.get_running_loop().call_later(delay, self._drain)

    def _drain(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(DRAIN_SECONDS, self._expire)

    def _expire(self) -> None:
        self.match.expire(self._time_of_verdict())
        if self.match.over:
            self._answer(self.match.tick)
        else:
            self._set_timer()
