"""Routes and their weights as parameters, and whether they suit a map."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from fairtick.errors import AgentError
from fairtick_agents.weights import Weights, shares
from fairtick_games.ptsp.definition import Map

_MOST_LEGS = 200  # twice a map's pick-ups, since a route may name one again


def _split_words(value: object) -> object:
    """A command line separates parameters by commas, so there a route is written with spaces."""
    return str(value).split() if isinstance(value, str | int) else value


def _can_be_shared(weights: Weights) -> Weights:
    shares(weights, len(weights))
    return weights


_Weight = Annotated[float, Field(ge=0)]
Route = Annotated[
    tuple[Annotated[int, Field(ge=0)], ...],
    Field(max_length=_MOST_LEGS),
    BeforeValidator(_split_words),
]
LegWeights = Annotated[
    tuple[Annotated[tuple[_Weight, _Weight, _Weight], AfterValidator(_can_be_shared)], ...],
    Field(max_length=_MOST_LEGS),
]


def check_route(route: Sequence[int], rules: Map) -> None:
    if strangers := [stop for stop in route if not 0 <= stop < len(rules.pick_ups)]:
        last = len(rules.pick_ups) - 1
        raise AgentError(f"the route has {strangers[0]}, but this map's pick-ups are 0 to {last}.")
    if missing := [stop for stop in range(len(rules.waypoints)) if stop not in route]:
        raise AgentError(f"the route leaves out waypoint {missing[0]}.")
