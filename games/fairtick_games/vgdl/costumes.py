"""Gives each sprite type a form of its own, so that any game is legible without its images.

A type's part in the rules says whether it is a floor, a wall, terrain or a figure. A word in its
name may then suggest a form; otherwise it takes the least worn one that suits its part.
"""

import re
from collections import Counter
from collections.abc import Sequence

from fairtick_games.core.layout import Category
from fairtick_games.forms import FORMS, TILES, TURNING, variant
from fairtick_games.shapes import Costume, Look, mix
from fairtick_games.vgdl.definition import Definition
from fairtick_games.vgdl.engine.codes import Behaviour, Effect
from fairtick_games.vgdl.forecast import forecast
from fairtick_games.vgdl.looks import COLORS

# A form, its colour where the game names none, and the words besides its own that suggest it.
_VOCABULARY = """
    brick     DARKGRAY    wall
    bars      LIGHTGRAY   gate fence barrier cage
    waves     BLUE        water sea pond river lake ocean
    waves     RED         lava
    earth     BROWN       dirt soil mud sand ground land
    grass     GREEN       pen meadow lawn
    ice       LIGHTBLUE   snow
    cracks    GRAY        crack thin ruin
    paving    GRAY        pavement street road highway path channel
    planks    BROWN       log ladder bridge
    door      GREEN       exit tunnel entrance
    flag      GREEN       goal finish
    target    RED
    ring      LIGHTBLUE   portal buoy
    hole      BROWN       pit burrow den lair nest
    mound     BROWN       molehill
    house     LIGHTORANGE cabin home city cellar tower
    letter    RED         letterbox
    crate     ORANGE      box parcel
    chest     GOLD        treasure
    rock      GRAY        boulder stone reef
    gem       LIGHTBLUE   diamond crystal jewel
    coin      GOLD        gold money
    heart     RED         health life
    key       GOLD
    lantern   GOLD        lamp
    flask     PINK        potion
    drop      BLUE        pool sleet
    apple     RED         fruit food
    flower    PINK        blossom garden watered
    sprout    GREEN       seed plant
    tree      GREEN       forest bush
    cloud     LIGHTGRAY   squall
    flame     ORANGE      fire
    burst     ORANGE      explosion
    snowflake WHITE       frost
    spikes    LIGHTGRAY   spike trap
    bomb      GRAY
    shield    LIGHTBLUE   armour armor
    button    YELLOW      switch trigger
    boat      WHITE       yacht rival
    car       YELLOW      truck van cab
    bug       GREEN       ant beetle spider crab scorpion
    wasp      YELLOW      bee
    fox       ORANGE      wolf dog cat
    bear      BROWN       mole
    imp       RED         monster enemy alien
    skull     WHITE       zombie skeleton
    person    LIGHTORANGE citizen kid npc
    chevron   YELLOW      boomerang homing gust wind
    blade     LIGHTGRAY   sword shovel pickaxe
    comet     YELLOW      bullet pellet
    circle    WHITE       ball egg bubble crumb pearl
"""
_ROWS = [line.split() for line in _VOCABULARY.strip().splitlines()]
_Suggestion = tuple[str, str | None]  # a form, and its natural colour
_WORDS: dict[str, _Suggestion] = {
    **{form: (form, None) for form in FORMS},
    **{word: (form, COLORS[color]) for form, color, *words in _ROWS for word in (form, *words)},
}
_SHORTEST_PART = 4  # a shorter word must stand alone, or after a colour: a giant is no ant
_NAME_PART = re.compile(rf"(?:{'|'.join(COLORS).lower()})|[A-Z]?[a-z]+")

_WALLS = ("brick", "block")
_TERRAIN = ("paving", "mesh", "earth", "planks", "grass", "ice")
_MISSILES = ("dart", "comet", "arrow", "chevron")
_FLASHES = ("spark", "burst", "snowflake")
_FIGURES = {
    "diamond": ("gem", "coin", "star", "heart", "diamond", "flask"),
    "ring": ("ring", "door", "target", "flag", "hole"),
    "triangle": ("ghost", "imp", "blob", "urchin", "robot", "bug", "bat", "skull"),
    "square": ("hexagon", "circle", "crate", "triangle", "cross", "diamond", "button", "star"),
    "circle": ("hero",),
}
"""By the plain form of the type's look."""
_KIN = {
    "apple": ("apple", "pear", "mushroom", "carrot"),
    "imp": ("imp", *_FIGURES["triangle"]),
    "brick": _WALLS,
}
"""Forms that can stand in for one that is already worn."""
_BLOCKING = (Effect.STEP_BACK, Effect.UNDO_ALL, Effect.WALL_STOP, Effect.WALL_BOUNCE)
_TERRAIN_SHARE = 0.06
_FLOOR, _SHADOW = "#1c202b", "#0f2440"
_LEAST_BRIGHTNESS = 125


