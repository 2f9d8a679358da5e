"""What a seat is told about a match."""

from typing import Any

from fairtick import chance
from fairtick.protocol import Step, Turn, Welcome
from fairtick_games import RULES_VERSION
from fairtick_server.referee.match import Match


def welcome(match: Match, index: int, observe: bool, weights: tuple[float, ...] | None) -> str:
    return Welcome(
        **_position(match, index, observe),
        seat=index,
        rules_version=RULES_VERSION,
        game=match.game.definition(),
        action_names=list(match.game.action_names),
        clock=match.clock,
        weights=weights,
        agent_seed=f"{chance.agent_seed(match.key, index):016x}",
        history=[_step(match, tick) for tick in range(match.tick)],
    ).model_dump_json(exclude_none=True)


def turn(match: Match, index: int, observe: bool, tick: int) -> str:
    """The reply to a seat's move for `tick`, which was either played or cut off by a forfeit."""
    reply = Turn(**_position(match, index, observe))
    if tick < match.tick:
        seat = match.seats[index]
        reply.step = _step(match, tick)
        reply.verdict = "late" if tick in seat.late_ticks[-1:] else "on_time"
        if seat.clock:
            reply.charged_ms = seat.charged[tick]
            reply.bank_ms = seat.clock.bank_ms
    return reply.model_dump_json(exclude_none=True)


def _step(match: Match, tick: int) -> Step:
    actions = [seat.actions[tick] for seat in match.seats]
    return Step(actions=actions, seed=f"{match.seeds[tick]:016x}")


def _position(match: Match, index: int, observe: bool) -> dict[str, Any]:
    state, seat = match.state, match.seats[index]
    position: dict[str, Any] = {
        "tick": match.tick,
        "scores": state.scores,
        "digest": match.digests[-1],
        "over": match.over,
    }
    if match.over:
        position.update(outcomes=match.outcomes, ending=seat.ending, reason=seat.reason)
    if observe:
        position.update(legal_actions=state.actions_of(index), observation=state.observe(index))
    return position
