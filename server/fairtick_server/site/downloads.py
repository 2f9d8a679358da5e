"""A league's results as files."""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from urllib.parse import quote

from fastapi import Response
from fastapi.responses import StreamingResponse

from fairtick.errors import unknown_name
from fairtick_server.competitions.secrecy import check_visible
from fairtick_server.dependencies import Asker, Database
from fairtick_server.errors import NotFoundError
from fairtick_server.leagues.routes import get_league
from fairtick_server.reports import formats, latex
from fairtick_server.reports.records import records_of
from fairtick_server.reports.tables import standings_table
from fairtick_server.site.boards import League, NamedLeague
from fairtick_server.site.routing import page_router

router = page_router()

_FILES = {
    "standings.csv": "The standings, unrounded",
    "games.csv": "Each entrant in each game",
    "comparisons.csv": "Every pair of entrants, tested",
    "cross-table.csv": "Every pair that has met",
    "matches.csv": "Every match",
    "standings.tex": "The standings as a LaTeX table",
    "run.json": "All that is needed to repeat the run",
}
_OF_GAMES = ("games.csv", "matches.csv")
_ROWS_AT_ONCE = 1000


def offered(league: League) -> dict[str, str]:
    """Each file's name, with what it holds."""
    absent = ["comparisons.csv" if league.is_head_to_head else "cross-table.csv"]
    absent += _OF_GAMES if league.hidden else ()
    return {name: text for name, text in _FILES.items() if name not in absent}


@router.get("/leagues/{league}/files/{file}")
def download(database: Database, named: NamedLeague, asker: Asker, file: str) -> Response:
    if file in _OF_GAMES:
        check_visible(database, named.run, asker)
    if file not in offered(named):
        raise NotFoundError(unknown_name("file", file, offered(named)))
    saved_as = quote(f"{named.run.league}-{named.run.run}-{file}")
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{saved_as}"}
    if file == "run.json":
        record = get_league(database, named.run, asker).model_dump_json(indent=2)
        return Response(record, headers=headers, media_type="application/json")
    if file == "standings.tex":
        table = latex.tabular(standings_table(named.board))
        return Response(table, headers=headers, media_type="text/x-tex")
    records = records_of(database, named.run, named.board)[file.removesuffix(".csv")]
    return StreamingResponse(_csv_parts(records), headers=headers, media_type="text/csv")


def _csv_parts(records: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    yield "\N{BYTE ORDER MARK}"  # or Excel would not read it as UTF-8
    rest = iter(records)
    for index, first in enumerate(rest):
        rows = [first, *itertools.islice(rest, _ROWS_AT_ONCE)]
        yield formats.csv_text(rows, header=index == 0)
