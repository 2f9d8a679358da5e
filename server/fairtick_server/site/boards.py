"""A league as one visitor may see it, which every one of its pages starts from."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any

from fastapi import Depends, Request, Response
from sqlalchemy import Engine

from fairtick.errors import unknown_name
from fairtick.results import GameRow, Leaderboard, Standing
from fairtick_server.accounts.tokens import Caller
from fairtick_server.competitions.secrecy import is_hidden_from
from fairtick_server.dependencies import Asker, Database, NamedRun, RunNumber
from fairtick_server.errors import NotFoundError
from fairtick_server.leagues.runs import ACTIVE, ENDED, StoredRun
from fairtick_server.rankings.leaderboard import leaderboard_of
from fairtick_server.rankings.methods import solo_method
from fairtick_server.site.templating import link, render


@dataclass(frozen=True)
class League:
    run: StoredRun
    board: Leaderboard
    hidden: bool
    pinned_run: int | None
    """The run that the address named, which links then keep."""

    @property
    def liveness(self) -> str | None:
        """How often its pages should be fetched again, if at all."""
        if self.run.status in ACTIVE:
            return "often"
        return "slowly" if self.run.grows or self.run.status not in ENDED else None

    @property
    def is_head_to_head(self) -> bool:
        return self.run.opponents is not None

    @property
    def weighs_objectives(self) -> bool:
        return not self.is_head_to_head and solo_method(self.run.ranking).weighs_objectives

    @property
    def has_fronts(self) -> bool:
        return any(table.reference_point for table in self.board.games)

    @cached_property
    def ranks(self) -> dict[str, int]:
        return {row.agent: row.rank for row in self.board.standings}

    def link(self, *parts: str, **query: object) -> str:
        return link("leagues", self.run.league, *parts, **query, run=self.pinned_run)

    def standing(self, agent: str) -> Standing:
        for row in self.board.standings:
            if row.agent == agent:
                return row
        raise NotFoundError(unknown_name("entrant", agent, self.ranks))

    def game_rows(self, agent: str) -> dict[str, GameRow]:
        tables = self.board.games
        return {table.game: row for table in tables for row in table.rows if row.agent == agent}

    def render(self, request: Request, template: str, **values: Any) -> Response:
        return render(request, template, league=self, run=self.run, board=self.board, **values)


def league_for(
    database: Engine, run: StoredRun, asker: Caller, pinned: int | None = None
) -> League:
    board, hidden = leaderboard_of(database, run), is_hidden_from(database, run, asker)
    return League(run, board.model_copy(update={"games": []}) if hidden else board, hidden, pinned)


def _named(database: Database, stored: NamedRun, asker: Asker, run: RunNumber = None) -> League:
    return league_for(database, stored, asker, run)


NamedLeague = Annotated[League, Depends(_named)]
