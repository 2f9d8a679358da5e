"""Writing all of a run's tables and plots into a folder."""

from collections import defaultdict
from itertools import product
from pathlib import Path

from sqlalchemy import Engine

from fairtick.replay import Replay
from fairtick_games import RULES_VERSION
from fairtick_server.leagues.runs import StoredRun, record_of
from fairtick_server.matches.pages import MatchFilter, match_page
from fairtick_server.matches.queries import get_kept
from fairtick_server.rankings.dominance import dominance_of
from fairtick_server.rankings.leaderboard import leaderboard_of, stored_grids
from fairtick_server.reports import formats, plots, vector_plots, vector_tables
from fairtick_server.reports.cross_table import cross_table
from fairtick_server.reports.records import records_of
from fairtick_server.reports.tables import comparisons_table, games_table, standings_table


def write_report(database: Engine, run: StoredRun, folder: Path) -> list[Path]:
    """Returns the files written."""
    folder.mkdir(parents=True, exist_ok=True)
    written: list[Path] = []

    def file(name: str) -> Path:
        written.append(folder / name)
        return written[-1]

    board = leaderboard_of(database, run)
    records = records_of(database, run, board)
    tables = {"standings": standings_table(board), "games": games_table(board)}
    figures = [
        ("wins", "Wins in each game", plots.wins_plot(board)),
        ("ranks", "Ranks with their intervals", plots.ranks_plot(board)),
    ]

    if run.opponents:
        tables["cross-table"] = cross_table(board)
    else:
        tables["comparisons"] = comparisons_table(board)
    if any(row.rating for row in board.standings):
        figures.append(("ratings", "Ratings with their intervals", plots.ratings_plot(board)))

    # A two-player game's objectives are its players' scores, which are no trade-off.
    grids, agents = ({}, []) if run.opponents else stored_grids(database, run.id)
    if grids := {game: grid for game, grid in grids.items() if grid.objectives and grid.won.size}:
        pairs = list(dominance_of(list(grids.values()), agents))
        records["dominance"] = ({**pair._asdict(), "weights": [*pair.weights]} for pair in pairs)
        tables["objectives"] = vector_tables.objectives_table(grids, agents)
        tables["dominance"] = vector_tables.dominance_table(pairs)
        shown = [row.agent for row in board.standings[: vector_plots.MOST_ENTRANTS_SHOWN]]
        fronts = vector_plots.pareto_plot(grids, agents, shown)
        figures.append(("pareto", "Completed results, with each entrant's front solid", fronts))
        if replays := _first_replays(database, run, list(grids), shown):
            paths = vector_plots.trajectories_plot(replays, shown)
            figures.append(("trajectories", "Each entrant's first match of each game", paths))

    for name, rows in records.items():
        formats.write_csv(file(f"{name}.csv"), rows)
    for name, table in tables.items():
        file(f"{name}.tex").write_text(formats.latex(table), encoding="utf-8")
    sections = [formats.markdown(table) for table in tables.values()]
    for name, caption, figure in figures:
        figure.savefig(file(f"{name}.png"))
        figure.savefig(file(f"{name}.pdf"))
        sections.append(f"![{caption}]({name}.png)\n")
    file("report.md").write_text("\n".join(sections), encoding="utf-8")

    # A report gets passed around, and the seed of an unfinished run would give its keys away.
    record = record_of(database, run, with_seed=not run.guards_keys)
    file("run.json").write_text(record.model_dump_json(indent=2) + "\n", encoding="utf-8")
    return written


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
