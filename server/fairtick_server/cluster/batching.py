"""Submitting orders to Dask several at a time, which costs it little more than one."""

import asyncio
import secrets
from typing import Any

from fairtick_server.cluster.versions import own_versions
from fairtick_server.cluster.worker import play_order
from fairtick_server.leagues.pools import WithdrawnError

_GATHER_SECONDS = 0.003


class Batcher:
    def __init__(self, client: Any) -> None:
        self._client = client
        self._waiting: dict[tuple[str, ...], list[tuple[bytes, asyncio.Future[Any]]]] = {}

    async def submit(self, sealed: bytes, workers: list[str]) -> Any:
        """Returns Dask's future of `play_order`, which only these workers may run."""
        loop, choices = asyncio.get_running_loop(), tuple(workers)
        if choices not in self._waiting:
            self._waiting[choices] = []
            loop.call_later(_GATHER_SECONDS, self._flush, choices)
        self._waiting[choices].append((sealed, submitted := loop.create_future()))
        return await submitted

    def _flush(self, choices: tuple[str, ...]) -> None:
        batch = [each for each in self._waiting.pop(choices) if not each[1].cancelled()]
        try:
            futures = self._client.map(
                play_order,
                [own_versions()] * len(batch),
                [sealed for sealed, _ in batch],
                key=[f"match-{secrets.token_hex(16)}" for _ in batch],
                workers=list(choices),
            )
        except Exception as error:
            for _, submitted in batch:
                submitted.set_exception(WithdrawnError(f"The scheduler went away: {error}"))
        else:
            for (_, submitted), future in zip(batch, futures, strict=True):
                submitted.set_result(future)
