import contextlib
import sqlite3

import pytest
from hypothesis import given
from hypothesis import strategies as st

from panel_live_server.errors import Failure
from panel_live_server.snippets import schema
from panel_live_server.snippets.model import Snippet
from panel_live_server.snippets.store import Store


@pytest.fixture
async def store(tmp_path):
    store = Store(tmp_path / "snippets.db")
    yield store
    await store.close()


@pytest.fixture(scope="module")
async def shared_store(tmp_path_factory):
    store = Store(tmp_path_factory.mktemp("store") / "snippets.db")
    yield store
    await store.close()


def snippet(code="1", **fields):
    return Snippet(code=code, method="inline", **fields)


async def names(store, query):
    return [each.name for each in await store.find(query)]


@pytest.mark.parametrize("query", ["it's", "df.hvplot", "a-b", "C++", "vplo", "ÜBER", "売上", '"q', "5%", "it's  c++"])
async def test_search_takes_any_text(store, query):
    await store.add(snippet('df.hvplot("q")  # a-b 5%', name="It's C++", description="売上 über"))
    await store.add(snippet("other", name="no"))
    assert await names(store, query) == ["It's C++"]


async def test_search_ranks_names_first_then_newest_and_hides_drafts(store):
    for name, code, draft in [
        ("old sales", "1", False),
        ("a", "sales", False),
        ("b", "sales", False),
        ("sales", "1", True),
    ]:
        await store.add(snippet(code, name=name, draft=draft))
    assert await names(store, "sales") == ["old sales", "b", "a"]
    assert await names(store, "") == ["b", "a", "old sales"]
    assert [each.name for each in await store.find("sales", limit=1, offset=1)] == ["b"]


async def test_search_follows_changes(store):
    draft = snippet(name="first", draft=True)
    await store.add(draft)
    await store.update(draft.id, draft=False, name="second")
    assert (await names(store, "first"), await names(store, "second")) == ([], ["second"])
    await store.delete(draft.id)
    assert await names(store, "second") == []


@given(code=st.text(), name=st.text(st.characters(exclude_categories=["Cs", "Cc"]), max_size=12))
async def test_any_snippet_comes_back_whole_and_is_found_by_its_name(shared_store, code, name):
    stored = snippet(code, name=name, requirements=("a", "b"))
    await shared_store.add(stored)
    assert await shared_store.get(stored.id) == stored
    assert await shared_store.find(name) == [stored]
    await shared_store.delete(stored.id)


async def test_only_unused_drafts_are_swept(store):
    old = "2020-01-01T00:00:00+00:00"
    stale, used, shown = (
        snippet(draft=True, updated_at=old),
        snippet(draft=True, updated_at=old),
        snippet(updated_at=old),
    )
    for each in (stale, used, shown):
        await store.add(each)
    await store.update(used.id)
    assert await store.sweep_drafts(24) == [stale.id]


@pytest.mark.parametrize("kind", ["corrupt", "newer"])
async def test_an_unusable_file_is_named_and_left_untouched(store, kind):
    if kind == "corrupt":
        store.path.write_bytes(b"not a database" * 100)
    else:
        with contextlib.closing(sqlite3.connect(store.path)) as db:
            db.execute(f"PRAGMA user_version = {schema.VERSION + 1}")
    before = store.path.read_bytes()
    with pytest.raises(Failure, match="not a database" if kind == "corrupt" else "newer release"):
        await store.get("x")
    assert store.path.read_bytes() == before
