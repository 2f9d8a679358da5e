"""The pilot, attaching its process's peak memory to each move at which that has grown."""

import resource
import sys

from fairtick import Budget, State
from fairtick_agents import Pilot

_UNITS_PER_MEGABYTE = 1 << 20 if sys.platform == "darwin" else 1 << 10


class MeteredPilot(Pilot):
    _megabytes = 0

    def act(self, state: State, budget: Budget) -> str:
        action = super().act(state, budget)
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // _UNITS_PER_MEGABYTE
        if megabytes > self._megabytes:
            self._megabytes = megabytes
            self.attach(megabytes=megabytes)
        return action
