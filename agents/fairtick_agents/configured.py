"""The base of every built-in agent that has parameters."""

from abc import abstractmethod
from dataclasses import dataclass, fields

from fairtick import Agent, Budget, State
from fairtick.parameters import checked_params

_PACKAGE = "fairtick_agents."


@dataclass(kw_only=True)
class ConfiguredAgent(Agent):
    """Its fields are its parameters. Compiled code trusts them, so they are checked here."""

    def __post_init__(self) -> None:
        # What a user's subclass adds is its own affair.
        built_in = next(each for each in type(self).__mro__ if each.__module__.startswith(_PACKAGE))
        given = {field.name: getattr(self, field.name) for field in fields(built_in)}
        vars(self).update(checked_params(built_in, given))
        self.reset()

    @abstractmethod
    def reset(self) -> None:
        """Take fresh memory. The first call also loads compiled code, before any clock starts."""

    def start(
        self, state: State, seat: int, weights: tuple[float, ...] | None, budget: Budget
    ) -> None:
        self.reset()  # nothing carries over from an earlier match
