"""Databases that people bring."""

import contextlib
import sqlite3

import pytest

from panel_live_server.errors import Failure
from panel_live_server.snippets import schema
from panel_live_server.snippets.importing import import_snippets
from panel_live_server.snippets.store import Store

from ..harness import FIXTURES


def sql(path, statement):
    with contextlib.closing(sqlite3.connect(path)) as db, db:
        db.row_factory = sqlite3.Row
        return [dict(row) for row in db.execute(statement)]


def rows(path):
    return sql(path, "SELECT * FROM snippets ORDER BY id")


def holds(path, originals):
    return all(row.items() >= original.items() for row, original in zip(rows(path), originals, strict=True))


@pytest.fixture
def theirs(tmp_path):
    with contextlib.closing(sqlite3.connect(path := tmp_path / "theirs #1?.db")) as db:
        db.executescript((FIXTURES / "other_tool.sql").read_text())
    return path


async def test_the_other_tools_database_opens_whole_and_stays_usable_by_both(serve, theirs):
    originals = rows(theirs)
    server = await serve(db_path=theirs, browser_path="/nowhere")
    assert "<title>売上</title>" in (await server.http.get("view", params={"slug": "report"})).text
    assert "<title>Report</title>" in (await server.http.get("view", params={"id": "older"})).text
    assert holds(theirs, originals)
    assert rows(theirs.with_name(f"{theirs.name}.v0.bak")) == originals

    sql(theirs, "INSERT INTO snippets (id, app, name, method) VALUES ('late', '1', 'Written later', 'inline')")
    assert [each["id"] for each in (await server.http.get("api/snippets?q=later")).json()["snippets"]] == ["late"]
    await server.show("1", name="ours")
    assert sql(theirs, "SELECT name FROM snippets_fts WHERE snippets_fts MATCH 'ours'") == [{"name": "ours"}]


def test_an_interrupted_migration_changes_nothing(theirs, tmp_path, monkeypatch):
    originals = rows(theirs)
    (tmp_path / "1.sql").write_text(schema.MIGRATIONS[0].read_text() + "SELECT interrupted();\n")
    with monkeypatch.context() as patched:
        patched.setattr(schema, "MIGRATIONS", [tmp_path / "1.sql"])
        with pytest.raises(sqlite3.Error):
            schema.connect(theirs)
    assert rows(theirs) == originals
    schema.connect(theirs).close()
    assert holds(theirs, originals)


@pytest.mark.parametrize("has_drafts", [True, False], ids=["panel-live-server", "HoloViz MCP"])
async def test_importing_twice_adds_nothing(theirs, tmp_path, has_drafts):
    if not has_drafts:
        sql(theirs, "ALTER TABLE snippets DROP COLUMN draft")
    before, store = theirs.read_bytes(), Store(tmp_path / "ours.db")
    assert [import_snippets(theirs, store.path) for _ in range(2)] == [(3, 0), (0, 3)]
    assert await store.sweep_drafts(24) == []
    assert holds(store.path, rows(theirs))
    assert [(each.id, each.method) for each in await store.find("second")] == [("newer", "server")]
    assert theirs.read_bytes() == before
    await store.close()


@pytest.mark.parametrize(("content", "cause"), [(b"junk" * 100, "not a database"), (b"", "no such table")])
def test_a_file_that_is_no_snippet_database_is_refused(tmp_path, content, cause):
    (tmp_path / "other.db").write_bytes(content)
    with pytest.raises(Failure, match=cause):
        import_snippets(tmp_path / "other.db", tmp_path / "ours.db")
    assert not (tmp_path / "ours.db").exists()
