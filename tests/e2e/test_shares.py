import asyncio

import pytest
from playwright.async_api import expect

from ..harness import SLIDER
from .test_view import opened

FRAGILE = """
import panel as pn
def secret_function(_):
    raise ValueError("it broke")
pn.Column("ready", pn.widgets.Button(name="Break", on_click=secret_function)).servable()
"""


async def share(server, id, hours=1):
    return (await server.http.post("api/shares", json={"id": id, "hours": hours})).raise_for_status().json()


async def test_each_visitor_has_a_session_until_the_link_is_revoked(lab, context):
    shown = await lab.show(SLIDER)
    link = await share(lab, shown["id"])
    owner, first, second = [await opened(context, url, "square=4") for url in (shown["url"], link["url"], link["url"])]
    await first.get_by_role("slider").press("ArrowRight")
    await expect(first.get_by_text("square=9")).to_be_visible()
    assert len({await page.get_by_text("square=4").inner_text() for page in (owner, second)}) == 2
    assert (await lab.http.get("api/shares", params={"id": shown["id"]})).json()["shares"] == [link]

    assert (await lab.anonymous("POST", link["path"].replace("view", "view/rerun"))).status_code == 403
    assert (await lab.anonymous("GET", link["path"].replace("view", "api/snippet"))).status_code == 403
    await lab.http.delete("api/shares", params={"share_id": link["share_id"]})
    await expect(first.get_by_text("has been revoked")).to_be_visible()
    await expect(owner.get_by_text("square=4")).to_be_visible()


async def test_a_callbacks_error_is_shown_to_the_owner_and_hidden_from_a_visitor(lab, context):
    shown = await lab.show(FRAGILE)
    owner = await opened(context, shown["url"], "ready")
    await owner.get_by_role("button", name="Break").click()
    await expect(owner.locator("summary")).to_have_text("ValueError: it broke")

    visitor, received = await context.new_page(), []
    visitor.on("websocket", lambda socket: socket.on("framereceived", lambda frame: received.append(str(frame))))
    await visitor.goto((await share(lab, shown["id"]))["url"])
    await visitor.get_by_role("button", name="Break").click()
    await expect(visitor.locator("summary")).to_have_text("Something went wrong in this app.")
    assert "secret_function" not in "".join(received)

    failed = (await lab.http.post("api/snippet", json={"code": "secret = 1 / 0"})).json()
    text = (await lab.anonymous("GET", (await share(lab, failed["id"]))["url"])).text
    assert "failed to run" in text
    assert "secret" not in text
    assert "Run again" not in text


@pytest.mark.slow
async def test_links_expire_visitors_are_limited_and_the_operator_can_turn_it_off(serve, context):
    server = await serve(max_visitors=1, browser_path="/nowhere")
    shown = await server.show(SLIDER)
    brief, lasting = await share(server, shown["id"], hours=10 / 3600), await share(server, shown["id"])
    page = await opened(context, brief["url"], "square=4")
    assert (await server.anonymous("GET", lasting["url"])).status_code == 503
    await expect(page.get_by_text("has expired")).to_be_visible()
    together = await asyncio.gather(*(server.anonymous("GET", f"{lasting['url']}&n={n}") for n in range(4)))
    assert sorted(each.status_code for each in together) == [200, 503, 503, 503]

    await server.stop()
    server.env["PANEL_LIVE_SERVER_SHARING"] = "false"
    await server.start()
    assert (await server.anonymous("GET", lasting["url"])).status_code == 403
    assert (await server.http.post("api/shares", json={"id": shown["id"]})).status_code == 403
