"""Find shown snippets by any text. Every word must occur; a name or description counts for more than code."""

import sqlite3

MAX_WORDS = 20
SORTS = {
    "name": "s.name COLLATE NOCASE",
    **{column: f"s.{column}" for column in ("created_at", "status", "method", "execution_time")},
}
_ALL_TEXT = ("name", "description", "app")
_TRIGRAM = 3


def find(db: sqlite3.Connection, query: str, limit: int, offset: int, sort: str) -> list[sqlite3.Row]:
    """`sort` is one of `SORTS`, with a minus in front for descending. Without it, the best come first."""
    words = query.replace("\0", " ").split()[:MAX_WORDS]
    db.create_function("fold", 1, lambda text: (text or "").casefold(), deterministic=True)
    if sort or not words:
        order = f"{SORTS[sort.lstrip('-')]} {'DESC' if sort[0] == '-' else 'ASC'}" if sort else ""
        return _matches(db, words, _ALL_TEXT, limit, offset, order).fetchall()
    wanted = offset + limit
    rows = {row["id"]: row for row in _matches(db, words, ("name", "description"), wanted)}
    if len(rows) < wanted:
        for row in _matches(db, words, _ALL_TEXT, wanted + len(rows)):
            rows.setdefault(row["id"], row)
    return list(rows.values())[offset:wanted]


def _matches(
    db: sqlite3.Connection, words: list[str], columns: tuple[str, ...], limit: int, offset: int = 0, order: str = ""
) -> sqlite3.Cursor:
    """Newest first by default, in an order that the index can stop early in, however many rows match."""
    phrases = " ".join('"{}"'.format(word.replace('"', '""')) for word in words if len(word) >= _TRIGRAM)
    short = [word.casefold() for word in words if len(word) < _TRIGRAM]
    text = " || ' ' || ".join(f"ifnull(s.{column}, '')" for column in columns)
    conditions = f" AND instr(fold({text}), ?)" * len(short)
    if phrases:
        rows = "snippet_text t CROSS JOIN snippets s ON s.rowid = t.rowid WHERE snippet_text MATCH ?"
        values, newest = [f"{{{' '.join(columns)}}}: ({phrases})"], "t.rowid DESC"
    else:
        rows, values, newest = "snippets s WHERE draft = 0", [], "s.created_at DESC"
    sql = f"SELECT s.* FROM {rows}{conditions} ORDER BY {', '.join(filter(None, (order, newest)))} LIMIT ? OFFSET ?"
    return db.execute(sql, (*values, *short, limit, offset))
