"""The speed of MO-PTSP and MO-MCTS, and real-time flights over HTTP. Run it on an idle machine.

python -m benchmarks.ptsp speed [MAP...]
python -m benchmarks.ptsp http [MAP...]    # about a minute for each agent and map
"""

import json
import secrets
import statistics
import time

from benchmarks.java_baseline import parser_for

import fairtick_games
from fairtick import Budget
from fairtick.replay import Replay
from fairtick_games import Game, bench
from fairtick_server.playing.agents import resolve_agent
from fairtick_server.playing.play import play_match
from fairtick_server.playing.spec import Conditions, LevelSpec, MatchSpec
from fairtick_server.referee.clock import CLOCKS

AGENTS = ("mo-mcts", "weighted-mcts", "nsga2")
ITERATIONS = 500
FIRST_TIMED_TICK = 200
JAVA_TICKS_PER_CPU_S = 3.5e6
JAVA_ITERATIONS_PER_40_MS = 1160


def measure_speed(game: Game) -> dict[str, float]:
    """As Java was measured: MO-MCTS plays a game, and the model then flies from its states."""
    agent, state = resolve_agent("mo-mcts", None).create(), game.start()
    agent.start(state.copy(), 0, None, Budget.of_iterations(ITERATIONS))
    actions, iterations, seconds = [], 0, 0.0
    while not state.over:
        budget, started = Budget.of_iterations(ITERATIONS), time.process_time()
        actions.append(agent.act(state.copy(), budget))
        if state.tick >= FIRST_TIMED_TICK:
            seconds += time.process_time() - started
            iterations += ITERATIONS - budget.iterations_left
        state.step(actions[-1])
    if not iterations:
        raise SystemExit(f"{game.name} is over before tick {FIRST_TIMED_TICK}; use a larger map.")
    ticks = bench.measure_along(game, actions).advances_per_cpu_s
    per_move = 0.04 * iterations / seconds
    return {
        "ticks_per_cpu_s": round(ticks),
        "model_times_java": round(ticks / JAVA_TICKS_PER_CPU_S, 1),
        "iterations_per_40_ms": round(per_move),
        "search_times_java": round(per_move / JAVA_ITERATIONS_PER_40_MS, 1),
    }


def fly_over_http(game: Game, agent: str) -> dict[str, object]:
    """The first move's time is the set-up, with its route planning, and one move's search."""
    entrants, conditions = (resolve_agent(agent, None),), Conditions(clock=CLOCKS["standard"])
    spec = MatchSpec(LevelSpec.of(game, game.name), entrants, conditions, secrets.token_bytes(32))
    replay = Replay.from_bytes(play_match(spec).replay)
    [seat] = replay.seats
    return {
        "outcome": seat.outcome,
        "ending": seat.ending,
        "objectives": replay.objectives,
        "first_move_ms": seat.charged[0] if seat.charged else None,
        "late_moves": seat.late_moves,
    }


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("what", choices=["speed", "http"])
    parser.add_argument("maps", nargs="*", help="by default the competition's; for http, one")
    options = parser.parse_args()
    usual = (
        f"{options.reference}/ptsp/maps/ptsp_*.map" if options.what == "speed" else "ptsp/hall-2"
    )
    patterns = options.maps or [usual]
    games = [source.load() for pattern in patterns for source in fairtick_games.find(pattern)]

    def show(**row: object) -> None:
        print(json.dumps(row), flush=True)

    if options.what == "http":
        for game in games:
            for agent in AGENTS:
                show(map=game.name, agent=agent, **fly_over_http(game, agent))
        return
    rows = []
    for game in games:
        rows.append(measure_speed(game))
        show(map=game.name, **rows[-1])
    for name, summary in (("median", statistics.median), ("least", min)):
        show(map=name, **{key: summary(row[key] for row in rows) for key in rows[0]})


if __name__ == "__main__":
    main()
