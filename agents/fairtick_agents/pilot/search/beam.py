"""One pass: a beam search on the game's own engine, from a future state to the game's end.

Every flight of a layer is extended by each action, held for a few ticks. Of flights that end in
the same cell of position, velocity and heading only the best is kept, and the best of those
make the next layer. The best has the lowest rank:

    what is left to fly + fuel_price x ticks of thrust + damage_price x damage

The first term comes from `estimate` in a pass that explores, and `guidance` in one that polishes.
"""

import math

from fairtick_agents.pilot.search.cost import cost_of
from fairtick_agents.pilot.search.estimate import estimate
from fairtick_agents.pilot.search.guidance import follow, join, track_at
from fairtick_agents.pilot.search.layers import children_of, claim, open_layer, parents_of
from fairtick_agents.pilot.search.layout import (
    ACTION_COUNT,
    MAX_WIDTH,
    TRAIL_LENGTH,
    Beam,
    Node,
    Phase,
    Snapshot,
    Track,
)
from fairtick_agents.pilot.search.ways import length_beyond, next_place
from fairtick_games.core.compiled import entry, inlined, kernel
from fairtick_games.core.layout import Model, Outcome, Status
from fairtick_games.core.model import advance, restore, save
from fairtick_games.core.pointers import address_of, copy_bytes, viewer
from fairtick_games.core.records import size_of
from fairtick_games.ptsp.engine.layout import Action, Ship, World

_GRACE_TICKS = 32  # for which a slower flight may still turn out cheaper than the best
_SHIP_SIZE, _SNAPSHOT_SIZE = size_of(Ship), size_of(Snapshot)
_world_at = viewer(World)


@inlined
def _keep(world: World, snapshot: Snapshot) -> None:
    world.event_count = 0
    save(world, address_of(snapshot))


@inlined
def _offer(beam: Beam, world: World, parent: Node, trail: int, has_collected: bool) -> None:
    """Rank the state in `world`, and add it to the next layer unless its cell holds a better."""
    chart, style, ship = beam.chart, beam.style, world.ship
    place, beyond, nearest = parent.place, parent.beyond, 0
    if has_collected:
        place = next_place(chart, ship, place)
        beyond = length_beyond(chart, ship, place)
    if beam.guide:
        nearest, to_go = follow(beam, ship, parent.nearest)
    else:
        to_go = style.pixel_price * (beyond + estimate(chart, ship, place))
    # What pick-ups give back is left out, or the beam would shun them while the tank is full.
    burned = parent.burned + style.held_ticks * (trail % ACTION_COUNT >= Action.THRUST)
    rank = to_go + style.fuel_price * burned + style.damage_price * ship.damage
    index = claim(beam, ship, place, rank)
    if index >= 0:
        node = children_of(beam).nodes[index]
        node.burned, node.place, node.nearest = burned, place, nearest
        node.trail, node.beyond = trail, beyond
        _keep(world, node.snapshot)


@kernel
def _extend(beam: Beam, world: World) -> None:
    """Try the next action of the next parent."""
    index, action = beam.expanded // ACTION_COUNT, beam.expanded % ACTION_COUNT
    beam.expanded += 1
    parent, ship = parents_of(beam).nodes[beam.parents[index]], world.ship
    restore(world, address_of(parent.snapshot))
    waypoints, canisters = ship.waypoints, ship.canisters
    world.players[0].action = action
    for _ in range(beam.style.held_ticks):
        advance(world)
    trail = (beam.first_entry + index) * ACTION_COUNT + action
    if not world.over:
        has_collected = ship.waypoints != waypoints or ship.canisters != canisters
        _offer(beam, world, parent, trail, has_collected)
    elif world.players[0].outcome == Outcome.WIN:
        cost = cost_of(beam.weights, world.objectives[0], world.objectives[1], world.objectives[2])
        if cost < beam.best_cost:
            beam.best_cost, beam.best_trail, beam.best_end = cost, trail, world.tick
            beam.last_tick = world.tick + _GRACE_TICKS


@kernel
def _descend(beam: Beam) -> None:
    beam.depth += 1
    beam.tick += beam.style.held_ticks
    has_room = beam.first_entry + 2 * MAX_WIDTH <= TRAIL_LENGTH
    if parents_of(beam).count and beam.tick < beam.last_tick and has_room:
        open_layer(beam)
    else:
        beam.finished = True


@kernel
def _plant_root(beam: Beam, world: World) -> None:
    beam.depth = beam.first_entry = beam.parent_count = 0
    beam.phase, beam.tick = Phase.EXPAND, world.tick
    layer = parents_of(beam)
    layer.count, layer.ranks[0], root = 1, 0.0, layer.nodes[0]
    _keep(world, root.snapshot)
    root.burned, root.place = 0, next_place(beam.chart, world.ship, 0)
    root.beyond = length_beyond(beam.chart, world.ship, root.place)
    root.nearest = join(track_at(beam.guide), world.ship, world.tick) if beam.guide else 0
    open_layer(beam)


@kernel
def _follow_track(beam: Beam, world: World) -> None:
    """Play one tick of an approach or a trace."""
    restore(world, address_of(beam.cursor))
    track, tick = track_at(beam.track), world.tick
    if beam.phase == Phase.TRACE:
        copy_bytes(address_of(track.poses[tick].ship), address_of(world.ship), _SHIP_SIZE)
        thrusts = track.actions[tick] >= Action.THRUST
        track.poses[tick + 1].burned = track.poses[tick].burned + thrusts
    if world.over or (beam.phase == Phase.TRACE and tick == track.end):
        beam.finished = True
    elif beam.phase == Phase.APPROACH and tick == beam.root_tick:
        _plant_root(beam, world)
    else:
        world.players[0].action = track.actions[tick]
        advance(world)
        _keep(world, beam.cursor)


@entry("the pilot")
def search(beam: Beam, model: Model, snapshot: Status, iterations: int) -> None:
    """An iteration is one held action, or that many ticks along a track."""
    world, held_ticks = _world_at(address_of(model)), beam.style.held_ticks
    if beam.fresh:
        restore(world, address_of(snapshot))
        _keep(world, beam.origin)
        _keep(world, beam.cursor)
        beam.fresh, beam.phase = False, Phase.APPROACH
        beam.best_cost, beam.best_end = math.inf, beam.root_tick
    last_step = world.steps + beam.calls_left
    for _ in range(iterations):
        if beam.finished or world.steps + held_ticks > last_step:
            return
        beam.iterations += 1
        if beam.phase == Phase.EXPAND:
            _extend(beam, world)
            if beam.expanded == beam.parent_count * ACTION_COUNT:
                _descend(beam)
        else:
            for _ in range(held_ticks):
                if beam.phase != Phase.EXPAND and not beam.finished:
                    _follow_track(beam, world)


@entry("the pilot")
def conclude(beam: Beam, track: Track) -> None:
    """Write the best flight of the pass into an empty track, and get ready to trace it."""
    approach, trail = track_at(beam.track), beam.best_trail
    copy_bytes(address_of(track.actions), address_of(approach.actions), beam.root_tick)
    for tick in range(beam.best_end - 1, beam.root_tick - 1, -1):
        track.actions[tick] = trail % ACTION_COUNT
        if (tick - beam.root_tick) % beam.style.held_ticks == 0:
            trail = beam.trail[trail // ACTION_COUNT]
    track.end = beam.best_end
    copy_bytes(address_of(beam.cursor), address_of(beam.origin), _SNAPSHOT_SIZE)
    beam.track, beam.phase, beam.finished = address_of(track), Phase.TRACE, False
