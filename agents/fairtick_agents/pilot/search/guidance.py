"""How much is left to fly beside a known flight: the ranking of a pass that polishes.

A state is worth what its guide had spent by the nearest pose, less a charge for the square of the
gap to that pose. A gain grows with the gap itself, so a small enough change that helps always
comes out ahead.
"""

from fairtick_agents.pilot.search.layout import Beam, Track
from fairtick_agents.pilot.search.ways import length_of
from fairtick_games.core.compiled import inlined, kernel
from fairtick_games.core.pointers import viewer
from fairtick_games.ptsp.engine.layout import Ship

# The pixels that a unit of velocity, and a radian, count in a gap.
_VELOCITY_PIXELS, _HEADING_PIXELS = 37.0, 10.0
_SPEED_PIXELS = 18.0  # what a pixel a tick more than the guide's is worth
_HASTE = 0.12  # pixels for each tick of the guide's, beyond what it cost
_PICK_UP_GRACE = 3  # ticks by which a pick-up may come later than the guide's
_JOINING_TICKS = 60

track_at = viewer(Track)


@inlined
def _gap(guide: Track, tick: int, ship: Ship) -> float:
    pose = guide.poses[max(tick, guide.start)].ship
    place = (ship.x - pose.x) ** 2 + (ship.y - pose.y) ** 2
    velocity = (ship.vx - pose.vx) ** 2 + (ship.vy - pose.vy) ** 2
    heading = (ship.dx - pose.dx) ** 2 + (ship.dy - pose.dy) ** 2
    return place + _VELOCITY_PIXELS**2 * velocity + _HEADING_PIXELS**2 * heading


@inlined
def _may_reach(guide: Track, tick: int, ship: Ship) -> bool:
    """A ship that has missed a pick-up gets no further along its guide."""
    pose = guide.poses[max(tick - _PICK_UP_GRACE, guide.start)].ship
    missed = (pose.waypoints & ~ship.waypoints) | (pose.canisters & ~ship.canisters)
    return tick < guide.end and not missed


@inlined
def _spent_by(beam: Beam, tick: int) -> float:
    guide, style = track_at(beam.guide), beam.style
    pose = guide.poses[max(tick, guide.start)]
    time = (beam.weights.time + _HASTE * style.pixel_price) * tick
    return time + style.fuel_price * pose.burned + style.damage_price * pose.ship.damage


@kernel
def join(guide: Track, ship: Ship, tick: int) -> int:
    """The tick of the nearest pose, among those of about this time."""
    nearest = max(min(tick, guide.end) - _JOINING_TICKS, guide.start)
    for other in range(nearest, min(tick + _JOINING_TICKS, guide.end)):
        if _may_reach(guide, other, ship) and _gap(guide, other, ship) < _gap(guide, nearest, ship):
            nearest = other
    return nearest


@kernel
def follow(beam: Beam, ship: Ship, earlier: int) -> tuple[int, float]:
    """The tick of the nearest pose from `earlier` on, and the cost to go, less a constant."""
    guide, style = track_at(beam.guide), beam.style
    tick = min(earlier + style.held_ticks, guide.end)
    while tick > earlier and not _may_reach(guide, tick, ship):
        tick -= 1
    before, gap = _gap(guide, tick - 1, ship), _gap(guide, tick, ship)
    after = _gap(guide, tick + 1, ship)
    while after < gap and _may_reach(guide, tick + 1, ship):
        tick += 1
        before, gap, after = gap, after, _gap(guide, tick + 1, ship)
    while before < gap and tick > earlier:
        tick -= 1
        before, gap, after = _gap(guide, tick - 1, ship), before, gap

    # A parabola through the three gaps places the ship between two ticks.
    share = min(max((before - after) / (2 * abs(before + after - 2 * gap) + 1e-9), -0.5), 0.5)
    gap = max(gap - share * (before - after) / 4, 0.0)
    spent = _spent_by(beam, tick)
    spent += share * (_spent_by(beam, tick + 1) - _spent_by(beam, tick - 1)) / 2
    pose = guide.poses[tick].ship
    faster = length_of(ship.vx, ship.vy) - length_of(pose.vx, pose.vy)
    return tick, style.pull * gap - spent - _SPEED_PIXELS * style.pixel_price * faster
