"""How each entrant of a two-player league did against, or with, each other."""

from fairtick.results import Leaderboard, Pairing
from fairtick_server.reports.tables import Table

MOST_COLUMNS = 16


def cross_table(board: Leaderboard) -> Table:
    """A square for a small field. A large one has a row for each pair that has met."""
    note = "Won-drawn-lost; in brackets, cooperative matches won and played."
    if len(board.standings) > MOST_COLUMNS:
        rows = [[pair.first, pair.second, _cell(pair)] for pair in board.cross_table]
        return Table("Cross table", ["First", "Second", "Results"], rows, (0, 1), note)
    cells = {(pair.first, pair.second): _cell(pair) for pair in board.cross_table}
    cells |= {(pair.second, pair.first): _cell(pair, turned=True) for pair in board.cross_table}
    agents = [row.agent for row in board.standings]
    numbers = [str(place) for place in range(1, len(agents) + 1)]
    rows = [
        [number, agent, *(cells.get((agent, other), "") for other in agents)]
        for number, agent in zip(numbers, agents, strict=True)
    ]
    return Table("Cross table", ["", "Agent", *numbers], rows if cells else [], (1,), note)


def _cell(pair: Pairing, *, turned: bool = False) -> str:
    counts = [pair.record.won, pair.record.drawn, pair.record.lost]
    parts = ["-".join(map(str, counts[::-1] if turned else counts))] if any(counts) else []
    if pair.cooperative_matches:
        parts.append(f"({pair.cooperative_wins}/{pair.cooperative_matches})")
    return " ".join(parts)
