import re

import psutil
from playwright.async_api import expect

from ..harness import SLIDER, call, counting, eventually

SYNCED = """
import panel as pn
level = pn.widgets.IntSlider(name="Level", start=0, end=10)
pn.state.location.sync(level, {"value": "level"})
seen = pn.bind(lambda href, search: f"`{href} {search}`", pn.state.location.param.href, pn.state.location.param.search)
pn.Column(level, pn.bind(lambda n: f"level is {n}", level), seen).servable()
"""


async def opened(context, url, text):
    page = await context.new_page()
    await page.goto(url)
    await expect(page.get_by_text(text)).to_be_visible()
    await page.wait_for_function("Bokeh.documents[0].is_idle")
    return page


async def test_one_run_serves_screenshot_show_both_viewers_and_a_reload(mcp, context, tmp_path):
    code = counting(tmp_path / "runs") + "import os\nprint(os.getpid())\n" + SLIDER
    draft = await call(mcp, "screenshot", code=code)
    pid = re.search(r"Output:\n(\d+)", draft.text)[1]
    shown = (await call(mcp, "show", draft_id=draft.draft_id)).json
    first, second = [
        await opened(context, shown["url"] + tag, f"square=4 pid={pid}") for tag in ("", "&utm_source=chat")
    ]
    await first.get_by_role("slider").press("ArrowRight")
    await expect(second.get_by_text("square=9")).to_be_visible()
    await first.reload()
    await expect(first.get_by_text("square=9")).to_be_visible()
    assert 'slider "Level" = 3' in (await call(mcp, "screenshot", snippet_id=shown["id"])).text
    assert (tmp_path / "runs").read_text() == "x"


async def test_a_model_that_a_bokeh_callback_adds_reaches_both_viewers(lab, context):
    code = """
from bokeh.io import curdoc
from bokeh.models import Button, Column, Div
column = Column(Button(label="Add"))
column.children[0].on_click(lambda: column.children.append(Div(text="added later")))
curdoc().add_root(column)
"""
    url = (await lab.show(code))["url"]
    pages = [await opened(context, url, "Add") for _ in range(2)]
    await pages[0].get_by_role("button").click()
    for page in pages:
        await expect(page.get_by_text("added later")).to_be_visible()


async def test_the_assistant_never_changes_what_the_user_sees_or_will_get(mcp, context):
    steps = [{"fill": "Level", "value": 9}]
    draft = await call(mcp, "screenshot", code=SLIDER, do=steps)
    assert 'slider "Level" = 9' in draft.text
    shown = (await call(mcp, "show", draft_id=draft.draft_id)).json
    page = await opened(context, shown["url"], "square=4")
    before = await page.get_by_text("square=").inner_text()
    await call(mcp, "screenshot", snippet_id=shown["id"], do=steps)
    await call(mcp, "evaluate", snippet_id=shown["id"], code="slider.value = 8")
    await call(mcp, "edit", snippet_id=shown["id"], old_str="value=2", new_str="value=7")
    await page.get_by_role("slider").press("ArrowRight")
    await expect(page.get_by_text(before.replace("square=4", "square=9"))).to_be_visible()


async def test_a_plain_capture_does_not_resize_the_users_plot(lab, mcp, context):
    code = """
import holoviews as hv, panel as pn
size, note = hv.streams.PlotSize(), pn.pane.Str("")
def draw(width, height, scale):
    print("drawn at", width)
    note.object = "sized" if width else ""
    return hv.Curve([1, 2]).opts(responsive=True, height=200)
pn.Column(hv.DynamicMap(draw, streams=[size]), note, sizing_mode="stretch_width").servable()
"""
    shown = await lab.show(code)
    await opened(context, shown["url"], "sized")
    text = (await call(mcp, "screenshot", snippet_id=shown["id"], width=500)).text
    assert min(map(int, re.findall(r"drawn at (\d+)", text))) > 1000


