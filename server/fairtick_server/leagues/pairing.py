"""Who meets whom in a league of two-player games. Neither results nor the file's order matter."""

from collections.abc import Collection, Iterable
from hashlib import blake2b
from heapq import nsmallest

Pair = tuple[str, str]


def opponents_each(entrants: int, wanted: int) -> int:
    """One more than wanted if both numbers are odd, since every pairing has two ends."""
    return max(0, min(entrants - 1, wanted + entrants * wanted % 2))


def pair_field(names: Collection[str], wanted: int, secret: bytes) -> list[Pair]:
    """Pairs in which everyone has `opponents_each` opponents, in rounds.

    The entrants are drawn into a circle, and each meets those at some drawn distances from it.
    Neighbours always meet, which connects the field.
    """
    circle = sorted(names, key=lambda name: _lot(secret, name))
    size, opponents = len(circle), opponents_each(len(circle), wanted)
    further = sorted(range(2, (size + 1) // 2), key=lambda distance: _lot(secret, distance))
    pairs = [
        (circle[place], circle[(place + distance) % size])
        for distance in [1, *further][: opponents // 2]
        for place in range(size)
    ]
    if opponents % 2:
        pairs += zip(circle[: size // 2], circle[size // 2 :], strict=True)
    return pairs


def top_up(
    names: Collection[str], paired: Iterable[Pair], wanted: int, secret: bytes
) -> list[Pair]:
    """Further pairs for a field that has changed, so that nobody has fewer than `wanted` opponents.

    Those with the fewest are chosen first, so a team's new entry takes over from its last.
    """
    met = {name: {name} for name in names}
    for first, second in paired:
        met[first].add(second)
        met[second].add(first)
    pairs = []
    for name in sorted(names, key=lambda name: (len(met[name]), _lot(secret, name))):
        if (missing := wanted + 1 - len(met[name])) > 0:
            strangers = (
                (len(met[other]), _lot(secret, name, other), other)
                for other in met.keys() - met[name]
            )
            for *_, other in nsmallest(missing, strangers):
                met[name].add(other)
                met[other].add(name)
                pairs.append((name, other))
    return pairs


def _lot(secret: bytes, *about: str | int) -> bytes:
    # Keyed, because the pairing is public while the secret still guards the matches' keys.
    return blake2b(repr(about).encode(), key=secret, digest_size=8, person=b"pairing").digest()
