"""One moment of a game, which can be stepped, copied and looked at."""

import random
import struct
import threading
from abc import ABC, abstractmethod
from collections.abc import Sequence
from operator import index as _index
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self

from fairtick_games.core import layout
from fairtick_games.core.layout import KEEP_CHANCE, SEED_MASK, Player, Status, Survey
from fairtick_games.core.records import allocate, offset_of, read, size_of
from fairtick_games.shapes import Gauge, Layer, Shape

if TYPE_CHECKING:
    from fairtick_games.game import Game

Action = str | int
Outcome = Literal["win", "loss"] | None

_OUTCOMES: tuple[Outcome, ...] = (None, "win", "loss")
_SEATS = [
    offset_of(Status, "players") + seat * size_of(Player) for seat in range(layout.MAX_PLAYERS)
]
_ACTION_LISTS = [seat + offset_of(Player, "action_list") for seat in _SEATS]
_OUTCOME, _TICK = offset_of(Player, "outcome"), offset_of(Status, "tick")
_EVENT_COUNT = offset_of(Status, "event_count")
_read_int32, _read_int64 = struct.Struct("i").unpack_from, struct.Struct("q").unpack_from
_SPARE_ROOM = 256  # bytes; saves most steps from having to grow their snapshot


class Event(NamedTuple):
    """An avatar, or something that it made, ran into another sprite."""

    active_type: int
    passive_type: int
    from_avatar: bool
    tick: int
    active_id: int
    passive_id: int
    x: int
    y: int


class _Scratch(threading.local):
    def __init__(self) -> None:
        self.survey = allocate(Survey)


_scratch = _Scratch()


