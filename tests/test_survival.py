"""After each mishap the caller hears the cause, the next call works, and a bystander's open app responds."""

import asyncio
import contextlib
import os
import resource
import sqlite3
import sys

import psutil
import pytest
from playwright.async_api import expect

from .e2e.test_view import opened
from .harness import SLIDER, Server, call, eventually, free_port, is_running, isolated_env, stdio_client

ECHO = "import panel as pn\nbox = pn.widgets.TextInput()\npn.Column(box, pn.bind(lambda text: f'echo {text}', box)).servable()"
STUCK = """
import os, panel as pn
def spin(_):
    while True: pass
pn.Column(f"pid {os.getpid()}", pn.widgets.Button(name="Spin", on_click=spin)).servable()
"""


@pytest.fixture(scope="module")
async def shared(tmp_path_factory, browser):
    settings = {"run_timeout": 6, "kernel_memory_mb": 900, "max_kernels": 6, "screenshot_timeout_ms": 15000}
    async with (
        Server(tmp_path_factory.mktemp("survival"), **settings) as server,
        await browser.new_context() as context,
    ):
        yield server, await opened(context, (await server.show(ECHO))["url"], "echo")


@pytest.fixture
async def server(shared, request):
    server, bystander = shared
    yield server
    assert (await server.evaluate("1 + 1"))["result"] == "2"
    await bystander.get_by_role("textbox").fill(word := os.urandom(4).hex())
    await bystander.get_by_role("textbox").press("Enter")
    await expect(bystander.get_by_text(f"echo {word}")).to_be_visible()


async def test_a_snippet_that_eats_memory_is_the_one_that_dies(server):
    eater = "import time\nkept = []\nfor _ in range(40):\n    kept.append(b'x' * 50_000_000)\n    time.sleep(0.03)\ntime.sleep(5)"
    assert "more than the limit of 900 MB" in (await server.evaluate(eater))["error"]


async def test_floods_of_output_and_global_changes_stay_in_their_kernel(server):
    code = """
import os, holoviews as hv, matplotlib, panel as pn
for _ in range(100):
    print("x" * 1_000_000)
os.write(1, b"raw")
os.chdir("/")
matplotlib.rcParams["font.size"] = 99
pn.config.sizing_mode = "stretch_both"
hv.extension("matplotlib")
pn.state.add_periodic_callback(lambda: print("y" * 10_000), 20)
"""
    async with server.mcp() as client:
        result = await call(client, "screenshot", code=code)
    assert result.images
    assert len(result.text) < 5000
    await server.http.delete("api/snippet", params={"id": result.draft_id})
    state = "import os, holoviews as hv, matplotlib, panel as pn\nos.getcwd(), matplotlib.rcParams['font.size'], pn.config.sizing_mode, hv.Store.current_backend"
    assert (await server.evaluate(state))["result"] == repr((str(server.root), 10.0, None, "bokeh"))


@pytest.mark.slow
async def test_a_callback_that_never_returns_is_stopped_once_its_viewer_leaves(server, context):
    page = await opened(context, (await server.show(STUCK))["url"], "pid")
    pid = int((await page.get_by_text("pid").inner_text()).split()[1])
    await page.get_by_role("button").click()
    await eventually(lambda: psutil.Process(pid).cpu_percent(0.1) > 10)
    await page.close()
    await eventually(lambda: not is_running(pid))


async def test_a_locked_database(server):
    with contextlib.closing(sqlite3.connect(server.home / "pls/snippets/snippets.db", isolation_level=None)) as db:
        db.execute("BEGIN EXCLUSIVE")
        refused = await server.http.post("api/snippet", json={"code": "1"})
    assert (refused.status_code, "locked" in refused.json()["message"]) == (503, True)
    await server.show("1")


@pytest.mark.skipif(sys.platform != "linux", reason="It sets another process's limits.")
async def test_a_disk_that_takes_no_more(server):
    kept = await server.show("'kept'")
    before = server.process.rlimit(resource.RLIMIT_FSIZE)
    server.process.rlimit(resource.RLIMIT_FSIZE, (200_000, before[1]))
    refused = await server.http.post("api/snippet", json={"code": f"'{os.urandom(200_000).hex()}'[:3]"})
    server.process.rlimit(resource.RLIMIT_FSIZE, before)
    assert (refused.status_code, "disk" in refused.json()["message"]) == (503, True)
    assert (await server.snippet(kept["id"]))["code"] == "'kept'"


async def test_twenty_clients_at_once_with_a_slow_one_queue_for_six_kernels(server, tmp_path):
    flag = tmp_path / "done"
    slow = asyncio.create_task(
        server.evaluate(f"import os, time\nwhile not os.path.exists({str(flag)!r}): time.sleep(0.05)")
    )
    answers = await asyncio.gather(*(server.evaluate(f"{n} * 2") for n in range(19)))
    flag.touch()
    await slow
    assert [answer["result"] for answer in answers] == [str(n * 2) for n in range(19)]


async def test_two_servers_share_a_database_and_a_killed_one_loses_nothing(server, tmp_path):
    database = server.home / "pls/snippets/snippets.db"
    async with Server(tmp_path, db_path=database, browser_path="/nowhere") as other:
        shown = await asyncio.gather(*(each.show(f"'{n}'") for n in range(2) for each in (server, other)))
        draft = (await other.http.post("api/draft", json={"code": "'a', 'b'"})).json()["id"]
        for each, old in ((server, "'a'"), (other, "'b'")):
            await each.http.post("api/snippet/edit", json={"snippet_id": draft, "old_str": old, "new_str": old.upper()})
        other.process.kill()
    assert [(await server.snippet(each["id"]))["status"] for each in shown] == ["success"] * 4
    assert (await server.evaluate("1", snippet_id=draft))["result"] == "1"
    assert (await server.snippet(draft))["code"] == "'A', 'B'"


@pytest.mark.slow
async def test_killing_pls_mcp_leaves_no_orphan(tmp_path):
    async with stdio_client(isolated_env(tmp_path, port=free_port()), tmp_path) as client:
        await call(client, "screenshot", code=SLIDER)
        (bridge,) = [
            each for each in psutil.Process().children() if is_running(each.pid) and each.cwd() == str(tmp_path)
        ]
        family = bridge.children(recursive=True)
        bridge.kill()
        await eventually(lambda: not any(is_running(each.pid) for each in family))
    assert len(family) > 3
