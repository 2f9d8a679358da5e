"""The strongest general agent, and the searches that only it uses."""

from fairtick_agents.portfolio.agent import Portfolio

__all__ = ["Portfolio"]
