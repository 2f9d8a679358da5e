"""Fairtick's built-in agents. Leagues find them through the entry-point group `fairtick.agents`.

Each takes its parameters as keyword arguments, and raises `AgentError` for a bad one.
"""

from fairtick_agents.fast_evo import FastEvo, KnowledgeFastEvo
from fairtick_agents.iterated_width import IteratedWidth
from fairtick_agents.mcts import Mcts
from fairtick_agents.multi_objective import MoMcts, Nsga2, WeightedMcts
from fairtick_agents.olets import Olets
from fairtick_agents.pathfinding import KnowledgePathfinding
from fairtick_agents.pilot import Pilot
from fairtick_agents.portfolio import Portfolio
from fairtick_agents.potential_field import PotentialField
from fairtick_agents.rhea import Rhea
from fairtick_agents.simple import Idle, OneStep, Random

__all__ = [
    "FastEvo",
    "Idle",
    "IteratedWidth",
    "KnowledgeFastEvo",
    "KnowledgePathfinding",
    "Mcts",
    "MoMcts",
    "Nsga2",
    "Olets",
    "OneStep",
    "Pilot",
    "Portfolio",
    "PotentialField",
    "Random",
    "Rhea",
    "WeightedMcts",
]
