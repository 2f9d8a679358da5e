"""A match's chance, all derived from its secret key by keyed BLAKE2.

Revealing one derived value says nothing about the key or about any other value.
"""

from collections.abc import Sequence
from hashlib import blake2b


def secret_of(seed: int | str) -> bytes:
    """The secret that a run's or a single match's keys come from."""
    return blake2b(str(seed).encode(), digest_size=32, person=b"secret").digest()


def match_key(
    secret: bytes, game: str, level: int, repeat: int, weights: Sequence[float] = ()
) -> bytes:
    """The key of one play of a level. All entrants share it, which pairs their results."""
    play = "\n".join(map(str, (game, level, repeat, *weights))).encode()
    return blake2b(play, key=secret, digest_size=32, person=b"match").digest()


def tick_seed(key: bytes, tick: int) -> int:
    return _derive(key, b"tick", tick)


def agent_seed(key: bytes, seat: int) -> int:
    return _derive(key, b"agent", seat)


def _derive(key: bytes, purpose: bytes, index: int) -> int:
    digest = blake2b(index.to_bytes(8), key=key, digest_size=8, person=purpose).digest()
    return int.from_bytes(digest)
