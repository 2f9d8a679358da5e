"""Writing all of a run's tables and plots into a folder."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise, product
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from sqlalchemy import Engine

from fairtick.replay import Replay
from fairtick.results import Leaderboard
from fairtick_games import RULES_VERSION
from fairtick_server.errors import ConflictError
from fairtick_server.leagues.runs import StoredRun, record_of
from fairtick_server.matches.pages import MatchFilter, match_page
from fairtick_server.matches.queries import get_kept
from fairtick_server.rankings.dominance import dominance_of
from fairtick_server.rankings.leaderboard import leaderboard_of, stored_grids
from fairtick_server.reports import formats, latex, plots, tables, vector_plots, vector_tables
from fairtick_server.reports.cross_table import cross_table
from fairtick_server.reports.records import records_of
from fairtick_server.reports.tables import Table


@dataclass
class _Contents:
    """Each by the name of its file."""

    records: dict[str, Iterable[dict[str, Any]]]
    tables: dict[str, Table]
    figures: dict[str, tuple[str, Figure]]
    """With their captions."""


def write_report(database: Engine, run: StoredRun, folder: Path) -> list[Path]:
    """Returns the files written."""
    folder.mkdir(parents=True, exist_ok=True)
    written: list[Path] = []

    def file(name: str) -> Path:
        written.append(folder / name)
        return written[-1]

    contents = _contents_of(database, run)
    for name, rows in contents.records.items():
        formats.write_csv(file(f"{name}.csv"), rows)
    for name, table in contents.tables.items():
        file(f"{name}.tex").write_text(latex.tabular(table), encoding="utf-8")
    for name, (_, figure) in contents.figures.items():
        plots.save(figure, [file(f"{name}.png"), file(f"{name}.pdf")])

    captions = {name: caption for name, (caption, _) in contents.figures.items()}
    sections = [formats.markdown(table) for table in contents.tables.values()]
    sections += [f"![{caption}]({name}.png)\n" for name, caption in captions.items()]
    file("report.md").write_text("\n".join(sections), encoding="utf-8")
    document = latex.document(contents.tables.values(), captions)
    file("report.tex").write_text(document, encoding="utf-8")

    # A report gets passed around, and the seed of an unfinished run would give its keys away.
    record = record_of(database, run, with_seed=not run.guards_keys)
    file("run.json").write_text(record.model_dump_json(indent=2) + "\n", encoding="utf-8")
    return written


def _contents_of(database: Engine, run: StoredRun) -> _Contents:
    board = leaderboard_of(database, run)
    if not board.standings:
        raise ConflictError(f"{run.league} has no entrants yet, so there is nothing to report.")
    contents = _Contents(
        records_of(database, run, board),
        {
            "standings": tables.standings_table(board),
            "wins": tables.wins_table(board),
            "scores": tables.scores_table(board),
            "games": tables.games_table(board),
        },
        {
            "wins": ("Wins in each game", plots.wins_plot(board)),
            "ranks": ("Ranks with their intervals", plots.ranks_plot(board)),
        },
    )
    if run.opponents:
        contents.tables["cross-table"] = cross_table(board)
    else:
        contents.tables["comparisons"] = tables.comparisons_table(board)
    if any(row.rating for row in board.standings):
        contents.figures["ratings"] = "Ratings with their intervals", plots.ratings_plot(board)
    if any(table.reference_point for table in board.games):
        _add_trade_offs(contents, database, run, board)
    return contents


def _add_trade_offs(
    contents: _Contents, database: Engine, run: StoredRun, board: Leaderboard
) -> None:
    grids, agents = stored_grids(database, run.id)
    grids = {game: grid for game, grid in grids.items() if grid.objectives and grid.won.size}
    if not grids:
        return
    ranked = [row.agent for row in board.standings]
    only = list(pairwise(map(agents.index, ranked))) if board.only_neighbours_compared else None
    pairs = list(dominance_of(list(grids.values()), agents, only))
    contents.records["dominance"] = (
        pair._asdict() | {"weights": [*pair.weights]} for pair in pairs
    )
    contents.tables["objectives"] = vector_tables.objectives_table(grids, agents)
    contents.tables["dominance"] = vector_tables.dominance_table(pairs)

    shown = ranked[: vector_plots.MOST_ENTRANTS_SHOWN]
    fronts = vector_plots.pareto_plot(grids, agents, shown)
    contents.figures["pareto"] = "Completed results, with each entrant's front solid", fronts
    if replays := _first_replays(database, run, list(grids), shown):
        paths = vector_plots.trajectories_plot(replays, shown)
        contents.figures["trajectories"] = "Each entrant's first match of each game", paths


def _first_replays(
    database: Engine, run: StoredRun, games: list[str], agents: list[str]
) -> dict[str, list[Replay]]:
    replays = defaultdict(list)
    if run.rules_version == RULES_VERSION:
        for game, agent in product(games, agents):
            first = match_page(database, run.id, MatchFilter(game=game, agent=agent, limit=1))
            for match in first.matches:
                replays[game].append(Replay.from_bytes(get_kept(database, match.id).replay))
    return replays