async def test_a_viewers_url_stays_their_own(lab, context):
    shown = await lab.show(SYNCED, name="Synced page")
    keyed = await opened(context, shown["url"], "level is 0")
    plain = await opened(context, f"{lab.url}view?slug=synced-page&token={lab.token}", "level is 0")
    await keyed.get_by_role("slider").press("ArrowRight")
    await expect(keyed).to_have_url(f"{shown['url']}&level=1")
    await expect(plain).to_have_url(f"{lab.url}view?slug=synced-page&level=1")
    assert "key=" not in await plain.locator("code").inner_text()

    separate = await opened(context, f"{shown['url']}&level=7", "level is 7")
    await separate.get_by_role("slider").press("ArrowRight")
    await expect(separate.get_by_text("level is 8")).to_be_visible()
    await expect(keyed.get_by_text("level is 1")).to_be_visible()


async def test_a_pages_script_cannot_use_the_login(lab, context):
    page = await opened(context, f"{lab.url}view?id={(await lab.show('1234'))['id']}&token={lab.token}", "1234")
    attempt = "url => fetch(url, {credentials: 'include'}).then(answer => answer.status, () => 'blocked')"
    assert await page.evaluate("origin") == "null"
    assert await page.evaluate(attempt, f"{lab.base}api/contents") == "blocked"


async def test_a_failed_run_shows_its_error_as_text_and_runs_again(lab, page, tmp_path):
    name = "<img src=x onerror=alert(1)> a*b*c \\1"
    code = f"open({str(tmp_path / '<b>late')!r}).read()"
    await page.goto((await lab.http.post("api/snippet", json={"code": code, "name": name})).json()["url"])
    await expect(page.locator("pre")).to_contain_text("<b>late")
    (tmp_path / "<b>late").write_text("now it is there")
    await page.get_by_role("button", name="Run again").click()
    await expect(page.get_by_text("now it is there")).to_be_visible()
    assert await page.title() == name


async def test_an_unknown_id_is_a_404_page(lab):
    response = await lab.http.get("view", params={"id": "<script>"})
    assert (response.status_code, response.headers["Content-Type"][:9]) == (404, "text/html")


async def test_a_page_reconnects_after_its_kernel_or_the_server_is_lost(serve, context):
    server = await serve(browser_path="/nowhere")
    page = await opened(context, (await server.show("import time\ntime.sleep(2.2)\n" + SLIDER))["url"], "square=4")
    pid = (await page.get_by_text("square=").inner_text()).partition("pid=")[2]
    psutil.Process(int(pid)).kill()
    await expect(page.get_by_text("Running the code")).to_be_visible()
    await expect(page.get_by_text("square=4")).to_be_visible()
    await server.stop()
    await expect(page.get_by_text("Reconnecting")).to_be_visible()
    await server.start()
    await expect(page.get_by_text("Reconnecting")).to_be_hidden()
    await page.get_by_role("slider").press("ArrowRight")
    await expect(page.get_by_text("square=9")).to_be_visible()


async def test_a_watched_app_is_never_stopped_to_make_room(serve, context):
    server = await serve(max_kernels=1, browser_path="/nowhere")
    await server.show("'unwatched'")
    page = await opened(context, (await server.show(SLIDER))["url"], "square=4")
    refused = await server.http.post("api/snippet", json={"code": "1"})
    assert refused.status_code == 503
    assert "MAX_KERNELS" in refused.json()["message"]
    await page.get_by_role("slider").press("ArrowRight")
    await expect(page.get_by_text("square=9")).to_be_visible()


async def test_the_first_viewer_sees_what_changed_before_they_came(lab, page, tmp_path):
    code = f"""
import bokeh.models, panel as pn
div = bokeh.models.Div(text="old")
def tick():
    with pn.io.hold():
        div.text = "new"
    open({str(tmp_path / "ticked")!r}, "w")
pn.Column(div).servable()
pn.state.add_periodic_callback(tick, 100)
"""
    shown = await lab.show(code)
    await eventually((tmp_path / "ticked").exists)
    await page.goto(shown["url"])
    await expect(page.get_by_text("new", exact=True)).to_be_visible()
