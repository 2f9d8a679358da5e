"""How passes search. Each draws its prices anew, so that no two make the same mistakes."""

import random

from fairtick_agents.pilot.search.cost import price_of_fuel
from fairtick_agents.pilot.search.layout import Style, Track, Weights
from fairtick_games.ptsp.engine.layout import TANK

_USUAL_WIDTH = 50


def _around(chance: random.Random, value: float, factor: float) -> float:
    return float(value * factor ** chance.uniform(-1, 1))


def exploring(weights: Weights, width: int, chance: random.Random, variety: float) -> Style:
    """`variety` is the factor by which prices may differ from those that do best on average."""
    style, grain = Style(), (_USUAL_WIDTH / width) ** 0.25
    style.width, style.held_ticks = width, 8
    style.pixel_cell, style.speed_cell, style.heading_cell = 36 * grain, 0.16 * grain, 3 * grain
    pixel_price = 0.7 * weights.time + 0.5 * weights.fuel + 0.2 * weights.damage
    style.pixel_price = _around(chance, pixel_price, variety)
    style.fuel_price = _around(chance, 0.15 * weights.fuel, variety)
    style.damage_price = _around(chance, weights.damage, variety)
    return style


def polishing(
    weights: Weights, width: int, chance: random.Random, guide: Track, boldness: float
) -> Style:
    """At a `boldness` of 1 it makes long strides from a rough guide, and at 0 fine adjustments."""

    def between(fine: float, bold: float) -> float:
        return float(fine * (bold / fine) ** boldness)

    style, fuel_used = Style(), TANK - guide.poses[guide.end].ship.fuel
    style.width, style.held_ticks = width, round(_around(chance, between(5, 10), 1.2))
    style.pixel_cell, style.speed_cell = between(2.5, 14), between(0.012, 0.027)
    style.heading_cell = between(0.7, 3)
    fuel_price = price_of_fuel(weights, guide.end, fuel_used)
    pixel_price = 0.6 * weights.time + 0.25 * fuel_price + 0.15 * weights.damage
    style.pixel_price = between(1, 1.75) * pixel_price
    style.fuel_price = _around(chance, between(0.8, 0.5) * fuel_price, 1.4)
    style.damage_price = weights.damage
    style.pull = _around(chance, between(0.4, 0.2), 1.6)
    return style
