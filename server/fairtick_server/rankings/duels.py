"""Two-player results as arrays, in an order that does not depend on how they came."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fairtick_server.rankings.grid import FORFEIT_SCORE, Floats, Integers

Flags = NDArray[np.bool_]


class SeatResult(NamedTuple):
    """One seat of one match. Games and entrants are numbered from 0."""

    game: int
    level: int
    entrant: int
    """-1 for one that is not ranked, whose matches are left out."""
    repeat: int
    match: int
    seat: int
    ticks: int
    won: bool
    score: float
    forfeited: bool
    late_moves: int


class Estimates(NamedTuple):
    """A figure for each entrant, with its interval. NaN where there is nothing to go on."""

    value: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True)
class Duels:
    """Each array has a row for each match and a column for each seat.

    A play is a repeat of a level, and all its matches share a key. A meeting is the two matches
    that a pair has in one play.
    """

    field: int
    """The number of entrants."""
    game: Integers
    play: Integers
    meeting: Integers
    entrant: Integers
    cooperative: Flags
    won: Flags
    forfeited: Flags
    score: Floats
    ticks: Floats
    late_moves: Floats

    def where(self, matches: Flags | slice) -> Self:
        arrays = {name: each[matches] for name, each in vars(self).items() if name != "field"}
        return type(self)(self.field, **arrays)

    @property
    def rival(self) -> Integers:
        return self.entrant[:, ::-1]

    @property
    def counted(self) -> Flags:
        """Every seat but the partner of someone who forfeited a cooperative game."""
        return ~self.cooperative | self.forfeited | ~self.forfeited[:, ::-1]

    @property
    def contested(self) -> Flags:
        """By match: those that say who is the stronger. One that both forfeited does not."""
        return np.asarray(~self.cooperative[:, 0] & ~self.forfeited.all(axis=1))

    @property
    def share(self) -> Floats:
        """1 for who won alone, 0 for who lost alone, and a half each in a draw."""
        return (1.0 + self.won - self.won[:, ::-1]) / 2

    def total(self, values: NDArray[Any]) -> Floats:
        """For each entrant, the sum over its seats."""
        return np.bincount(self.entrant.ravel(), values.ravel(), self.field).astype(float)


def duels_of(seats: ArrayLike, field: int, cooperative: Iterable[bool]) -> Duels:
    """From both `SeatResult`s of each match. `cooperative` says of each game whether it is."""
    names = SeatResult._fields
    table = np.asarray(seats, float).reshape(-1, len(names))
    column = dict(zip(names, table.T, strict=True))
    # From here on, `rows` has the two rows of the table that make up each match.
    rows = np.lexsort((column["seat"], column["match"])).reshape(-1, 2)
    rows = rows[(column["entrant"][rows] >= 0).all(axis=1)]
    lineups = column["entrant"][rows]
    play_keys = [column[name][rows[:, 0]] for name in ("game", "level", "repeat")]
    meeting_keys = [*play_keys, lineups.min(axis=1), lineups.max(axis=1)]
    order = np.lexsort([lineups[:, 0], *reversed(meeting_keys)])
    rows = rows[order]

    def numbered(keys: list[Floats]) -> Integers:
        changes = np.diff(np.array(keys)[:, order], prepend=-1).any(axis=0)
        return np.column_stack([np.cumsum(changes) - 1] * 2)

    game, forfeited = column["game"][rows].astype(np.int64), column["forfeited"][rows] == 1
    is_cooperative, score = np.fromiter(cooperative, bool), column["score"][rows]
    # As in single-player games, a forfeit's score is below every other of its game.
    penalties = np.full(len(is_cooperative), FORFEIT_SCORE)
    np.minimum.at(penalties, game[~forfeited], score[~forfeited] - 1)
    return Duels(
        field=field,
        game=game,
        play=numbered(play_keys),
        meeting=numbered(meeting_keys),
        entrant=lineups[order].astype(np.int64),
        cooperative=is_cooperative[game],
        won=column["won"][rows] == 1,
        forfeited=forfeited,
        score=np.where(forfeited, penalties[game], score),
        ticks=column["ticks"][rows],
        late_moves=column["late_moves"][rows],
    )
