"""What the pilot minimises.

Canisters make fuel come in lumps, so a plain weighted sum swings between flights that fetch every
one and flights that fetch none. Here each unit of fuel is dearer than the last, which settles on
the flights between those.
"""

from fairtick_agents.pilot.search.layout import Weights
from fairtick_games.core.compiled import inlined

_FIRST_FUEL = 0.35  # ticks that the first unit is worth, at equal weights
_FUEL_GROWTH = 1.1
_DAMAGE = 1.2
_LEAST_TIME_SHARE = 0.02  # with no weight on time, nothing would urge the ship on


def set_weights(weights: Weights, shares: tuple[float, ...]) -> None:
    """Scaled so that, with equal shares, a tick costs 1."""
    time, fuel, damage = (len(shares) * share for share in shares)
    weights.time = max(time, len(shares) * _LEAST_TIME_SHARE)
    weights.fuel, weights.damage = fuel, _DAMAGE * damage


@inlined
def cost_of(weights: Weights, time: float, fuel: float, damage: float) -> float:
    fuel_ticks = fuel * (_FIRST_FUEL + _FUEL_GROWTH * fuel / time)
    return weights.time * time + weights.fuel * fuel_ticks + weights.damage * damage


def price_of_fuel(weights: Weights, time: float, fuel: float) -> float:
    """What one more unit would add to the cost of a flight."""
    return weights.fuel * (_FIRST_FUEL + 2 * _FUEL_GROWTH * fuel / time)
