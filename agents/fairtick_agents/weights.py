"""How much each objective counts."""

import math

Weights = tuple[float, ...]


def shares(weights: Weights | None, count: int) -> Weights:
    """The weights, scaled to sum to 1. Without any, all objectives count alike."""
    if weights is None:
        return (1 / count,) * count
    if len(weights) != count or min(weights) < 0 or not 0 < sum(weights) < math.inf:
        raise ValueError(f"{weights} is not {count} weights, none negative and one above zero")
    return tuple(weight / sum(weights) for weight in weights)
