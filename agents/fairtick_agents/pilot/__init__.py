"""The strongest agent for MO-PTSP: it keeps improving a whole flight while it flies it."""

from fairtick_agents.pilot.agent import Pilot

__all__ = ["Pilot"]
