"""The matches that a run has yet to play, and whose turn is next."""

import secrets
from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from itertools import count

from sqlalchemy import Engine, func, select

from fairtick import chance
from fairtick_server.leagues import runs
from fairtick_server.leagues.runs import StoredRun
from fairtick_server.matches.store import Unplayed, unplayed_matches
from fairtick_server.playing.spec import MatchRecord, MatchSpec
from fairtick_server.storage.tables import attempts, entrants, submissions, submitted_entrants
from fairtick_server.system.processes import killed_by

MAX_ATTEMPTS = 3
MAX_EXCUSES = 2
_KILLED = killed_by("SIGKILL", "SIGTERM")
_EXCUSE = "perhaps through no fault of its own."
_NO_TEAM = 0


class Turns:
    """The turn goes to whoever has gone longest without one."""

    def __init__(self) -> None:
        self._clock = count(1)
        self._last: Counter[int] = Counter()

    def next(self, waiting: Iterable[int]) -> int:
        chosen = min(waiting, key=self._last.__getitem__)
        self._last[chosen] = next(self._clock)
        return chosen


class Backlog:
    """A league is played in the order of its plan.

    In a run that grows, the teams take turns, however many submissions each has waiting, and a
    team's newest goes first. A match of two belongs to the newer.
    """

    def __init__(self, database: Engine, run: StoredRun) -> None:
        self.run = run
        self._database = database
        self._levels = runs.levels_of(database, run)
        self._by_team: defaultdict[int, deque[Unplayed]] = defaultdict(deque)
        self._turns = Turns()
        self._faults: Counter[int] = Counter()

    def __bool__(self) -> bool:
        return bool(self._by_team)

    def load(self, run: StoredRun, skipping: set[int]) -> None:
        """Read what has no result, leaving out the matches with these ids."""
        # The matches first, so that all their entrants are there when those are read.
        unplayed = unplayed_matches(self._database, run.id)
        self.run, self._entrants = run, runs.entrants_of(self._database, run)
        self._teams = self._read_teams() if run.grows else {}
        if run.grows:
            unplayed.sort(key=lambda match: max(match.entrant_ids), reverse=True)
        self._by_team.clear()
        for match in unplayed:
            if match.id not in skipping:
                self._add(match)

    def take(self) -> tuple[Unplayed, MatchSpec]:
        team = self._turns.next(self._by_team)
        match = self._by_team[team].popleft()
        if not self._by_team[team]:
            del self._by_team[team]
        return match, self._specify(match)

    def retry(self, match: Unplayed, *, counts: bool) -> None:
        """Put back a match that was void, unless too many of its tries have counted."""
        self._faults[match.id] += counts
        self._add(match)

    def excuse(self, match: Unplayed, record: MatchRecord) -> str | None:
        """Why a forfeit should not stand yet, if someone other than the agent may have caused it.

        Nothing shows who sent a process a signal, so it gets the benefit of the doubt, until it has
        been killed too often in this match for chance. A container gets none: a stranger's agent
        could kill itself whenever it is losing, and the engine tells of our own kills.
        """
        for entrant_id, seat in zip(match.entrant_ids, record.seats, strict=True):
            is_doubtful = seat.exit_code in _KILLED and not self._entrants[entrant_id].contained
            if is_doubtful and self._times_excused(match) < MAX_EXCUSES:
                return f"{seat.agent} {seat.reason}, {_EXCUSE}"
        return None

    def _times_excused(self, match: Unplayed) -> int:
        excused = attempts.c.match_id == match.id, attempts.c.fault.endswith(_EXCUSE)
        with self._database.connect() as connection:
            return connection.execute(select(func.count()).where(*excused)).scalar_one()

    def _add(self, match: Unplayed) -> None:
        if self._faults[match.id] < MAX_ATTEMPTS:
            self._by_team[self._teams.get(max(match.entrant_ids), _NO_TEAM)].append(match)

    def _read_teams(self) -> dict[int, int]:
        query = (
            select(entrants.c.id, submissions.c.team_id)
            .select_from(entrants.join(submitted_entrants).join(submissions))
            .where(entrants.c.run_id == self.run.id)
        )
        with self._database.connect() as connection:
            return {row.id: row.team_id for row in connection.execute(query)}

    def _specify(self, match: Unplayed) -> MatchSpec:
        level, weights = self._levels[match.level_id], tuple(match.weights or ())
        secret = secrets.token_bytes(32) if self.run.grows else chance.secret_of(self.run.seed)
        return MatchSpec(
            level=level,
            agents=tuple(self._entrants[each] for each in match.entrant_ids),
            conditions=self.run.conditions,
            key=chance.match_key(secret, level.game, level.level, match.repeat, weights),
            weights=weights or None,
        )
