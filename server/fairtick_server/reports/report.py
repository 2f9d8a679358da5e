"""Writing all of a run's tables and plots into a folder."""

from pathlib import Path

from sqlalchemy import Engine

from fairtick_server.leagues.runs import StoredRun, record_of
from fairtick_server.matches.queries import all_matches
from fairtick_server.rankings.leaderboard import leaderboard_of
from fairtick_server.reports import formats, plots
from fairtick_server.reports.tables import comparisons_table, games_table, standings_table


def write_report(database: Engine, run: StoredRun, folder: Path) -> list[Path]:
    """Returns the files written."""
    folder.mkdir(parents=True, exist_ok=True)
    written: list[Path] = []

    def file(name: str) -> Path:
        written.append(folder / name)
        return written[-1]

    board = leaderboard_of(database, run)
    records = {
        "standings": (row.model_dump() for row in board.standings),
        "games": (
            {"game": table.game, **row.model_dump()} for table in board.games for row in table.rows
        ),
        "comparisons": (pair.model_dump() for pair in board.comparisons),
        "matches": (
            {**match.model_dump(exclude={"seats"}), "seat": index, **seat.model_dump()}
            for match in all_matches(database, run.id)
            for index, seat in enumerate(match.seats)
        ),
    }
    for name, rows in records.items():
        formats.write_csv(file(f"{name}.csv"), rows)

    tables = {
        "standings": standings_table(board),
        "games": games_table(board),
        "comparisons": comparisons_table(board),
    }
    for name, table in tables.items():
        file(f"{name}.tex").write_text(formats.latex(table), encoding="utf-8")

    sections = [formats.markdown(table) for table in tables.values()]
    for name, caption, figure in (
        ("wins", "Wins in each game", plots.wins_plot(board)),
        ("ranks", "Ranks with their intervals", plots.ranks_plot(board)),
    ):
        figure.savefig(file(f"{name}.png"))
        figure.savefig(file(f"{name}.pdf"))
        sections.append(f"![{caption}]({name}.png)\n")
    file("report.md").write_text("\n".join(sections), encoding="utf-8")

    # A report gets passed around, and the seed of an unfinished run would give its keys away.
    record = record_of(database, run, with_seed=run.status == "finished")
    file("run.json").write_text(record.model_dump_json(indent=2) + "\n", encoding="utf-8")
    return written
