"""The judge for any game: each of the game's own objectives, scaled to run from 0 to 1."""

from typing import Annotated

from fairtick_agents.pareto.layout import Judge, Question
from fairtick_games.core.compiled import entry, kernel
from fairtick_games.core.layout import MAX_OBJECTIVES, Model, Outcome
from fairtick_games.core.pointers import viewer
from fairtick_games.core.records import Array, Record, record

_model_at = viewer(Model)


@record
class Scale(Record):
    objective: int
    bounded: bool
    zero: float  # the worst value or, without bounds, the value at the root
    span: float  # from the worst to the best, so negative for one that is minimised


@record
class ObjectiveJudge(Judge):
    seat: int
    scales: Annotated[Array[Scale], MAX_OBJECTIVES]


@kernel
def _scaled(scale: Scale, model: Model, outcome: int) -> float:
    if outcome == Outcome.LOSS:
        return 0.0
    gain = (model.objectives[scale.objective] - scale.zero) / scale.span
    if scale.bounded:
        return gain
    return 1.0 if outcome == Outcome.WIN else 0.5 + 0.5 * gain / (1 + abs(gain))


@entry("the reward of a game's objectives")
def judge_objectives(judge: ObjectiveJudge, question: int, address: int, unused: int) -> int:
    model = _model_at(address)
    for index in range(judge.objective_count):
        scale = judge.scales[index]
        if question == Question.REWARD:
            judge.reward.values[index] = _scaled(scale, model, model.players[judge.seat].outcome)
        elif question == Question.BEGIN and not scale.bounded:
            scale.zero = model.objectives[scale.objective]
    return 0
