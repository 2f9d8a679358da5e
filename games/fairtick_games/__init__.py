"""The games that Fairtick plays, with their forward models. Start with `load`."""

from fairtick_games.core.layout import Category
from fairtick_games.engines import from_definition, warm_up
from fairtick_games.finder import catalogue, check, find, home, load
from fairtick_games.findings import Finding, GameError
from fairtick_games.game import RULES_VERSION, Game, Objective
from fairtick_games.importing import ImportReport, import_games
from fairtick_games.shapes import Look, Shape
from fairtick_games.source import GameSource
from fairtick_games.state import Event, State

__all__ = [
    "RULES_VERSION",
    "Category",
    "Event",
    "Finding",
    "Game",
    "GameError",
    "GameSource",
    "ImportReport",
    "Look",
    "Objective",
    "Shape",
    "State",
    "catalogue",
    "check",
    "find",
    "from_definition",
    "home",
    "import_games",
    "load",
    "warm_up",
]
