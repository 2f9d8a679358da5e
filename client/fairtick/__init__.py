"""What a contestant imports to write an agent.

`fairtick.loop` plays a match over HTTP, `fairtick.api` reads a server's leagues, and
`fairtick.replay` opens replays.
"""

from fairtick.agent import Agent
from fairtick.budget import Budget
from fairtick_games import State

__all__ = ["Agent", "Budget", "State"]
