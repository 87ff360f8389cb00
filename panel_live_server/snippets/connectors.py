"""Secret MCP URLs, for a hosted client that is given only a URL. Only a hash of each secret is kept."""

import hashlib
import secrets
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .model import now

if TYPE_CHECKING:
    from .store import Store


@dataclass(frozen=True)
class Connector:
    id: str
    name: str
    username: str
    """Who made it, and as whom its calls are authorized."""
    created_at: str


class Connectors:
    def __init__(self, store: "Store") -> None:
        self._store = store

    async def add(self, name: str, username: str) -> tuple[Connector, str]:
        made, secret = Connector(secrets.token_hex(4), name, username, now()), secrets.token_urlsafe(32)
        row = (*vars(made).values(), _hash(secret))
        await self._store.use(lambda db: db.execute("INSERT INTO connectors VALUES (?, ?, ?, ?, ?)", row))
        return made, secret

    async def find(self, secret: str | None = None) -> list[Connector]:
        """All of them, or the one with this secret."""
        sql = "SELECT id, name, username, created_at FROM connectors WHERE hash = ifnull(?, hash) ORDER BY created_at"
        wanted = None if secret is None else _hash(secret)
        return await self._store.use(lambda db: [Connector(**row) for row in db.execute(sql, (wanted,))])

    async def remove(self, id: str) -> bool:
        return await self._store.use(lambda db: db.execute("DELETE FROM connectors WHERE id = ?", (id,)).rowcount > 0)


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
