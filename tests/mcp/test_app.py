"""The App's resource and tool, without a browser. `e2e/app` has the App itself."""

import base64
import gzip
import json
import struct

import pytest

from ..harness import SLIDER, call, eventually, stdio_client

URI = "ui://panel-live-server/app.html"


async def ask(client, action, id, **details):
    result = await call(client, "live_view", action=action, id=id, **details)
    assert not result.is_error, result.text
    return result.json


async def open_tunnel(client, id):
    async def attempt():  # An idle run may be stopped between the two calls.
        page = await ask(client, "page", id)
        return (await ask(client, "connect", id, name=page["run"])).get("tunnel")

    return await eventually(attempt, timeout=90)


async def check_resource(client, server):
    show = next(tool for tool in await client.list_tools() if tool.name == "show")
    assert show.meta["ui"]["resourceUri"] == show.meta["ui/resourceUri"] == URI
    [app] = await client.read_resource(URI)
    assert app.mime_type == "text/html;profile=mcp-app"
    assert app.meta["ui"]["csp"] == {"frameDomains": [server.origin]}
    assert app.text.startswith("<!DOCTYPE html>")
    assert server.token not in app.text


async def test_the_app_is_declared_and_has_one_tool_of_its_own(lab, mcp):
    await check_resource(mcp, lab)
    [own] = [tool for tool in await mcp.list_tools() if tool.meta["ui"]["visibility"] != ["model"]]
    assert (own.name, own.meta["ui"]) == ("live_view", {"visibility": ["app"]})
    assert "\n" not in own.description


async def test_the_stdio_relay_offers_the_app(lab):
    async with stdio_client({**lab.env, "PANEL_LIVE_SERVER_TOKEN": lab.token}, lab.root, "--url", lab.url) as client:
        assert client.server_capabilities.resources is not None
        assert "io.modelcontextprotocol/ui" in client.server_capabilities.extensions
        await check_resource(client, lab)


async def test_a_tunnel_reaches_its_own_snippet_and_library_files_only(lab, mcp):
    own, other = [(await lab.show(SLIDER))["id"] for _ in range(2)]
    page = await ask(mcp, "page", own)
    html = gzip.decompress(base64.b64decode(page["data"])).decode()
    assert lab.token not in html
    assert await ask(mcp, "connect", other, name=page["run"]) == {"closed": True}
    tunnel = await open_tunnel(mcp, own)
    assert await ask(mcp, "receive", other, name=tunnel) == {"closed": True}
    assert b'"ACK"' in base64.b64decode((await ask(mcp, "receive", own, name=tunnel))["data"])

    environment = html.partition('src="./assets/')[2].partition("/")[0]
    assert (await ask(mcp, "file", own, name=f"{environment}/static/js/bokeh.min.js"))["size"] > 100_000
    for path in ("static/js/../../../__init__.py", "api/snippets", "control/packages", "components/../control/rest"):
        assert (await call(mcp, "live_view", action="file", id=own, name=f"{environment}/{path}")).is_error
    await ask(mcp, "close", own, name=tunnel)


@pytest.fixture(scope="module")
async def shown(lab):
    return (await lab.show(SLIDER))["id"]


@pytest.mark.parametrize(
    ("action", "details"),
    [
        ("receive", {"offset": 10**9}),
        ("receive", {"offset": -1}),
        ("send", {"offset": 7, "data": "AAAA"}),
        ("send", {"data": "not base64"}),
        ("send", {"data": base64.b64encode(struct.pack("!BI", 2, 3) + b"bad").decode()}),
        ("more", {}),
        ("evaluate", {}),
    ],
)
async def test_a_malformed_call_is_refused(mcp, shown, action, details):
    tunnel = await open_tunnel(mcp, shown)
    result = await call(mcp, "live_view", action=action, id=shown, name=tunnel, **details)
    assert result.is_error
    assert result.text.startswith("[input] ")
    await ask(mcp, "close", shown, name=tunnel)


@pytest.mark.slow
async def test_a_silent_tunnel_expires_and_code_that_no_longer_runs_is_reported(serve, tmp_path):
    (data := tmp_path / "data.json").write_text(json.dumps("Hello"))
    server = await serve(idle_timeout=2, spare_kernels=0)
    async with server.mcp() as client:
        id = (await server.show(f"open({str(data)!r}).read()"))["id"]
        tunnel = await open_tunnel(client, id)
        data.unlink()

        async def all_stopped():
            return not (await server.http.get("api/runs")).json()["runs"]

        await eventually(all_stopped)
        assert await ask(client, "receive", id, name=tunnel) == {"closed": True, "stopped": False}
        assert (await ask(client, "open", id))["failed"].startswith("FileNotFoundError")
