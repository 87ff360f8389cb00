"""The App as a part of a conversation."""

from playwright.async_api import expect

from ...harness import eventually
from . import apps
from .host import FRAMES, TUNNEL, live_view, nudge

HEIGHT = "document.querySelector('iframe').clientHeight"


async def run_of(server, result):
    runs = (await server.http.get("api/runs")).json()["runs"]
    return next(run for run in runs if run["snippet_id"] == result.json["id"])


async def stop(server, result):
    (await server.http.delete("api/runs", params={"id": (await run_of(server, result))["id"]})).raise_for_status()


async def test_a_failed_show_is_one_quiet_line(host, page):
    app = await host.add(page, await host.show("1 / 0"), TUNNEL)
    await expect(app.locator("body")).to_have_text("Refining…", use_inner_text=True)
    await page.wait_for_function(f"{HEIGHT} < 40")


async def test_zoom_code_theme_and_full_screen(host, page):
    name = "<img src=x> & co"
    result = await host.show("import panel as pn\npn.Spacer(height=600,width=100) # <b>", name=name, zoom=50)
    app = await host.add(page, result, FRAMES)
    await live_view(app)
    await expect(app.get_by_role("heading")).to_have_text(name)
    await page.wait_for_function(f"{HEIGHT} > 300 && {HEIGHT} < 360")
    await app.get_by_label("Zoom").select_option("100")
    await page.wait_for_function(f"{HEIGHT} > 600 && {HEIGHT} < 660")

    assert "code" not in host.actions(result.json["id"])
    await app.get_by_role("button", name="Code").click()
    await expect(app.get_by_label("Code")).to_contain_text("pn.Spacer(height=600, width=100)  # <b>")
    await app.get_by_role("button", name="Open in browser").click()
    assert await eventually(lambda: page.evaluate("heard.links")) == [result.json["url"]]

    await page.evaluate("setTheme('dark')")
    await expect(app.locator("#card")).to_have_css("background-color", "rgb(38, 38, 37)")
    await app.get_by_role("button", name="Full screen").click()
    await expect(app.get_by_role("button", name="Exit full screen")).to_be_visible()
    await expect(app.locator("#card")).to_have_css("height", "800px")


async def test_an_old_conversation_comes_back_to_life_or_says_what_is_gone(host, lab, page):
    result = await host.show(apps.PLAIN, name="Squares")
    snippet = {"id": result.json["id"]}
    await stop(lab, result)
    app = await host.add(page, result, TUNNEL)
    view = await live_view(app)
    await nudge(view)
    await expect(view.get_by_text("square=9")).to_be_visible()

    await stop(lab, result)
    await app.get_by_role("button", name="Start again").click()
    await expect(app.locator("#stage.live iframe").content_frame.get_by_text("square=4")).to_be_visible()

    await lab.http.delete("api/snippet", params=snippet)
    for each in (app, await host.add(page, result, FRAMES)):
        await expect(each.locator("body")).to_have_text(
            "Squares: This visualization has been deleted.", use_inner_text=True
        )


async def test_a_tunnelled_page_opens_links_by_the_host_and_says_what_is_blocked(host, page):
    app = await host.add(page, await host.show(f"'[Source]({host.url}?source) ![]({host.url}?image)'"), TUNNEL)
    view = await live_view(app)
    await expect(app.get_by_text("Parts of this need the internet")).to_be_visible()
    await view.get_by_role("link", name="Source").click()
    assert await eventually(lambda: page.evaluate("heard.links")) == [f"{host.url}?source"]

    await view.evaluate("setTimeout(() => location.reload())")
    await eventually(view.is_detached)
    await expect((await live_view(app)).get_by_role("link", name="Source")).to_be_visible()


async def test_apps_off_screen_ask_for_nothing(host, lab, page):
    first, other = await host.show(apps.PLAIN), await host.show(apps.PLAIN)
    await page.goto(host.url)
    await page.add_style_tag(content="body { --gap: 3000px }")
    top = await host.add(page, first, TUNNEL)
    below = [await host.add(page, other, TUNNEL) for _ in range(9)]
    for app in below:
        await expect(app.locator("#name")).to_have_text("Visualization")
    await live_view(top)
    assert not host.actions(other.json["id"])

    await page.locator("iframe").last.scroll_into_view_if_needed()
    await live_view(below[-1])
    assert host.actions(other.json["id"]).count("open") == 1

    # A change from elsewhere ends the poll that was waiting. No other follows, until the App is seen again.
    polls = host.actions(first.json["id"]).count("receive")
    elsewhere = await page.context.new_page()
    await elsewhere.goto(first.json["url"])
    for square in (9, 16):
        await nudge(elsewhere)
        await expect(elsewhere.get_by_text(f"square={square}")).to_be_visible()
    await elsewhere.close()
    assert host.actions(first.json["id"]).count("receive") == polls
    await page.locator("iframe").first.scroll_into_view_if_needed()
    await expect(top.locator("#stage.live iframe").content_frame.get_by_text("square=16")).to_be_visible()

    await page.evaluate("bridges[0].teardownResource({})")

    async def released():
        return not (await run_of(lab, first))["viewers"]

    await eventually(released)
