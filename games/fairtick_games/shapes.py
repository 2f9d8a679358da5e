"""How games look: every state becomes one list of shapes, which any front end can draw."""

from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

BACKGROUND = "#14171f"
MAX_NAME_LENGTH = 2000

PlainForm = Literal["square", "circle", "diamond", "triangle", "ring"]


class Look(BaseModel):
    """What a game's files say of one type of sprite. Agents are never sent these.

    A league's fingerprint covers its looks, so how they are drawn is left to a `Costume`.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: Annotated[str, Field(max_length=MAX_NAME_LENGTH)]
    color: Annotated[str, Field(pattern=r"^#[0-9a-f]{6}$")]
    shape: PlainForm
    scale: Annotated[float, Field(ge=0, le=1)] = 1.0
    """The share of the sprite's rectangle that it fills. At 0 it is not drawn."""


class Costume(NamedTuple):
    """How one kind of thing is drawn."""

    name: str
    form: str
    color: str


class Shape(NamedTuple):
    """One of `forms.FORMS` that fills a rectangle, measured in cells from the board's top left."""

    form: str
    color: str
    x: float
    y: float
    width: float
    height: float
    angle: int = 0
    """Degrees by which the form is turned clockwise within its rectangle."""


Layer = tuple[Shape, ...]
"""Shapes that may be drawn in any order."""


class Gauge(NamedTuple):
    """Something that a player has, such as health or fuel."""

    name: str
    value: float
    limit: float


def centred(costume: Costume, x: float, y: float, side: float, angle: int = 0) -> Shape:
    """Around the middle of the cell at `x` and `y`."""
    margin = (1 - side) / 2
    return Shape(costume.form, costume.color, x + margin, y + margin, side, side, angle)


def mix(color: str, other: str, share: float) -> str:
    """`color` with a share of `other`."""
    pairs = zip(bytes.fromhex(color[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(own + (added - own) * share) for own, added in pairs).hex()
