"""The engine's one entry point, and all that it does besides a tick."""

from fairtick_games.core.chance import mix
from fairtick_games.core.compiled import entry, kernel
from fairtick_games.core.layout import Category, Operation, Survey
from fairtick_games.core.model import carry, carry_status
from fairtick_games.core.pointers import address_of, viewer
from fairtick_games.core.records import size_of
from fairtick_games.ptsp.engine.layout import TANK, PickUps, Ship, Thing, World
from fairtick_games.ptsp.engine.probes import set_out_probes
from fairtick_games.ptsp.engine.tick import play_tick
from fairtick_games.solo.sightings import add_sighting, begin_survey

_SHIP_SIZE = size_of(Ship)
_FRACTION_SCALE = float(1 << 50)
_survey_at = viewer(Survey)


@kernel
def _set_out(world: World) -> None:
    set_out_probes(world)
    ship, player = world.ship, world.players[0]
    ship.x, ship.y, ship.dy = world.start.x, world.start.y, -1.0
    ship.fuel, ship.ticks_left = TANK, world.ticks_per_waypoint
    player.x, player.y, player.action_list = int(ship.x), int(ship.y), 1


@kernel
def _report_left(report: Survey, things: PickUps, thing: int, collected: int) -> None:
    for index in range(things.count):
        if not collected >> index & 1:
            place = things.places[index]
            add_sighting(report, thing, Category.RESOURCE.value, int(place.x), int(place.y), index)


@kernel
def _take_survey(world: World, report: Survey, request: int) -> None:
    ship = world.ship
    begin_survey(world, report, request)
    report.avatars[0].facing_x, report.avatars[0].facing_y = ship.dx, ship.dy
    if request >> Category.RESOURCE & 1:
        _report_left(report, world.waypoints, Thing.WAYPOINT.value, ship.waypoints)
        _report_left(report, world.canisters, Thing.CANISTER.value, ship.canisters)


@kernel
def _take_fingerprint(ship: Ship) -> int:
    digest = mix(mix(1, ship.waypoints), ship.canisters)
    for real in (ship.x, ship.y, ship.vx, ship.vy, ship.dx, ship.dy):
        digest = mix(digest, int(real * _FRACTION_SCALE))
    for whole in (ship.fuel, ship.damage, ship.ticks_left, ship.invulnerable):
        digest = mix(digest, whole)
    return digest


@entry("the MO-PTSP engine")
def operate(world: World, operation: int, address: int, request: int) -> int:
    if operation == Operation.ADVANCE:
        play_tick(world)
    elif operation == Operation.SURVEY:
        _take_survey(world, _survey_at(address), request)
    elif operation == Operation.FINGERPRINT:
        return _take_fingerprint(world.ship)
    elif operation == Operation.START:
        _set_out(world)
    else:
        cursor = carry_status(world, operation, address)
        return carry(operation, cursor, address_of(world.ship), _SHIP_SIZE)
    return 0
