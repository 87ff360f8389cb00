import json
import sys
from datetime import UTC, datetime, timedelta

from playwright.async_api import expect

from panel_live_server.snippets.store import Store
from tests.harness import eventually

from .workbench import Workbench

MARKUP = "<img src=x onerror=alert(1)> a*b*c $5 and $6"


async def fill(database, count):
    start = datetime.now(UTC) - timedelta(days=3, hours=12)
    rows = [(f"id-{n}", f"{n} + 1", f"Chart {n}", (start + timedelta(seconds=n)).isoformat()) for n in range(count)]
    sql = "INSERT INTO snippets (id, app, name, created_at, method, status) VALUES (?, ?, ?, ?, 'inline', 'success')"
    store = Store(database)
    await store.use(lambda db: (db.execute("BEGIN"), db.executemany(sql, rows), db.execute("COMMIT")))
    await store.close()


def charts(newest, count):
    return [f"Chart {newest - n}" for n in range(count)]


async def test_from_no_snippets_to_ten_thousand(serve, page, tmp_path):
    server = await serve(lab=True, db_path=tmp_path / "many.db", sharing=False)
    lab = await Workbench(page, server).start()

    await page.locator(".jp-LauncherCard").filter(has_text="Visualizations").click()
    await expect(lab.sidebar).to_contain_text("No visualizations yet")

    await fill(tmp_path / "many.db", 10_000)
    await lab.sidebar.get_by_title("Refresh the list").first.click()
    await expect(lab.names).to_have_text(charts(9999, 30))
    await expect(lab.cards.first).to_contain_text("3 days ago")

    await check_paging(lab)
    await check_search_and_keyboard(lab)
    await check_deleting(lab)
    await check_client_configurations(lab)

    await lab.choose("Chart 4242", "Share…")
    await expect(lab.dialog).to_contain_text("turned sharing off")
    await lab.dialog.get_by_role("button", name="Close").click()

    # By now the offer to undo has lapsed, or soon will. That of the undone deletion would have done so first.
    await eventually(lambda: is_deleted(server, "id-9997"))
    await expect(page.get_by_role("button", name="Undo")).to_have_count(0)
    assert not await is_deleted(server, "id-9998")

    # Leaving the page does not bring a deleted snippet back.
    await lab.choose("Chart 4242", "Delete")
    await expect(lab.cards).to_have_count(0)
    await page.goto("about:blank")
    await eventually(lambda: is_deleted(server, "id-4242"))
    assert lab.errors == []


async def is_deleted(server, id):
    return (await server.http.get("api/snippet", params={"id": id})).status_code == 404


async def check_client_configurations(lab):
    async def configuration(choice):
        await lab.dialog.get_by_role("button", name=choice).click()
        await expect(lab.dialog.get_by_role("button", name=choice)).to_have_attribute("aria-pressed", "true")
        assert lab.server.token not in await lab.dialog.inner_html()
        whole = json.loads(await lab.dialog.locator("pre").inner_text())
        return whole.get("servers", whole.get("mcpServers"))["panel-live-server"]

    await lab.sidebar.get_by_title("Connect an assistant").first.click()
    assert await configuration("Cursor") == {"command": sys.executable, "args": ["-m", "panel_live_server", "mcp"]}
    assert (await configuration("Elsewhere"))["headers"] == {"Authorization": "Bearer ${env:JUPYTER_TOKEN}"}
    assert (await configuration("Claude Desktop"))["args"] == ["mcp", "--url", lab.server.url]
    for client in ("Claude Code", "VS Code"):
        assert (await configuration(client))["url"] == f"{lab.server.url}mcp"
    await lab.dialog.get_by_role("button", name="Copy").click()
    await expect(lab.dialog.get_by_role("button", name="Copied")).to_be_visible()
    assert await lab.clipboard() == await lab.dialog.locator("pre").inner_text()
    await lab.dialog.get_by_role("button", name="Close").click()


async def check_paging(lab):
    """A deletion between two pages shifts the offsets, and must not make the list skip a snippet."""
    await lab.server.http.delete("api/snippet", params={"id": "id-9999"})
    await expect(lab.names).to_have_text(charts(9998, 29))
    await lab.cards.last.scroll_into_view_if_needed()
    await expect(lab.names).to_have_text(charts(9998, 59))


async def check_search_and_keyboard(lab):
    keyboard = lab.page.keyboard
    await lab.search.fill(MARKUP)
    await expect(lab.sidebar.get_by_role("status")).to_have_text(f"Nothing matches “{MARKUP}”.")
    await keyboard.press("Escape")
    await expect(lab.names).to_have_text(charts(9998, 30))

    for key, name in [("ArrowDown", "Chart 9998"), ("ArrowDown", "Chart 9997"), ("Home", "Chart 9998")]:
        await keyboard.press(key)
        await expect(lab.card(name)).to_be_focused()
    await keyboard.press("F2")
    await lab.dialog.locator("input").fill(MARKUP)
    await keyboard.press("Enter")
    await expect(lab.names.first).to_have_text(MARKUP)
    assert (await lab.server.snippet("id-9998"))["name"] == MARKUP
    await expect(lab.cards.first).to_be_focused()
    await keyboard.press("ArrowUp")
    await expect(lab.search).to_be_focused()


async def check_deleting(lab):
    await lab.card(MARKUP).press("Delete")
    await expect(lab.names.first).to_have_text("Chart 9997")
    await expect(lab.cards.first).to_be_focused()
    await expect(lab.page.locator(".jp-toast-message")).to_have_text(f"Deleted “{MARKUP}”")
    await lab.page.get_by_role("button", name="Undo").click()
    await expect(lab.names.first).to_have_text(MARKUP)

    await lab.card("Chart 9997").press("Delete")
    await expect(lab.card("Chart 9997")).to_have_count(0)
    assert not await is_deleted(lab.server, "id-9997")
    await lab.search.fill("4242")
    await expect(lab.names).to_have_text(["Chart 4242"])
