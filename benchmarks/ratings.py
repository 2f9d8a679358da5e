"""Rating a large two-player league, beside the choix library's fit of the same results.

choix finds strengths alone, by iterative Luce spectral ranking. Fairtick's fit also finds their
intervals, and its leaderboard adds the ranks' intervals, a game's table and the cross table.
"""

import time
from collections.abc import Callable
from typing import Any

import choix
import numpy as np
from scipy.special import expit
from scipy.stats import spearmanr

from fairtick import chance
from fairtick_server.leagues.pairing import pair_field
from fairtick_server.leagues.plan import OPPONENTS
from fairtick_server.rankings import bradley_terry, head_to_head
from fairtick_server.rankings.duels import SeatResult, duels_of

CASES = ((150, 5), (1000, 5), (1000, 25))  # entrants, and plays for each pair
GAMES = {"game": False}


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def measure(field: int, plays: int) -> str:
    generator, names = np.random.default_rng(0), [str(number) for number in range(field)]
    strengths = generator.normal(0, 1.5, field)
    pairs = np.array(pair_field(names, OPPONENTS, chance.secret_of(0)), int)
    lineups = np.tile(np.concatenate([pairs, pairs[:, ::-1]]), (plays, 1))
    first_won = generator.random(len(lineups)) < expit(-np.diff(strengths[lineups])[:, 0])
    seats = [
        SeatResult(0, 0, entrant, match * plays // len(lineups), match, seat, 1, won, 0, False, 0)
        for match, lineup in enumerate(lineups.tolist())
        for seat, entrant in enumerate(lineup)
        for won in [bool(first_won[match]) == (seat == 0)]
    ]
    duels = duels_of(seats, field, GAMES.values())
    beats = np.where(first_won[:, None], lineups, lineups[:, ::-1]).tolist()

    theirs, peer = timed(lambda: choix.ilsr_pairwise(field, beats, alpha=0.001))
    ours, fit = timed(lambda: bradley_terry.fit(duels))
    whole, _ = timed(lambda: list(head_to_head.rank(duels, names, GAMES).cross_table))
    agreement = spearmanr(peer, fit.strengths.value).statistic
    cells = [f"{theirs:.2f} s", f"{ours:.2f} s", f"{theirs / ours:.0f}", f"{whole:.2f} s"]
    return f"| {field:,} | {len(lineups):,} | {' | '.join(cells)} | {agreement:.4f} |"


def main() -> None:
    measure(30, 1)  # so that no import is timed
    print("| Entrants | Matches | choix | Our fit | Times as fast | Leaderboard | Rank agreement |")
    print("| ---: " * 7 + "|")
    for field, plays in CASES:
        print(measure(field, plays), flush=True)


if __name__ == "__main__":
    main()
