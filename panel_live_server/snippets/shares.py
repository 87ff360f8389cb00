"""Share links. Their keys are stored, not derived from the token, so they last until they expire or are revoked."""

import secrets
from dataclasses import astuple, dataclass, field
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from .model import now

if TYPE_CHECKING:
    from .store import Store

PREFIX = "s."


@dataclass(frozen=True)
class Share:
    snippet_id: str
    expires_at: str
    created_at: str = field(default_factory=now)
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    key: str = field(default_factory=lambda: PREFIX + secrets.token_hex(24))

    @property
    def seconds_left(self) -> float:
        return (datetime.fromisoformat(self.expires_at) - datetime.now(UTC)).total_seconds()


class Shares:
    def __init__(self, store: "Store") -> None:
        self._store = store

    async def add(self, share: Share) -> None:
        await self._store.use(lambda db: db.execute("DELETE FROM shares WHERE expires_at < ?", (now(),)))
        await self._store.use(lambda db: db.execute("INSERT INTO shares VALUES (?, ?, ?, ?, ?)", astuple(share)))

    async def current(self, snippet_id: str = "") -> list[Share]:
        sql = "SELECT * FROM shares WHERE ? IN ('', snippet_id) AND expires_at > ? ORDER BY created_at DESC"
        return await self._store.use(lambda db: [Share(**row) for row in db.execute(sql, (snippet_id, now()))])

    async def opened_by(self, key: str, snippet_id: str) -> Share | None:
        shares = await self.current(snippet_id) if snippet_id else []
        return next((each for each in shares if secrets.compare_digest(each.key.encode(), key.encode())), None)

    async def remove(self, id: str) -> bool:
        return await self._store.use(lambda db: db.execute("DELETE FROM shares WHERE id = ?", (id,)).rowcount > 0)
