import secrets
from urllib.parse import urlencode

import pytest

from panel_live_server.snippets.model import Snippet
from panel_live_server.snippets.store import Store


@pytest.fixture
def tag():
    """A word by which a test finds its own snippets on the shared server."""
    return f"t{secrets.token_hex(4)}"


@pytest.fixture
async def stock(lab):
    """Stores a snippet without running it, which is much quicker than showing one."""
    store = Store(lab.home / "pls" / "snippets" / "snippets.db")
    (await lab.http.get("api/snippets")).raise_for_status()  # The server makes the database.

    async def add(name, code="'stocked'", **fields):
        snippet = Snippet(**{"name": name, "code": code, "method": "inline", "status": "success", **fields})
        await store.add(snippet)
        return snippet.id

    yield add
    await store.close()


@pytest.fixture
async def visit(lab, context):
    """Opens one of the pages in a new tab. No page may raise, or ask another server for anything."""
    problems = []

    def check(request):
        if request.url.startswith("http") and not request.url.startswith(lab.url):
            problems.append(request.url)

    async def open_page(route, **query):
        page = await context.new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", check)
        await page.goto(f"{lab.url}{route}?{urlencode({**query, 'token': lab.token})}")
        return page

    yield open_page
    assert not problems
