import asyncio
import json
import socket
import subprocess

import httpx
import psutil
import pytest
from fastmcp import Client
from fastmcp.client.transports import SSETransport, StreamableHttpTransport

from ..harness import PLS, TOKEN, call, eventually, free_port, is_running, isolated_env, stdio_client
from ..mcp.test_server import check_cancelling


def servers(home):
    """The process ids of the servers that have announced themselves under this home."""
    pids = (json.loads(path.read_text() or "{}").get("pid") for path in home.glob("runtime/jpserver-*.json"))
    return [pid for pid in pids if pid and is_running(pid)]


@pytest.fixture
async def env(tmp_path):
    yield isolated_env(tmp_path, port=free_port(), browser_path="/nowhere")
    await eventually(lambda: not servers(tmp_path))


async def test_clients_share_a_server_that_stops_after_the_last(env, tmp_path):
    for name in "ab":
        (tmp_path / name).mkdir()
    (tmp_path / "p.json").write_text('{"intro": "Only for b."}')
    first = stdio_client(env, tmp_path / "a", mode="legacy")
    second = stdio_client(env, tmp_path / "b", "--prompts", str(tmp_path / "p.json"))
    async with first:
        async with second:
            (pid,) = await eventually(lambda: servers(tmp_path))  # Before any call has been made.
            assert ["Only for b." in each.instructions for each in (first, second)] == [False, True]
            for client, name in ((first, "a"), (second, "b")):
                assert (await call(client, "evaluate", code="import os\nos.getcwd()")).text == f"=> '{tmp_path / name}'"
                await check_cancelling(client, tmp_path / name / "pid")
        assert (await call(first, "evaluate", code="'\u2028é'")).text == "=> '\\u2028é'"
        assert (await call(first, "evaluate", code="print('a\u2028b')")).text == "a\u2028b"
        assert servers(tmp_path) == [pid]


async def test_a_running_jupyter_is_preferred_and_left_running(lab, tmp_path):
    async with stdio_client(lab.env, tmp_path) as client:
        assert (await call(client, "show", code="1")).json["url"].startswith(lab.url)
    assert servers(lab.home) == [lab.process.pid]


async def test_url_names_the_server(lab, env, tmp_path):
    async with stdio_client({**env, "PANEL_LIVE_SERVER_TOKEN": lab.token}, tmp_path, "--url", lab.base) as client:
        assert (await call(client, "show", code="1")).json["url"].startswith(lab.url)
    async with stdio_client(env, tmp_path, "--url", f"{lab.url}mcp") as client:
        with pytest.raises(Exception, match="PANEL_LIVE_SERVER_TOKEN"):
            await client.list_tools()


@pytest.mark.slow
async def test_a_dead_server_is_restarted_up_to_the_limit(env, tmp_path):
    async def kill_server():
        (pid,) = await eventually(lambda: servers(tmp_path))
        await client.list_tools()
        psutil.Process(pid).kill()
        await eventually(lambda: not is_running(pid))

    async with stdio_client({**env, "PANEL_LIVE_SERVER_MAX_RESTARTS": "1"}, tmp_path) as client:
        url = (await call(client, "show", code="1")).json["url"]
        await kill_server()
        assert (await call(client, "search")).json[0]["url"] == url
        await kill_server()
        await kill_server()
        assert "not restarted again" in (await call(client, "search")).text


@pytest.mark.slow
async def test_a_taken_port_is_left_to_its_owner(env, tmp_path):
    port = int(env["PANEL_LIVE_SERVER_PORT"])
    with socket.create_server(("127.0.0.1", port)):
        async with stdio_client(env, tmp_path) as client:
            assert f":{port}/" not in (await call(client, "show", code="1")).json["url"]


def test_the_handshake_needs_no_server_and_stdout_has_only_protocol(tmp_path):
    hello = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-06-18"}}
    command = [*PLS, "mcp", "-v", "--url", f"http://localhost:{free_port()}"]
    done = subprocess.run(
        command, input=f"{json.dumps(hello)}\nnonsense\n", env=isolated_env(tmp_path), capture_output=True, text=True
    )
    greeting, refusal = map(json.loads, done.stdout.splitlines())
    assert greeting["result"]["protocolVersion"] == "2025-06-18"
    assert refusal["error"]["code"] == -32700


def test_the_bridge_knows_the_same_revisions_as_the_sdk():
    from mcp_types import version

    from panel_live_server.cli import bridge

    assert set(bridge.HANDSHAKE_VERSIONS) <= set(version.HANDSHAKE_PROTOCOL_VERSIONS)
    assert set(bridge.MODERN_VERSIONS) <= set(version.MODERN_PROTOCOL_VERSIONS)


@pytest.mark.parametrize(
    ("name", "transport", "path"), [("http", StreamableHttpTransport, "mcp"), ("sse", SSETransport, "sse")]
)
async def test_network_transports_need_the_token(lab, name, transport, path, tmp_path):
    port = free_port()
    url = f"http://127.0.0.1:{port}/{path}"
    env = {**lab.env, "PANEL_LIVE_SERVER_TOKEN": TOKEN}
    process = await asyncio.create_subprocess_exec(
        *PLS, "mcp", "-t", name, "-p", str(port), env=env, stderr=subprocess.PIPE
    )
    try:
        assert url.encode() in await process.stderr.readline()
        async with httpx.AsyncClient(trust_env=False) as http:
            assert (await http.post(url)).status_code == 401
            foreign = {"Authorization": f"Bearer {TOKEN}", "Origin": "https://elsewhere.example"}
            assert (await http.post(url, headers=foreign)).status_code == 403
        async with Client(transport(url, auth=TOKEN), mode="legacy") as client:
            await check_cancelling(client, tmp_path / "pid")
    finally:
        process.terminate()
        await process.wait()
