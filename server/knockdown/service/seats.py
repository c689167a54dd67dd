"""One client's way to the shared tables: who may come in, and what their key stands in for."""

from typing import Any

from knockdown.engine.errors import METHOD_NOT_FOUND, KnockdownError
from knockdown.service.links import links_for
from knockdown.tables.hall import Hall
from knockdown.tables.rights import forbidden
from knockdown.tables.rooms import Feed

NEEDING_THE_TOKEN = ("table.open", "table.upload")


def a_key_will_do(method: str) -> bool:
    """What a player's page needs besides its table: the game's forms, and reading a character."""
    return method.endswith(".describe") or method.startswith("character.")


class Seats:
    """`hall` is None on a service that keeps no tables, and `feed` over HTTP."""

    def __init__(self, hall: Hall | None, is_trusted: bool, key: str, host: str) -> None:
        self.feed: Feed | None = None
        self.key = key  # the last that was shown, in a header, in `service.hello` or at a table
        self.has_shown_a_key = False
        self._hall, self._is_trusted, self._host = hall, is_trusted, host

    async def call(self, method: str, params: Any) -> Any:
        if self._hall is None:
            raise KnockdownError(METHOD_NOT_FOUND, "This service keeps no tables: it was started with --no-tables.")
        if not self._is_trusted:
            raise forbidden("Another site's page cannot use this service's tables, unless --allow-origin names it.")
        result = await self._hall.call(method.removeprefix("table."), params, self.feed)
        if method not in NEEDING_THE_TOKEN:
            self.key, self.has_shown_a_key = params.key, True
        return links_for(params.url, self._host) if method == "table.link" else result

    async def holds_a_key(self, key: str | None = None) -> bool:
        """Looked up every time, since it may have been withdrawn."""
        key = key or self.key
        if not (self._hall and self._is_trusted and await self._hall.accepts(key)):
            return False
        self.key, self.has_shown_a_key = key, True
        return True
