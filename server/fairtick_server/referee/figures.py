"""Reading what an agent attached to its moves."""

from pydantic import model_validator

from fairtick.protocol import Figures

# The JSON parser stops at 200, and a replay wraps figures in a few levels more: so without a
# limit, an agent could make its match's replay unreadable.
MAX_FIGURE_DEPTH = 100


class SentFigures(Figures):
    @model_validator(mode="after")
    def _is_shallow(self) -> "SentFigures":
        nests: list[dict[str, object] | list[object]] = [*self.moves.values()]
        for _ in range(MAX_FIGURE_DEPTH):
            contents = (each.values() if isinstance(each, dict) else each for each in nests)
            nests = [item for items in contents for item in items if isinstance(item, dict | list)]
            if not nests:
                return self
        raise ValueError(f"a move's figures may nest {MAX_FIGURE_DEPTH} deep at most")
