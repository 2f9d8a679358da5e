"""What both searches do: hold actions for several ticks, and ask the judge about the result."""

from fairtick_agents.pareto.fronts import choose
from fairtick_agents.pareto.layout import Judge, Question, VectorSearch
from fairtick_agents.search.simulation import can_play, play, resume
from fairtick_games.core.compiled import kernel
from fairtick_games.core.layout import Model
from fairtick_games.core.pointers import address_of, call_at, viewer

judge_at = viewer(Judge)


@kernel
def ask(search: VectorSearch, model: Model, question: int) -> int:
    judge = judge_at(search.judge)
    return call_at(judge.entry, judge, question, address_of(model), 0)


@kernel
def begin_search(search: VectorSearch, model: Model, root: int) -> None:
    search.fresh = False
    search.best.first, search.fronts.used, search.fronts.free = 0, 0, 0
    resume(search, model, root)
    ask(search, model, Question.BEGIN.value)


@kernel
def play_macro(search: VectorSearch, model: Model, choice: int) -> bool:
    """Returns False if the budget of calls ran out before its end."""
    for _ in range(search.macro_ticks):
        if not can_play(search, model):
            return model.over
        play(search, model, choice)
    return True


@kernel
def choose_from_front(search: VectorSearch) -> int:
    return choose(search.fronts, search.best, judge_at(search.judge), search.rule)
