"""How games look: every state becomes one list of shapes, which any front end can draw."""

from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

Form = Literal["square", "circle", "diamond", "triangle", "ring"]


class Look(BaseModel):
    """How one type of sprite is shown. Agents are never sent these."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    color: Annotated[str, Field(pattern=r"^#[0-9a-f]{6}$")]
    shape: Form
    scale: Annotated[float, Field(ge=0, le=1)] = 1.0
    """The share of the sprite's rectangle that it fills. At 0 it is not drawn."""


class Shape(NamedTuple):
    """A form that fills a rectangle, measured in cells from the top left of the board."""

    form: Form
    color: str
    x: float
    y: float
    width: float
    height: float
