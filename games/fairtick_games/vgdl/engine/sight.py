"""What can be seen of a world from outside."""

from fairtick_games.core.chance import mix
from fairtick_games.core.compiled import kernel
from fairtick_games.core.layout import (
    HIDING_SHIFT,
    MAX_TYPES,
    NO_SCENERY,
    AvatarReport,
    Category,
    Survey,
)
from fairtick_games.vgdl.engine.codes import NoteKey
from fairtick_games.vgdl.engine.containers import recall
from fairtick_games.vgdl.engine.layout import DEAD, PRESENT, Sprite, World
from fairtick_games.vgdl.engine.life import sprite_digest
from fairtick_games.vgdl.engine.motion import truncate

_FRACTION_SCALE = 4096  # digests round reals, whose last bit may differ between math libraries


@kernel
def _is_alive(world: World, slot: int) -> bool:
    return world.fates[slot] & (PRESENT | DEAD) == PRESENT


@kernel
def publish_players(world: World) -> None:
    for seat in range(world.player_count):
        player, avatar = world.players[seat], world.sprites[world.avatars[seat]]
        alive = _is_alive(world, avatar.slot)
        player.action_list = world.kinds[avatar.type].action_list if alive else 0
        player.x, player.y = avatar.x, avatar.y
        world.objectives[seat] = player.score


@kernel
def _report_avatar(world: World, avatar: Sprite, report: AvatarReport) -> None:
    kind = world.kinds[avatar.type]
    report.alive = _is_alive(world, avatar.slot)
    report.type = avatar.type if avatar.slot else -1
    report.x, report.y = avatar.x, avatar.y
    report.facing_x, report.facing_y = avatar.facing_x, avatar.facing_y
    report.speed = avatar.speed
    report.health, report.health_limit = avatar.health, kind.health_limit
    peak = recall(world, avatar, NoteKey.PEAK_HEALTH, kind.max_health)
    report.max_health = max(peak, avatar.health)
    for resource in range(MAX_TYPES):
        report.resources[resource] = 0
    index = avatar.notes
    while index:
        note = world.notes[index]
        if note.key < MAX_TYPES:
            report.resources[note.key] = note.value
        index = note.next


@kernel
def take_survey(world: World, report: Survey, request: int) -> None:
    count = 0
    for sprite_type in range(world.type_count):
        population, kind = world.populations[sprite_type], world.kinds[sprite_type]
        unwanted = kind.hidden & request >> HIDING_SHIFT or (kind.scenery and request & NO_SCENERY)
        if unwanted or not population.count:
            continue
        # Having been fired is all that can make two sprites of a type differ in category.
        fired = Category.FROM_AVATAR.value if kind.category == Category.MOVABLE else kind.category
        slot = population.first if request & (1 << kind.category | 1 << fired) else 0
        while slot:
            sprite, sighting = world.sprites[slot], report.sightings[count]
            sighting.category = fired if sprite.from_avatar else kind.category
            sighting.type, sighting.id = sprite_type, sprite.id
            sighting.x, sighting.y = sprite.x, sprite.y
            count += world.fates[slot] & PRESENT & request >> sighting.category
            slot = sprite.next_of_type
    report.count = count
    if request >> Category.AVATAR & 1:
        for seat in range(world.player_count):
            _report_avatar(world, world.sprites[world.avatars[seat]], report.avatars[seat])


@kernel
def _avatar_digest(world: World, avatar: Sprite) -> int:
    digest = mix(mix(sprite_digest(avatar), avatar.health), _is_alive(world, avatar.slot))
    for value in (avatar.facing_x, avatar.facing_y, avatar.speed):
        digest = mix(digest, truncate(value * _FRACTION_SCALE))
    index = avatar.notes
    while index:
        note = world.notes[index]
        if note.key < MAX_TYPES and note.value:
            digest ^= mix(note.key + 1, note.value << 16)
        index = note.next
    return digest


@kernel
def take_fingerprint(world: World) -> int:
    digest = world.fixed_digest
    for slot in range(world.first_live_slot, world.slot_end):
        if world.fates[slot] & PRESENT:
            digest += sprite_digest(world.sprites[slot])
    for seat in range(world.player_count):
        if world.avatars[seat]:
            digest = mix(digest, _avatar_digest(world, world.sprites[world.avatars[seat]]))
    return digest
