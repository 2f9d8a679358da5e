"""Playing one match against a referee, over HTTP."""

import gc
import os
from collections import deque
from contextlib import closing
from time import perf_counter

import httpx
from pydantic import ValidationError

import fairtick_games
from fairtick.agent import Agent
from fairtick.budget import Budget
from fairtick.errors import FairtickError, ServerError
from fairtick.player import Player
from fairtick.protocol import (
    SOCKET_VARIABLE,
    TOKEN_VARIABLE,
    URL_VARIABLE,
    ClockRules,
    Join,
    Move,
    Position,
    Step,
    Turn,
    Welcome,
)
from fairtick.replies import body_of

_SAFETY_SECONDS = 0.0025  # kept back from every move, for the scheduler's jitter
_ATTEMPTS = 3


def play(agent: Agent, url: str | None = None, token: str | None = None) -> Position:
    """Play a seat to the end, and return the final position.

    The address and the token default to those that a referee gives the process that it starts.
    """
    socket = None if url else os.environ.get(SOCKET_VARIABLE)
    url = url or os.environ.get(URL_VARIABLE)
    token = token or os.environ.get(TOKEN_VARIABLE)
    if not url or not token:
        raise FairtickError(f"No match to join: {URL_VARIABLE} and {TOKEN_VARIABLE} are not set.")
    fairtick_games.warm_up()
    # A full collection of everything imported so far would take longer than a move.
    gc.freeze()
    try:
        with closing(_Connection(url, token, socket)) as connection:
            return _play(agent, connection)
    finally:
        gc.unfreeze()


def _play(agent: Agent, connection: "_Connection") -> Position:
    join = Join(rules_version=fairtick_games.RULES_VERSION)
    try:
        welcome = Welcome.model_validate_json(connection.post("join", join.model_dump_json()))
    except ValidationError:
        raise ServerError("The reply to joining is not a match. Is that its address?") from None
    if welcome.over:
        return welcome
    pace = _Pace(welcome.clock or ClockRules(), connection.replied_at)
    player = Player(agent, welcome.game, welcome.seat, int(welcome.agent_seed, 16))
    _follow(player, welcome.history, welcome)
    player.start(welcome.weights, pace.setup_budget())

    position: Position = welcome
    while not position.over:
        move = Move(tick=position.tick, action=player.choose(pace.move_budget()))
        sent_at = perf_counter()
        position = turn = Turn.model_validate_json(connection.post("move", move.model_dump_json()))
        pace.learn(sent_at, turn.charged_ms, connection.replied_at)
        if turn.step:
            _follow(player, [turn.step], turn)
    connection.post("figures", player.figures())
    return position


def _follow(player: Player, steps: list[Step], position: Position) -> None:
    for step in steps:
        player.follow(step.actions, int(step.seed, 16))
    if player.mirror.digest() != position.digest:
        raise FairtickError(f"The forward model differs from the referee at tick {position.tick}.")


class _Pace:
    """Sets each budget to the referee's allowance, less what recent moves cost beyond theirs."""

    def __init__(self, rules: ClockRules, joined_at: float) -> None:
        self._move = rules.move_ms / 1000
        self._started_at = joined_at
        self._allowance = rules.setup_ms / 1000 + self._move
        self._deadline = joined_at
        self._overheads = deque([0.001, 0.001], maxlen=64)

    def setup_budget(self) -> Budget:
        first_move_at = self._started_at + self._allowance - self._move
        return Budget.of_seconds(first_move_at - perf_counter())

    def move_budget(self) -> Budget:
        # The second worst follows a slow link or a busy machine, and ignores a single hiccup.
        overhead = sorted(self._overheads)[-2]
        margin = min(overhead + _SAFETY_SECONDS, self._move * 0.75)
        now = perf_counter()
        self._deadline = min(self._started_at + self._allowance, now + self._move) - margin
        return Budget.of_seconds(self._deadline - now)

    def learn(self, sent_at: float, charged_ms: float | None, replied_at: float) -> None:
        if charged_ms is not None:
            # The round trip, and the time by which the agent's last iteration overran.
            within_budget = min(sent_at, self._deadline) - self._started_at
            overhead = max(0.0, charged_ms / 1000 - within_budget)
            if overhead < self._move:  # no margin would absorb a longer stall
                self._overheads.append(overhead)
        self._started_at = replied_at
        self._allowance = self._move


class _Connection:
    """One kept-alive connection. A bare transport skips proxies, cookies and redirects."""

    def __init__(self, url: str, token: str, socket: str | None) -> None:
        base = url.rstrip("/")
        try:
            self._urls = {path: httpx.URL(f"{base}/{path}") for path in ("join", "move", "figures")}
        except httpx.InvalidURL as error:
            raise ServerError(f"{url!r} is not the address of a match: {error}.") from None
        bearer = f"Bearer {token.strip()}".encode()  # one read from a file ends with a new line
        self._headers = httpx.Headers(
            {b"Authorization": bearer, b"Content-Type": b"application/json"}
        )
        # httpx sets TCP_NODELAY itself. Loading certificates is slow, and plain HTTP needs none.
        self._transport = httpx.HTTPTransport(verify=base.startswith("https"), uds=socket)
        self.replied_at = 0.0

    def post(self, path: str, body: str | bytes, attempts: int = _ATTEMPTS) -> bytes:
        request = httpx.Request("POST", self._urls[path], headers=self._headers, content=body)
        try:
            response = self._transport.handle_request(request)
            self.replied_at = perf_counter()
            return body_of(response)
        except httpx.TransportError as error:
            if attempts == 1:
                raise ServerError(f"Cannot reach the referee: {error}") from error
        # Safe, because a repeated request gets the same reply and starts no new clock.
        return self.post(path, body, attempts - 1)

    def close(self) -> None:
        self._transport.close()
