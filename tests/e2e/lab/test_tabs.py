import json
import re
import uuid

from playwright.async_api import expect

from tests.harness import eventually

from .workbench import Workbench

# Its spacing is what a formatter would change.
CODE = """\
import random, panel as pn
slider=pn.widgets.IntSlider( name='Level', start=0, end=10, value=2 )
pn.Column(slider, pn.bind(lambda n: f"square={n * n}", slider), f"luck={random.random()}").servable()
"""


async def test_a_snippet_arrives_opens_and_is_restored(lab, page):
    bench = await Workbench(page, lab).start()
    await bench.open_sidebar()
    name = f"<b>{uuid.uuid4().hex[:6]}</b>"
    id = (await lab.show(CODE, name=name))["id"]
    await expect(bench.names.first).to_have_text(name)
    await expect(bench.card(name)).to_contain_text("Ready")
    await expect(bench.tab(name)).to_have_count(0)

    await bench.card(name).click()
    live = bench.live(id)
    await expect(bench.tab(name)).to_be_visible()
    await live.get_by_role("slider").press("ArrowRight")
    await expect(live.get_by_text("square=9")).to_be_visible()

    other = await check_auto_open_and_failure(bench)
    await bench.card(name).click()
    await eventually(lambda: is_saved(bench, id, other))
    assert "key=" not in await bench.saved_layout()
    await bench.reload()
    await expect(live.get_by_text("square=9")).to_be_visible()
    # The tab behind it is back too, and has not loaded its page.
    await expect(page.locator(".pls-Tab")).to_have_count(2)
    await expect(page.locator(".pls-Tab iframe")).to_have_count(1)

    luck = await live.get_by_text("luck=").inner_text()
    await bench.run("Re-run Visualization")
    await expect(live.get_by_text("square=4")).to_be_visible()
    await expect(live.get_by_text("luck=")).not_to_have_text(luck)

    await check_links_and_code(bench, id, name)
    await check_export(bench, name)
    await check_sharing(bench, name)
    await expect(bench.card(name).locator("img")).not_to_have_js_property("naturalWidth", 0, timeout=90_000)
    await check_blocked_frame(bench, id, name)
    assert bench.errors == []


async def is_saved(bench, current, other):
    state = json.loads(await bench.saved_layout())["data"]
    in_front = state.get("layout-restorer:data", {}).get("main", {}).get("current")
    return in_front == f"panel-live-server:{current}" and f"panel-live-server:{other}" in state


async def check_links_and_code(bench, id, name):
    link = f"{bench.server.url}view?id={id}"
    await bench.choose(name, "Copy Link")
    await expect(bench.page.get_by_text("Link copied")).to_be_attached()
    assert await bench.clipboard() == link
    async with bench.page.context.expect_page() as opening:
        await bench.choose(name, "Open in Browser Tab")
    await expect(await opening.value).to_have_url(link)
    await (await opening.value).close()

    await bench.choose(name, "View Code")
    code = bench.page.locator(".pls-Code")
    await expect(code).to_contain_text("IntSlider( name='Level'")
    await code.get_by_text("Copy Code").click()
    await expect(bench.page.get_by_text("Code copied")).to_be_attached()
    assert await bench.clipboard() == CODE


async def check_export(bench, name):
    async with bench.page.expect_download() as downloading:
        await bench.choose(name, "Export As", "Python Script")
    download = await downloading.value
    assert re.fullmatch(r"b-\w{6}-b\.py", download.suggested_filename)
    assert "IntSlider" in (await download.path()).read_text()

    async with bench.page.expect_download():
        await bench.choose(name, "Export As", "HTML Page")
    await expect(bench.page.locator(".jp-toast-message").filter(has_text="need Python")).to_be_visible()


async def check_sharing(bench, name):
    await bench.choose(name, "Share…")
    await bench.dialog.get_by_role("button", name="1 hour").click()
    await bench.dialog.get_by_role("button", name="Make a link").click()
    link = await bench.dialog.locator("input").input_value()
    assert link.startswith(bench.server.url)
    assert (await bench.server.anonymous("GET", link)).status_code == 200
    await bench.dialog.get_by_role("button", name="Revoke").click()
    await expect(bench.dialog.locator("input")).to_have_count(0)
    assert (await bench.server.anonymous("GET", link)).status_code != 200
    await bench.dialog.get_by_role("button", name="Close").click()


async def check_auto_open_and_failure(bench):
    async def toggle():
        async with bench.page.expect_response(lambda r: r.request.method == "GET" and "server:sidebar" in r.url):
            await bench.run("Open New Visualizations Automatically")

    await toggle()
    await bench.search.focus()
    cure = bench.server.root / uuid.uuid4().hex
    name = f"Needs {cure.name}"
    posted = await bench.server.http.post("api/snippet", json={"code": f"open({str(cure)!r}).read()", "name": name})
    id = posted.json()["id"]
    live = bench.live(id)
    await expect(live.get_by_text("failed to run")).to_be_visible()
    await expect(bench.search).to_be_focused()
    await expect(bench.card(name)).to_contain_text("FileNotFoundError")
    await toggle()

    cure.write_text("cured")
    await bench.choose(name, "Re-run")
    await expect(live.get_by_text("cured", exact=True)).to_be_visible()
    await expect(bench.card(name)).to_contain_text("Ready")
    return id


async def check_blocked_frame(bench, id, name):
    await bench.tab(name).click(button="middle")
    refusal = {"headers": {"X-Frame-Options": "DENY"}, "content_type": "text/html", "body": "refused"}
    await bench.page.route(re.compile(r"/pls/view\?"), lambda route: route.fulfill(**refusal))
    await bench.card(name).press("Enter")
    link = bench.page.get_by_role("link", name="Open it in a browser tab")
    await expect(link).to_have_attribute("href", f"{bench.server.url}view?id={id}")
