"""Open a database and bring it to the current version. `PRAGMA user_version` counts the migrations applied."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"), key=lambda path: int(path.stem))
VERSION = len(MIGRATIONS)
LOCK_TIMEOUT = 5


def connect(path: Path) -> sqlite3.Connection:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not path.exists():
        path.touch(mode=0o600)
    # The journal mode is left alone: home folders are often on NFS, where WAL is unsafe.
    db = sqlite3.connect(path, timeout=LOCK_TIMEOUT, isolation_level=None)
    try:
        db.row_factory = sqlite3.Row
        if version(db) < VERSION:
            _migrate(db, path)
    except BaseException:
        db.close()
        raise
    return db


def version(db: sqlite3.Connection) -> int:
    found: int = db.execute("PRAGMA user_version").fetchone()[0]
    if found > VERSION:
        raise sqlite3.DatabaseError("it was written by a newer release; upgrade jupyter-panel-live-server")
    return found


def _migrate(db: sqlite3.Connection, path: Path) -> None:
    """All or nothing, and under a lock, since another server may be doing the same."""
    db.execute("BEGIN IMMEDIATE")
    with db:
        current = version(db)
        columns = {column["name"] for column in db.execute("PRAGMA table_info(snippets)")}
        if columns and current < VERSION:
            _back_up(path, path.with_name(f"{path.name}.v{current}.bak"))
        if columns and "draft" not in columns:  # HoloViz MCP's table.
            db.execute("ALTER TABLE snippets ADD COLUMN draft INTEGER NOT NULL DEFAULT 0")
        for migration in MIGRATIONS[current:]:
            for statement in _statements(migration.read_text(encoding="utf-8")):
                db.execute(statement)
        db.execute(f"PRAGMA user_version = {VERSION}")


def _back_up(path: Path, backup: Path) -> None:
    backup.touch(mode=0o600)
    with (
        contextlib.closing(sqlite3.connect(path)) as source,
        contextlib.closing(sqlite3.connect(backup)) as copy,
    ):
        source.backup(copy)


def _statements(script: str) -> Iterator[str]:
    """One at a time, because `executescript` would commit the transaction first."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
