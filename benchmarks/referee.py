"""What the referee costs, and how well a search fills its 40 ms. Run it on an idle machine.

python -m benchmarks.referee [GAME...] [--ticks N] [--agent NAME] [--json]
"""

import argparse
import json
import secrets
import statistics
import time
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

import fairtick_games
from fairtick.protocol import ClockRules, CountedClock
from fairtick.replay import Replay
from fairtick_server.playing.agents import AgentSpec, resolve_agent
from fairtick_server.playing.play import play_match
from fairtick_server.playing.spec import Conditions, LevelSpec, MatchSpec
from fairtick_server.referee.clock import CLOCKS

# The agent under test, which also reports how long each of its searches ran.
STOPWATCH = """
from time import perf_counter
from fairtick.loading import installed_class

class Timed(installed_class({name!r})):
    def act(self, state, budget):
        started = perf_counter()
        action = super().act(state, budget)
        self.attach(search_ms=1000 * (perf_counter() - started))
        return action
"""


def matches(
    agent: AgentSpec, levels: list[LevelSpec], clock: ClockRules | CountedClock, ticks: int
) -> Iterator[tuple[Replay, float, float]]:
    """Replays, each with this process's CPU seconds and wall seconds, until `ticks` are played."""
    for level in cycle(levels):
        if ticks <= 0:
            return
        spec = MatchSpec(level, (agent,), Conditions(clock=clock), secrets.token_bytes(32))
        cpu, wall = time.process_time(), time.perf_counter()
        record = play_match(spec)
        cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
        if record.seats[0].ending != "finished":
            raise SystemExit(f"{agent.name} {record.seats[0].reason}\n{record.logs[0]}")
        ticks -= record.ticks
        yield Replay.from_bytes(record.replay), cpu, wall


def levels_of(patterns: list[str], max_ticks: int | None) -> list[LevelSpec]:
    sources = [source for pattern in patterns for source in fairtick_games.find(pattern)]
    return [LevelSpec.of(each.load(max_ticks=max_ticks), each.name) for each in sources]


def percentile(values: list[float], percent: int) -> float:
    return statistics.quantiles(values, n=100)[percent - 1]


def measure_overhead(patterns: list[str], ticks: int) -> dict[str, float]:
    """With an agent that answers at once. Costs per tick include the matches' starts and ends."""
    idle, counted = resolve_agent("idle", Path()), CountedClock(unit="calls", count=1)
    whole, shortest = levels_of(patterns, None), levels_of(patterns, 1)
    list(matches(idle, shortest, CLOCKS["standard"], 1))  # starts the fork server

    replays, cpu, _ = zip(*matches(idle, whole, CLOCKS["standard"], ticks), strict=True)
    charged = [each for replay in replays for each in replay.seats[0].charged[1:]]
    figures = {
        "charged_ms_median": statistics.median(charged),
        "charged_ms_p99": percentile(charged, 99),
        "referee_cpu_ms_per_tick": 1000 * sum(cpu) / sum(each.ticks for each in replays),
    }
    replays, _, wall = zip(*matches(idle, whole, counted, ticks), strict=True)
    figures["counted_us_per_tick"] = 1e6 * sum(wall) / sum(each.ticks for each in replays)
    for name, clock in (("timed", CLOCKS["standard"]), ("counted", counted)):
        wall = [seconds for *_, seconds in matches(idle, shortest, clock, 20)]
        figures[f"{name}_ms_per_match"] = 1000 * statistics.median(wall)
    return figures


def measure_search(name: str, patterns: list[str], ticks: int) -> dict[str, float]:
    resolve_agent(name, Path()).create()  # compiles
    source = STOPWATCH.format(name=name)
    agent = AgentSpec(name=name, kind="file", target=__file__, source=source)
    levels = levels_of(patterns, 200)
    seats = [replay.seats[0] for replay, *_ in matches(agent, levels, CLOCKS["standard"], ticks)]
    searched = [move["search_ms"] for seat in seats for move in seat.figures.moves.values()]
    return {
        f"{name}_moves": len(searched),
        f"{name}_late_percent": 100 * sum(seat.late_moves for seat in seats) / len(searched),
        f"{name}_search_ms_median": statistics.median(searched),
        f"{name}_search_ms_p5": percentile(searched, 5),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("games", nargs="*", default=["arcade/*"])
    parser.add_argument("--ticks", type=int, default=2000, help="that the searching agent plays")
    parser.add_argument("--agent", default="mcts", help="the searching agent")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()

    figures = measure_overhead(options.games, 10 * options.ticks)
    figures |= measure_search(options.agent, options.games, options.ticks)
    if options.json:
        print(json.dumps(figures, indent=2))
    else:
        print("\n".join(f"{name:32}{value:10.3f}" for name, value in figures.items()))


if __name__ == "__main__":
    main()