class State(ABC):
    """Get the first from `Game.start`. Agents search by calling `copy` and `step`."""

    __slots__ = ("_copy_seeds", "_seed", "game", "over", "seat", "snapshot")

    def __init__(
        self, game: "Game", snapshot: bytearray, seed: int, copy_seeds: random.Random
    ) -> None:
        self.game = game
        self.snapshot: Any = snapshot
        """The packed state, for compiled searches. Its layout changes between versions."""
        self.over = False
        self.seat = 0
        """The player whose `actions` and `observe` this state gives. Copies inherit it."""
        self._seed = seed  # takes effect at the next step
        self._copy_seeds = copy_seeds

    def step(
        self, action: Action | Sequence[Action], *others: Action, seed: int | None = None
    ) -> None:
        """Play one tick, with one action per player: a name, or an index into its `actions`.

        An action that the avatar lacks is the neutral one. `seed` reseeds the game's chance
        first. A finished game stays as it is.
        """
        game = self.game
        # Searches in plain Python live in this method, so the usual case skips every call it can.
        codes = game._codes.get(action) if type(action) is str else None
        if codes is None or others or game.players > 1:
            codes = self._encode(action, others)
        seed = self._seed if seed is None else _index(seed) & SEED_MASK
        snapshot = self.snapshot
        result = game._step(game.model, snapshot, len(snapshot), codes, seed)
        if result > 1:
            snapshot += bytes(result - len(snapshot) + _SPARE_ROOM)
            result = game._step(game.model, snapshot, len(snapshot), codes, seed)
        self.over = result == 1
        self._seed = KEEP_CHANCE

    def _encode(self, first: Any, others: tuple[Action, ...]) -> int:
        actions = (*first, *others) if isinstance(first, (list, tuple)) else (first, *others)
        if len(actions) != self.game.players:
            raise ValueError(f"step takes one action for each of {self.game.players} player(s)")
        codes = 0
        for seat, action in enumerate(actions):
            if not isinstance(action, str):
                action = self._action_at(seat, action)
            if action not in self.game._codes:
                known = ", ".join(self.game.action_names)
                raise ValueError(f"unknown action {action[:40]!r}; this game has {known}")
            codes |= self.game._codes[action] << 8 * seat
        return codes

    def _action_at(self, seat: int, index: Any) -> str:
        if isinstance(index, bool) or not hasattr(index, "__index__"):
            raise ValueError(f"an action is a name or an index, not a {type(index).__name__}")
        choices = self.actions_of(seat)
        if not choices:
            return self.game.action_names[layout.NEUTRAL]
        if not 0 <= _index(index) < len(choices):
            raise ValueError(f"action {index} is not an index into {choices}")
        return choices[_index(index)]

    def copy(self, seed: int | None = None) -> Self:
        """An independent state that meets chance of its own, unless `seed` fixes it."""
        twin = object.__new__(type(self))
        twin.game, twin.over, twin.seat = self.game, self.over, self.seat
        twin.snapshot = self.snapshot.copy()
        twin._copy_seeds = copy_seeds = self._copy_seeds
        twin._seed = copy_seeds.getrandbits(48) if seed is None else _index(seed) & SEED_MASK
        return twin

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def draw_seed(self) -> int:
        """The next seed of the stream that copies draw from, for an agent's own generator."""
        return self._copy_seeds.getrandbits(48)

    @property
    def tick(self) -> int:
        """How many ticks have been played."""
        tick: int = _read_int32(self.snapshot, _TICK)[0]
        return tick

    @property
    def actions(self) -> tuple[str, ...]:
        """What `seat` can do now. It is empty once the game is over or the avatar dead."""
        choices: tuple[str, ...] = self.game._action_lists[self.snapshot[_ACTION_LISTS[self.seat]]]
        return choices

    def actions_of(self, player: int) -> tuple[str, ...]:
        choices: tuple[str, ...] = self.game._action_lists[self.snapshot[_ACTION_LISTS[player]]]
        return choices

    @property
    def scores(self) -> tuple[int, ...]:
        if self.game.players == 1:
            return _read_int64(self.snapshot, _SEATS[0])
        return tuple(_read_int64(self.snapshot, seat)[0] for seat in _SEATS[: self.game.players])

    @property
    def final_scores(self) -> tuple[int, ...]:
        """The scores that a result records."""
        return self.scores

    @property
    def outcomes(self) -> tuple[Outcome, ...]:
        seats = _SEATS[: self.game.players]
        if not self.over:
            return (None,) * len(seats)
        return tuple(_OUTCOMES[self.snapshot[seat + _OUTCOME]] for seat in seats)

    @property
    def objectives(self) -> tuple[float, ...]:
        """A value for each of `game.objectives`."""
        values = self.status.objectives
        return tuple(values[index] for index in range(len(self.game.objectives)))

    @property
    def events(self) -> tuple[Event, ...]:
        """What happened in the tick just played."""
        events = []
        for index in range(_read_int64(self.snapshot, _EVENT_COUNT)[0]):
            raw = read(layout.Event, self.snapshot, layout.STATUS_SIZE + index * layout.EVENT_SIZE)
            kinds = (raw.active_type, raw.passive_type, raw.from_avatar)
            events.append(Event(*kinds, self.tick - 1, raw.active_id, raw.passive_id, raw.x, raw.y))
        return tuple(events)

    @property
    def overloaded(self) -> bool:
        """Whether the game ended, lost by all, because it outgrew a limit of the engine."""
        return self.status.overloaded

    @property
    def status(self) -> Status:
        """A copy of the snapshot's common header."""
        return read(Status, self.snapshot)

    def digest(self) -> str:
        """A hash of all that can be observed, as 16 hexadecimal digits."""
        return f"{self.game._digest(self.game.model, self.snapshot) & (1 << 64) - 1:016x}"

    def _checked_seat(self, seat: int | None) -> int:
        seat = self.seat if seat is None else _index(seat)
        if not 0 <= seat < self.game.players:
            raise ValueError(f"there is no player {seat} in a game of {self.game.players}")
        return seat

    def _survey(self, request: int) -> Survey:
        """The result is this thread's scratch space, which the next survey overwrites."""
        report = _scratch.survey
        self.game._survey(self.game.model, self.snapshot, request, report)
        return report

    def __repr__(self) -> str:
        return f"<{type(self).__name__} tick {self.tick}, scores {self.scores}, {self.outcomes}>"

    @abstractmethod
    def observe(self, seat: int | None = None) -> dict[str, Any]:
        """What a player may see, as JSON data. The default is this state's `seat`."""

    def shapes(self) -> list[Shape]:
        """How the state looks, from back to front."""
        return [shape for layer in self.layers() for shape in layer]

    @abstractmethod
    def layers(self) -> list[Layer]:
        """`shapes` in groups, as many in every state, of which few differ from tick to tick."""

    def gauges(self, seat: int) -> list[Gauge]:
        """What to show of a player beside its score."""
        return []
