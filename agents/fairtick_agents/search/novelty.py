"""Describes states by atoms, and tells whether a state is the first to make some of them true.

Atoms and pairs are remembered by hash, so on rare occasions a new one is taken for an old one.
"""

from fairtick_agents.search.features import cell_of
from fairtick_agents.search.width_layout import TABLE_BITS, Atoms, Width, WidthSearch
from fairtick_games.core.chance import mix
from fairtick_games.core.compiled import kernel
from fairtick_games.core.layout import ALL_CATEGORIES, HIDING_SHIFT, MAX_TYPES, NO_SCENERY, Model
from fairtick_games.core.model import survey

_PLACE, _CONDITION, _SCORE, _RESOURCE = range(MAX_TYPES + 1, MAX_TYPES + 5)
_FACING_STEPS = 8
_SPREAD = 0x2545F4914F6CDD1D


@kernel
def _add(atoms: Atoms, subject: int, first: int, second: int) -> None:
    atoms.hashes[atoms.count] = mix(subject << 48, first << 24 ^ second)
    atoms.count += 1


@kernel
def describe(search: WidthSearch, model: Model, atoms: Atoms) -> None:
    report = search.report
    survey(model, ALL_CATEGORIES | NO_SCENERY | 1 << HIDING_SHIFT + search.seat, report)
    avatar, atoms.count = report.avatars[search.seat], 0
    # The exact place and facing, since an avatar may need several ticks to reach the next cell.
    facing = mix(
        int(avatar.facing_x * _FACING_STEPS) << 8, int(avatar.facing_y * _FACING_STEPS) & 255
    )
    _add(atoms, _PLACE, avatar.x ^ facing >> 24, avatar.y)
    _add(atoms, _CONDITION, avatar.type, avatar.health)
    if search.score_atoms:
        _add(atoms, _SCORE, 0, model.players[search.seat].score)
    for resource in range(MAX_TYPES):
        if avatar.resources[resource]:
            _add(atoms, _RESOURCE, resource, avatar.resources[resource])
    atoms.about_avatar = atoms.count
    scale = 1 / model.block
    for index in range(report.count):
        sighting = report.sightings[index]
        _add(atoms, sighting.type + 1, cell_of(sighting.x, scale), cell_of(sighting.y, scale))


@kernel
def _is_first(search: WidthSearch, key: int) -> bool:
    """Whether this move has not met the key before. From now on it has."""
    slot = key * _SPREAD >> 64 - TABLE_BITS & (1 << TABLE_BITS) - 1
    first = search.seen[slot] != search.stamp
    search.seen[slot] = search.stamp
    return first


@kernel
def _pairs_are_new(search: WidthSearch, atoms: Atoms, index: int) -> bool:
    everything = search.width == Width.PAIR or index < atoms.about_avatar
    new = False
    for other in range(atoms.count if everything else atoms.about_avatar):
        if other != index:
            new |= _is_first(search, atoms.hashes[index] ^ atoms.hashes[other])
    return new


@kernel
def _was_true(parent: Atoms, atom: int, start: int) -> int:
    """Look a little way on in the parent's list. Returns the place after the atom, or -1."""
    for place in range(start, min(start + 4, parent.count)):
        if parent.hashes[place] == atom:
            return place + 1
    return -1


@kernel
def is_novel(search: WidthSearch, atoms: Atoms, parent: Atoms) -> bool:
    """Record what the state makes true. Only what did not hold in its parent can be new.

    Both lists come in much the same order. An atom that is missed in the parent's is merely
    tested for nothing.
    """
    novel, cursor, shift = False, 0, parent.count - atoms.count
    for index in range(atoms.count):
        atom = atoms.hashes[index]
        place = _was_true(parent, atom, cursor)
        if place < 0:
            # After a run of changes, the lists are likely to line up from one end or the other.
            place = max(
                _was_true(parent, atom, index), _was_true(parent, atom, max(index + shift, 0))
            )
        if place >= 0:
            cursor = place
            continue
        novel |= _is_first(search, atom)
        if search.width != Width.ATOM:
            novel |= _pairs_are_new(search, atoms, index)
    return novel
