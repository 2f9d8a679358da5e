"""Sorting, filtering and paging a league's entrants, as the address asks."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, Literal, NamedTuple

from fastapi import Depends, Query

from fairtick.errors import unknown_name
from fairtick.results import Standing
from fairtick_server.errors import InvalidError

PAGE_ROWS = 200
Order = Literal["asc", "desc"]
SortKey = Callable[[Standing], Any]


class Listing(NamedTuple):
    rows: list[Standing]
    sort: str
    order: Order
    page: int
    pages: int


class Wanted(NamedTuple):
    find: str
    sort: str
    order: Order | None
    page: int

    def apply(
        self, standings: Sequence[Standing], keys: Mapping[str, SortKey], size: int = PAGE_ROWS
    ) -> Listing:
        """Any of `keys` starts from the most; a row for which it is None always comes last."""
        rising: dict[str, SortKey] = {
            "rank": lambda row: row.rank,
            "agent": lambda row: row.agent.casefold(),
        }
        key = {**keys, **rising}.get(self.sort)
        if key is None:
            raise InvalidError(unknown_name("column", self.sort, [*rising, *keys]))
        order = self.order or ("asc" if self.sort in rising else "desc")
        names = [name.strip() for name in self.find.casefold().split(",") if name.strip()] or [""]
        found = [row for row in standings if any(name in row.agent.casefold() for name in names)]
        rows = sorted(
            (row for row in found if key(row) is not None), key=key, reverse=order == "desc"
        )
        rows += [row for row in found if key(row) is None]
        pages = max(1, math.ceil(len(rows) / size))
        page = min(self.page, pages)
        return Listing(rows[(page - 1) * size : page * size], self.sort, order, page, pages)


async def _wanted(
    find: Annotated[str, Query(max_length=1000)] = "",
    sort: str = "rank",
    order: Order | None = None,
    page: Annotated[int, Query(ge=1)] = 1,
) -> Wanted:
    return Wanted(find, sort, order, page)


WantedRows = Annotated[Wanted, Depends(_wanted)]
