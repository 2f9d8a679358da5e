"""The agents of Perez, Mostaghim, Samothrakis and Lucas (2015), for games of several objectives."""

from fairtick_agents.multi_objective.agents import MoMcts, Nsga2, WeightedMcts

__all__ = ["MoMcts", "Nsga2", "WeightedMcts"]
