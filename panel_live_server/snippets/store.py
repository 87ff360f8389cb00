"""Snippets in SQLite. One thread owns the connection, so the event loop never waits for the disk."""

import asyncio
import json
import sqlite3
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any, TypeVar

from ..errors import Failure
from . import schema, search
from .model import METHODS, Snippet, now

T = TypeVar("T")
_LISTS = ("requirements", "extensions")


class Store:
    """Opens the file at first use, and tries again at each use if it could not."""

    def __init__(self, path: Path, changed: Callable[[str, str], None] = lambda action, id: None) -> None:
        """`changed` is told of each shown snippet that is "added", "changed" or "deleted"."""
        self._changed = changed
        self.path = path
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="pls-store")
        self._db: sqlite3.Connection | None = None

    async def use(self, work: Callable[[sqlite3.Connection], T]) -> T:
        def on_thread() -> T:
            try:
                self._db = self._db or schema.connect(self.path)
                return work(self._db)
            except (sqlite3.Error, OSError) as error:
                raise Failure.unavailable(f"The database {self.path} cannot be used: {error}.") from None

        return await asyncio.get_running_loop().run_in_executor(self._thread, on_thread)

    async def _select(self, clause: str, *values: object) -> Snippet | None:
        row = await self.use(lambda db: db.execute(f"SELECT * FROM snippets WHERE {clause}", values).fetchone())
        return _from_row(row) if row else None

    async def get(self, id: str) -> Snippet | None:
        return await self._select("id = ?", id)

    async def by_prefix(self, start: str) -> Snippet | None:
        """The one snippet whose id starts so. None if there are several."""
        return await self._select("id >= ? AND id < ? || '~' GROUP BY 1 = 1 HAVING count(*) = 1", start, start)

    async def values_in_use(self) -> set[str]:
        sql = "SELECT DISTINCT values_id FROM snippets WHERE values_id != ''"
        return await self.use(lambda db: {row[0] for row in db.execute(sql)})

    async def by_slug(self, slug: str) -> Snippet | None:
        """A slug can be used again, and then names the newest."""
        return await self._select("slug = ? AND slug != '' AND NOT draft ORDER BY created_at DESC", slug)

    async def find(self, query: str = "", limit: int = 20, offset: int = 0, sort: str = "") -> list[Snippet]:
        return [_from_row(row) for row in await self.use(lambda db: search.find(db, query, limit, offset, sort))]

    async def add(self, snippet: Snippet) -> None:
        row = _to_row({**asdict(snippet), "used_at": snippet.updated_at})
        sql = f"INSERT INTO snippets ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
        await self.use(lambda db: db.execute(sql, tuple(row.values())))
        if not snippet.draft:
            self._changed("added", snippet.id)

    async def update(self, id: str, only_if: Mapping[str, Any] = {}, **changes: Any) -> Snippet | None:
        """Change a snippet, and note that it was used. None if it is gone, or no longer as `only_if` says."""
        times = dict.fromkeys(["used_at", "updated_at"] if changes else ["used_at"], now())
        row, expected = _to_row({**changes, **times}), _to_row({**only_if, "id": id})
        sql = (
            f"UPDATE snippets SET {', '.join(f'{column} = ?' for column in row)}"
            f" WHERE {' AND '.join(f'{column} = ?' for column in expected)} RETURNING *"
        )
        rows = await self.use(lambda db: db.execute(sql, (*row.values(), *expected.values())).fetchall())
        if rows and changes and not rows[0]["draft"]:
            self._changed("added" if "draft" in changes else "changed", id)
        return _from_row(rows[0]) if rows else None

    async def delete(self, id: str) -> None:
        await self.use(lambda db: db.execute("DELETE FROM snippets WHERE id = ?", (id,)))
        self._changed("deleted", id)

    async def sweep_drafts(self, hours: float) -> list[str]:
        met = "UPDATE snippets SET used_at = ? WHERE draft = 1 AND used_at IS NULL"
        await self.use(lambda db: db.execute(met, (now(),)))
        sql = "DELETE FROM snippets WHERE draft = 1 AND julianday(used_at) < julianday('now') - ? RETURNING id"
        return [row["id"] for row in await self.use(lambda db: db.execute(sql, (hours / 24,)).fetchall())]

    async def set_thumbnail(self, id: str, png: bytes) -> None:
        sql = "INSERT OR REPLACE INTO thumbnails SELECT id, ? FROM snippets WHERE id = ?"
        await self.use(lambda db: db.execute(sql, (png, id)))
        self._changed("changed", id)

    async def with_thumbnails(self, ids: list[str]) -> dict[str, int]:
        """The size of each one's thumbnail, which is enough to tell it from the one before."""
        sql = f"SELECT id, length(png) FROM thumbnails WHERE id IN ({', '.join('?' * len(ids))})"
        return await self.use(lambda db: dict(db.execute(sql, ids)))

    async def thumbnail(self, id: str) -> bytes | None:
        row = await self.use(lambda db: db.execute("SELECT png FROM thumbnails WHERE id = ?", (id,)).fetchone())
        return row["png"] if row else None

    async def close(self) -> None:
        if self._db:
            await self.use(sqlite3.Connection.close)
        self._thread.shutdown(wait=False)


def _to_row(values: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "app" if name == "code" else name: json.dumps(value) if name in _LISTS else value
        for name, value in values.items()
    }


def _from_row(row: sqlite3.Row) -> Snippet:
    """Rows that another tool wrote may have nulls and older method names."""
    stored = {**row, "code": row["app"]}
    values = {field.name: stored[field.name] for field in fields(Snippet) if stored[field.name] is not None}
    values.update({name: tuple(json.loads(row[name] or "[]")) for name in _LISTS})
    return Snippet(**{**values, "method": METHODS.get(row["method"], "inline"), "draft": bool(row["draft"])})
