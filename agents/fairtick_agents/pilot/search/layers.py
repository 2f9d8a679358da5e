"""Keeps a beam's layers: the best flight of each cell, and the best of those as parents."""

import math

from fairtick_agents.pilot.search.layout import (
    ACTION_COUNT,
    BIN_COUNT,
    SLOT_COUNT,
    Beam,
    Layer,
)
from fairtick_games.core.chance import draw_bits, mix
from fairtick_games.core.compiled import inlined, kernel
from fairtick_games.ptsp.engine.layout import Ship

_LEADERS_PIXELS = 16.0  # the most by which the best of them may rank behind
_BINS_PER_PIXEL = 8.0


@inlined
def parents_of(beam: Beam) -> Layer:
    return beam.layers[beam.depth & 1]


@inlined
def children_of(beam: Beam) -> Layer:
    return beam.layers[~beam.depth & 1]


@inlined
def _cell_of(beam: Beam, ship: Ship, place: int) -> int:
    style = beam.style
    shift = 1000 + (beam.salt & 1023) / 1024  # borders move, so that none is always in the way
    where = int(ship.x / style.pixel_cell + shift) << 16 | int(ship.y / style.pixel_cell + shift)
    speed = int(ship.vx / style.speed_cell + shift) << 16 | int(ship.vy / style.speed_cell + shift)
    heading = int(ship.dx / style.heading_cell + shift) << 16
    heading |= int(ship.dy / style.heading_cell + shift)
    return mix(mix(beam.salt, where << 32 | speed), heading << 8 | place)


@inlined
def claim(beam: Beam, ship: Ship, place: int, rank: float) -> int:
    """The index of the child that a state may fill, or -1 if its cell holds a better one."""
    layer, cell = children_of(beam), _cell_of(beam, ship, place)
    slot, key = beam.slots[cell & beam.slot_mask], cell >> 32
    if slot.key != key or slot.node >= layer.count:
        slot.key, slot.node = key, layer.count
        layer.count += 1
    elif layer.ranks[slot.node] <= rank:
        return -1
    layer.ranks[slot.node] = rank
    return slot.node


@kernel
def _favour_leaders(beam: Beam, layer: Layer) -> int:
    """Keep the flights that are furthest along the route in contention, and return the best.

    The estimate may rise at a pick-up, as the next leg comes into view, and the beam would then
    hover in front of it for ever.
    """
    best = leader = 0
    for index in range(layer.count):
        rank, lead = layer.ranks[index], layer.nodes[index].place - layer.nodes[leader].place
        if rank < layer.ranks[best]:
            best = index
        if lead > 0 or (lead == 0 and rank < layer.ranks[leader]):
            leader = index
    handicap = layer.ranks[leader] - layer.ranks[best] - _LEADERS_PIXELS * beam.style.pixel_price
    if handicap > 0:
        for index in range(layer.count):
            if layer.nodes[index].place == layer.nodes[leader].place:
                layer.ranks[index] -= handicap
    return best


@inlined
def _bin_of(beam: Beam, behind: float) -> int:
    return int(min(behind / beam.style.pixel_price * _BINS_PER_PIXEL, BIN_COUNT - 1))


@kernel
def _choose_parents(beam: Beam, layer: Layer, lowest: float) -> None:
    """Take the best `width` of a layer, to within one bin of a histogram of their ranks."""
    for number in range(BIN_COUNT):
        beam.bins[number] = 0
    for index in range(layer.count):
        beam.bins[_bin_of(beam, layer.ranks[index] - lowest)] += 1
    last, room = 0, beam.style.width
    while last < BIN_COUNT - 1 and beam.bins[last] < room:
        last, room = last + 1, room - beam.bins[last]
    beam.first_entry += beam.parent_count
    beam.parent_count = 0
    for index in range(layer.count):
        number = _bin_of(beam, layer.ranks[index] - lowest)
        if number < last or (number == last and room):
            room -= number == last
            beam.parents[beam.parent_count] = index
            beam.trail[beam.first_entry + beam.parent_count] = layer.nodes[index].trail
            beam.parent_count += 1


@kernel
def open_layer(beam: Beam) -> None:
    layer = parents_of(beam)
    best = _favour_leaders(beam, layer)
    _choose_parents(beam, layer, layer.ranks[best])
    if beam.best_cost == math.inf:
        beam.best_trail, beam.best_end = layer.nodes[best].trail, beam.tick
    children_of(beam).count = beam.expanded = 0
    # A new salt empties the table, of which a narrow beam uses only as much as stays in cache.
    beam.salt, beam.slot_mask = draw_bits(beam.chance, 48), 1023
    while beam.slot_mask < min(4 * ACTION_COUNT * beam.parent_count, SLOT_COUNT - 1):
        beam.slot_mask = 2 * beam.slot_mask + 1
