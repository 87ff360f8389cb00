"""The three ways to draw, each chosen by the host's policy alone."""

import hashlib
import random
import re

import pytest
from playwright.async_api import expect

from ...harness import FIXTURES, call, eventually
from . import apps
from .host import FRAMES, NEITHER, TUNNEL, live_view, nudge

LARGE = """\
import hashlib
import numpy as np
import panel as pn
from bokeh.plotting import figure
plot = figure(height=100)
plot.line(*np.random.rand(2, 30_000), name="noise", visible=False)
upload = pn.widgets.FileInput()
total = plot.renderers[0].data_source.data["x"].sum()
pn.Column(f"sum={total:.3f}", upload, pn.bind(lambda data: hashlib.sha256(data or b"").hexdigest(), upload), plot)
"""
SUM_IN_BROWSER = """() => {
    const {x} = Bokeh.documents[0].get_model_by_name("noise").data_source.data;
    return [...x].reduce((a, b) => a + b).toFixed(3);
}"""


@pytest.mark.parametrize(
    ("code", "drawn"),
    [(apps.HVPLOT, ".bk-Canvas"), (apps.TEMPLATE, ".tabulator-cell:has-text('256')"), (apps.PLOTLY, ".barlayer path")],
    ids=["hvplot", "template", "plotly"],
)
async def test_a_slider_reaches_python_in_a_frame_and_through_the_tunnel(host, context, code, drawn):
    result = await host.show(code)
    for allowed, before, after in [(FRAMES, 4, 9), (TUNNEL, 9, 16)]:
        page = await context.new_page()
        view = await live_view(await host.add(page, result, allowed))
        await expect(view.get_by_text(f"square={before}")).to_be_visible()
        await nudge(view)
        await expect(view.get_by_text(f"square={after}")).to_be_visible()
        assert await view.evaluate("origin") == "null"
        assert ("connect" in host.actions(result.json["id"])) == (allowed is TUNNEL)
        if allowed is FRAMES:
            assert re.search(r"&key=f\w+\.", view.url)
            await page.close()
    await expect(view.locator(drawn).last).to_be_attached()
    assert host.largest < 150_000


async def test_the_picture_and_a_link_where_neither_works(host, page):
    result = await host.show(apps.PLAIN, name="Squares")
    app = await host.add(page, result, NEITHER)
    await expect(app.get_by_alt_text("A picture of Squares")).to_be_visible()
    await app.get_by_role("link", name=result.json["url"].partition("&key")[0]).click()
    assert await eventually(lambda: page.evaluate("heard.links")) == [result.json["url"]]
    await expect(app.locator("iframe")).to_have_count(0)


async def test_the_tunnel_serves_a_server_that_the_browser_cannot_reach(host, page):
    await page.route(f"{host.server.url}**", lambda route: route.abort())
    result = await host.show((FIXTURES / "kinds/esm_app.py").read_text())
    view = await live_view(await host.add(page, result, {"frames": True, "evals": True}))
    assert view.url == "about:srcdoc"
    await expect(view.locator("[style*='rgb(255, 0, 0)']")).to_be_visible()  # Drawn by an ES module.


async def test_large_and_binary_messages_arrive_whole_though_answers_are_lost(host, page):
    host.lose_next |= {"more", "receive", "send"}
    view = await live_view(await host.add(page, await host.show(LARGE), TUNNEL))
    await expect(view.get_by_text(f"sum={await view.evaluate(SUM_IN_BROWSER)}")).to_be_visible()
    data = random.Random(0).randbytes(400_000)
    await view.locator("input").set_input_files({"name": "a.bin", "mimeType": "text/plain", "buffer": data})
    await expect(view.get_by_text(hashlib.sha256(data).hexdigest())).to_be_visible()
    assert not host.lose_next
    assert host.largest < 150_000


@pytest.mark.parametrize("allowed", [FRAMES, TUNNEL], ids=["frame", "tunnel"])
async def test_the_assistant_learns_what_the_user_did(host, mcp, page, allowed):
    result = await host.show(apps.PLAIN)
    await nudge(await live_view(await host.add(page, result, {**allowed, "context": True})))
    [told] = await eventually(lambda: page.evaluate("heard.contexts"), timeout=60)
    line = '- slider "Level" = 3, from 0 to 10'
    assert told == f"The user has set the controls of snippet {result.json['id']} to:\n{line}"
    assert line in (await call(mcp, "screenshot", snippet_id=result.json["id"])).text
