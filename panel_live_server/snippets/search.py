"""Find shown snippets by any text. Every word must occur; a name or description counts for more than code."""

import sqlite3

MAX_WORDS = 20
_TRIGRAM = 3


def find(db: sqlite3.Connection, query: str, limit: int, offset: int) -> list[sqlite3.Row]:
    words = query.replace("\0", " ").split()[:MAX_WORDS]
    if not words:
        newest = "SELECT * FROM snippets WHERE draft = 0 ORDER BY created_at DESC LIMIT ? OFFSET ?"
        return db.execute(newest, (limit, offset)).fetchall()
    db.create_function("fold", 1, lambda text: (text or "").casefold(), deterministic=True)
    wanted = offset + limit
    rows = {row["id"]: row for row in _matches(db, words, ("name", "description"), wanted)}
    if len(rows) < wanted:
        for row in _matches(db, words, ("name", "description", "app"), wanted + len(rows)):
            rows.setdefault(row["id"], row)
    return list(rows.values())[offset:wanted]


def _matches(db: sqlite3.Connection, words: list[str], columns: tuple[str, ...], limit: int) -> sqlite3.Cursor:
    """Newest first, in an order that the index can stop early in, however many rows match."""
    phrases = " ".join('"{}"'.format(word.replace('"', '""')) for word in words if len(word) >= _TRIGRAM)
    short = [word.casefold() for word in words if len(word) < _TRIGRAM]
    text = " || ' ' || ".join(f"ifnull(s.{column}, '')" for column in columns)
    conditions = f" AND instr(fold({text}), ?)" * len(short)
    if not phrases:
        sql = f"SELECT * FROM snippets s WHERE draft = 0{conditions} ORDER BY created_at DESC LIMIT ?"
        return db.execute(sql, (*short, limit))
    sql = (
        "SELECT s.* FROM snippet_text t CROSS JOIN snippets s ON s.rowid = t.rowid"
        f" WHERE snippet_text MATCH ?{conditions} ORDER BY t.rowid DESC LIMIT ?"
    )
    return db.execute(sql, (f"{{{' '.join(columns)}}}: ({phrases})", *short, limit))