def dress(rules: Definition, legend: Sequence[Look]) -> dict[int, Costume]:
    """For each type that can be seen in this level, by its index."""
    placed = Counter(index for index, _ in rules.sprites)
    present = sorted(forecast(rules).present)
    seen = [index for index in present if legend[index].scale or rules.types[index].avatar]
    by_name = [_named_form(look.name) for look in legend]
    suggestions = {index: _suggestion(rules, by_name, index) for index in seen}
    worn: Counter[str] = Counter()
    costumes = {}
    # Those that ask for a form get it before it can be handed to another.
    for index in sorted(seen, key=lambda each: suggestions[each] is None):
        look, share = legend[index], placed[index] / (rules.columns * rules.rows)
        asked, natural = suggestions[index] or (None, None)
        form = min(_suitable(rules, index, look, share, asked), key=worn.__getitem__)
        is_named = look.color in COLORS.values() and form != "floor"
        plain = _FLOOR if form == "floor" else look.color
        color = _toned(rules, index, form, look.color if is_named else natural or plain)
        costumes[index] = Costume(look.name, variant(form, worn[form]), color)
        worn[form] += form != "floor"
    return dict(sorted(costumes.items(), key=lambda item: not rules.types[item[0]].avatar))


def is_tile(costume: Costume) -> bool:
    return costume.form.partition(" ")[0] in TILES


def _named_form(name: str) -> _Suggestion | None:
    parts, whole = {part.lower() for part in _NAME_PART.findall(name)}, name.lower()
    found = [
        word for word in _WORDS if word in parts or (len(word) >= _SHORTEST_PART and word in whole)
    ]
    # The last word of a name says what it is: a firewall is a wall.
    last = max(found, key=lambda word: (whole.rfind(word) + len(word), len(word)), default="")
    return _WORDS.get(last)


def _suggestion(
    rules: Definition, by_name: Sequence[_Suggestion | None], index: int
) -> _Suggestion | None:
    """From the type's own name, or else from its nearest ancestor's."""
    if rules.types[index].avatar:
        return None
    lineage = [at for at, each in enumerate(rules.types) if by_name[at] and index in each.family]
    if not lineage:
        return None
    return by_name[min(lineage, key=lambda at: len(rules.types[at].family))]


def _suitable(
    rules: Definition, index: int, look: Look, share: float, asked: str | None
) -> Sequence[str]:
    kind = rules.types[index]
    effects = {
        rules.interactions[number].effect
        for first, second, number in rules.collisions
        if index in rules.types[first].family or index in rules.types[second].family
    }
    is_scenery = kind.category == Category.IMMOVABLE
    if is_scenery and index and not effects and (any(kind.hidden) or share > 0.5):
        return ("floor",)
    if asked in TURNING and kind.static:
        asked = "circle"
    if asked == "waves" and not is_scenery and kind.behaviour == Behaviour.DRIFT:
        asked = "drop"
    if asked and asked != "hero":
        return _KIN.get(asked, (asked,))
    if is_scenery and look.scale > 0.9:
        if _blocks_an_avatar(rules, index):
            return _WALLS
        if share > _TERRAIN_SHARE:
            return _TERRAIN if effects else ("floor",)
    if kind.behaviour in (Behaviour.FLICKER, Behaviour.SPREADER):
        return _FLASHES
    if kind.oriented and look.shape == "square":
        return _MISSILES
    return _FIGURES[look.shape]


def _blocks_an_avatar(rules: Definition, index: int) -> bool:
    return any(
        rules.interactions[number].effect in _BLOCKING
        and index in rules.types[second].family
        and any(rules.types[member].avatar for member in rules.types[first].family)
        for first, second, number in rules.collisions
    )


def _toned(rules: Definition, index: int, form: str, color: str) -> str:
    """Ground is dark and figures are light, whatever colours the game gives them."""
    if form == "floor":
        return mix(color, _FLOOR, 0.85)
    if form in (*_WALLS, "bars"):
        return _at_least(color, 75)
    if form in TILES and rules.types[index].static:
        return mix(color, _SHADOW, 0.28 + 0.36 * _brightness(color) / 255)
    return _at_least(color, _LEAST_BRIGHTNESS)


def _at_least(color: str, brightness: float) -> str:
    own = _brightness(color)
    return mix(color, "#ffffff", (brightness - own) / (255 - own)) if own < brightness else color


def _brightness(color: str) -> float:
    red, green, blue = bytes.fromhex(color[1:])
    return 0.3 * red + 0.55 * green + 0.15 * blue
