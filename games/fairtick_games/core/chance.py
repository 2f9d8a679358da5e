"""The 48-bit linear congruential generator that `java.util.Random` documents, and a bit mixer."""

import math

from fairtick_games.core.compiled import kernel
from fairtick_games.core.layout import SEED_MASK, Generator

_MULTIPLIER = 0x5DEECE66D
_INCREMENT = 11


@kernel
def reseed(generator: Generator, seed: int) -> None:
    generator.state = (seed ^ _MULTIPLIER) & SEED_MASK


@kernel
def draw_bits(generator: Generator, count: int) -> int:
    generator.state = ((generator.state * _MULTIPLIER & SEED_MASK) + _INCREMENT) & SEED_MASK
    return generator.state >> (48 - count)


@kernel
def draw_float(generator: Generator) -> float:
    """Uniform in [0, 1), to 24 bits, in one step."""
    return draw_bits(generator, 24) / (1 << 24)


@kernel
def draw_double(generator: Generator) -> float:
    """Uniform in [0, 1), to 53 bits, in two steps."""
    high = draw_bits(generator, 26)
    return ((high << 27) + draw_bits(generator, 27)) / (1 << 53)


@kernel
def draw_below(generator: Generator, bound: int) -> int:
    """Uniform in range(bound)."""
    bits = draw_bits(generator, 31)
    if bound & (bound - 1) == 0:
        return bound * bits >> 31
    while bits - bits % bound + bound > 1 << 31:
        bits = draw_bits(generator, 31)
    return bits % bound


@kernel
def draw_normal(generator: Generator) -> float:
    """Standard normal, by Marsaglia's polar method."""
    while True:
        x, y = 2 * draw_float(generator) - 1, 2 * draw_float(generator) - 1
        square = x * x + y * y
        if 0 < square < 1:
            return x * math.sqrt(-2 * math.log(square) / square)


@kernel
def mix(digest: int, value: int) -> int:
    """Fold `value` into a 64-bit hash. Replays store the results, so this must never change."""
    digest = (digest ^ value) * 0x2545F4914F6CDD1D
    digest = (digest ^ (digest >> 32 & 0xFFFFFFFF)) * 0x369DEA0F31A53F85
    return digest ^ (digest >> 29 & 0x7FFFFFFFF)
