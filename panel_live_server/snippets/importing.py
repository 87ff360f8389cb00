"""Take in another snippet database: ours, panel-live-server's or HoloViz MCP's. The source is only read."""

import contextlib
import shutil
import sqlite3
from pathlib import Path

from ..errors import Failure
from . import schema
from .values import Values


def import_snippets(source: Path, target: Path) -> tuple[int, int]:
    """How many snippets were added, and how many were there already."""
    if not source.is_file():
        raise Failure("input", f"{source} is not a file.")
    try:
        with contextlib.closing(sqlite3.connect(f"{source.resolve().as_uri()}?mode=ro", uri=True)) as other:
            other.row_factory = sqlite3.Row
            version = schema.version(other)
            rows = other.execute("SELECT id, app, method, * FROM snippets ORDER BY created_at").fetchall()
            thumbnails = other.execute("SELECT id, png FROM thumbnails").fetchall() if version else []
    except sqlite3.Error as error:
        raise Failure("input", f"{source} cannot be read as a snippet database: {error}.") from None
    try:
        with contextlib.closing(schema.connect(target)) as db, db:
            db.execute("BEGIN IMMEDIATE")
            added = sum(_insert(db, dict(row), Values(source), Values(target)) for row in rows)
            db.executemany("INSERT OR IGNORE INTO thumbnails VALUES (?, ?)", map(tuple, thumbnails))
    except sqlite3.Error as error:
        raise Failure.unavailable(f"The database {target} cannot be used: {error}.") from None
    return added, len(rows) - added


def _insert(db: sqlite3.Connection, row: dict[str, object], source: Values, target: Values) -> bool:
    columns = [each["name"] for each in db.execute("PRAGMA table_info(snippets)") if each["name"] in row]
    sql = f"INSERT INTO snippets ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
    if not db.execute(f"{sql} ON CONFLICT (id) DO NOTHING", [row[column] for column in columns]).rowcount:
        return False
    if (values_id := str(row.get("values_id") or "")) and not target.path(values_id).exists():
        target.folder.mkdir(mode=0o700, exist_ok=True)
        shutil.copyfile(source.path(values_id), target.path(values_id))
    return True
