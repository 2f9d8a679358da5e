"""A match under a counted budget: in this process, with no clock, and the same every time."""

import mmap
import multiprocessing.util
import os
import random
import sys
import traceback
from contextlib import AbstractContextManager
from functools import cache, partial
from pathlib import Path

import numpy as np
from pydantic import ValidationError

import fairtick_games
from fairtick import Budget, chance
from fairtick.player import Player
from fairtick.protocol import CountedClock, Figures
from fairtick_server.errors import invalid
from fairtick_server.playing.slots import leave_will
from fairtick_server.playing.spec import MatchRecord, MatchSpec, Trace, record_of
from fairtick_server.referee.figures import SentFigures
from fairtick_server.referee.match import Match
from fairtick_server.system.alarm import interrupting

SETUP_MOVES = 25  # set-up gets as many moves' budgets as 1 s has of 40 ms
_PATIENCE_PER_COUNT = 0.01  # seconds, on top of the time to join, before a move counts as hung


class _Hung(BaseException):
    """Not an Exception, so that an agent's own handler does not swallow it."""


def play_counted(spec: MatchSpec, clock: CountedClock) -> MatchRecord:
    match = _match_of(spec)
    path, turn = _turn_file(os.getpid())
    turn[0] = 0
    leave_will(partial(_record_crash, path))
    seats = [_CountedSeat(spec, clock, match, index) for index in range(len(spec.agents))]
    # Agents that use Python's or NumPy's global generator are repeatable too.
    random.seed(chance.agent_seed(spec.key, 0))
    np.random.seed(random.getrandbits(32))

    patience = spec.conditions.join_seconds + clock.count * _PATIENCE_PER_COUNT
    with _watching(match, patience), seats[0].trace.log.capturing():
        while not match.over:
            for index, seat in enumerate(seats):
                turn[0] = index
                seat.take_turn()
    for seat, record in zip(seats, match.seats, strict=True):
        record.figures = seat.figures()
    return record_of(spec, match, [seat.trace for seat in seats])


def _match_of(spec: MatchSpec) -> Match:
    return Match(fairtick_games.from_definition(spec.level.definition), spec.key, clock=None)


@cache
def _turn_file(process_id: int) -> tuple[Path, mmap.mmap]:
    """One byte that says whose turn it is. It outlives a crash, and costs nothing to write."""
    path = Path(multiprocessing.util.get_temp_dir(), f"turn-{process_id}")
    path.write_bytes(b"\0")
    with path.open("r+b") as file:
        return path, mmap.mmap(file.fileno(), 1)


def _record_crash(turn_file: Path, exit_code: int, spec: MatchSpec) -> MatchRecord:
    """An agent took its worker down, and the moves and logs with it."""
    match = _match_of(spec)
    match.forfeit(turn_file.read_bytes()[0], "crashed", f"ended its process with code {exit_code}")
    return record_of(spec, match, [Trace(exit_code=exit_code) for _ in spec.agents])


class _CountedSeat:
    def __init__(self, spec: MatchSpec, clock: CountedClock, match: Match, index: int) -> None:
        self._spec = spec
        self._clock = clock
        self._match = match
        self._index = index
        self.trace = Trace()
        self.player: Player | None = None

    def take_turn(self) -> None:
        match = self._match
        if match.over:
            return
        sys.stdout = sys.stderr = self.trace.log.stream
        try:
            player = self.player or self._start()
            if match.tick:
                last = match.tick - 1
                player.follow([seat.actions[last] for seat in match.seats], match.seeds[last])
            game = player.mirror.game
            steps = game.steps
            action = player.choose(self._budget(player, self._clock.count))
        except _Hung:
            self._log_traceback()
            match.forfeit(self._index, "disqualified", "never answered")
        except BaseException as error:  # a worker gets no Ctrl-C, so even that is the agent's
            self._log_traceback()
            match.forfeit(self._index, "crashed", f"raised {type(error).__name__}")
        else:
            match.submit(self._index, action, calls=game.steps - steps)

    def figures(self) -> Figures:
        if self.player is None:
            return Figures()
        try:
            return SentFigures.model_validate_json(self.player.figures())
        except ValidationError as error:
            self.trace.log.write(f"The figures were not kept: {invalid(error.errors())}\n".encode())
            return Figures(truncated=True)

    def _log_traceback(self) -> None:
        self.trace.log.write(traceback.format_exc().encode(errors="replace"))

    def _start(self) -> Player:
        spec, index = self._spec, self._index
        seed = chance.agent_seed(spec.key, index)
        self.player = Player(spec.agents[index].create(), spec.level.definition, index, seed)
        self.player.start(spec.weights, self._budget(self.player, self._clock.count * SETUP_MOVES))
        return self.player

    def _budget(self, player: Player, count: int) -> Budget:
        if self._clock.unit == "calls":
            return Budget.of_calls(player.mirror, count)
        return Budget.of_iterations(count)


def _watching(match: Match, seconds: float) -> AbstractContextManager[None]:
    """Raise `_Hung` in the agent if no move is made for `seconds`. Costs nothing per tick."""
    last_moves = -1

    def look() -> None:
        nonlocal last_moves
        moves = sum(len(seat.actions) for seat in match.seats)
        if moves == last_moves:
            raise _Hung
        last_moves = moves

    return interrupting(seconds, look)
