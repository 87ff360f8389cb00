"""A real JupyterHub with default settings, on loopback."""

import contextlib
import os
import subprocess
import sys
from pathlib import Path

import httpx
import psutil
import pytest
from fastmcp import Client
from fastmcp.client.transports import StreamableHttpTransport
from playwright.async_api import expect

from .. import pictures
from ..e2e.test_view import opened
from ..harness import FIXTURES, SLIDER, call, eventually, free_port, is_running, isolated_env, stdio_client

ADMIN = "admin-token-for-tests"
ADA, BOB = "ada@example.org", "bob"
BIN = Path(sys.executable).parent
NODE_BIN = Path(__file__).parents[2] / "node_modules" / ".bin"
CONFIG = """
c.JupyterHub.bind_url = "http://127.0.0.1:{port}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{hub_port}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{proxy_port}"
c.JupyterHub.authenticator_class = "dummy"
c.JupyterHub.spawner_class = "simple"
c.JupyterHub.allow_named_servers = True
c.Authenticator.allow_all = True
c.SimpleLocalProcessSpawner.home_dir_template = "{home}/{{username}}"
c.Spawner.args = ["--allow-root", "--LabApp.news_url=None"]
c.Spawner.env_keep = ["PATH", "PYTHONPATH"]
c.Spawner.http_timeout = 90
c.JupyterHub.services = [{{"name": "tests", "api_token": "{admin}"}}]
c.JupyterHub.load_roles = [{{"name": "admin", "services": ["tests"]}}]
"""


class Hub:
    def __init__(self, home):
        self.home, self.url = home, f"http://127.0.0.1:{(port := free_port())}"
        ports = {"port": port, "hub_port": free_port(), "proxy_port": free_port()}
        (home / "jupyterhub_config.py").write_text(CONFIG.format(home=home, admin=ADMIN, **ports))
        self.api = httpx.AsyncClient(
            base_url=f"{self.url}/hub/api/", headers={"Authorization": f"token {ADMIN}"}, timeout=90, trust_env=False
        )
        self.ada = f"{self.url}/user/{ADA}/work/"
        self.tokens = {}

    async def answers(self):
        with contextlib.suppress(httpx.TransportError):
            return (await self.api.get("users")).is_success

    async def request(self, user, method, path, **options):
        return await self.api.request(
            method, self.ada + path, headers={"Authorization": f"token {self.tokens[user]}"}, **options
        )

    async def log_in(self, context, user):
        page = await context.new_page()
        await page.goto(f"{self.url}/hub/login?next=/hub/home")
        await page.get_by_label("Username").fill(user)
        await page.get_by_label("Password").press("Enter")
        await page.wait_for_url("**/hub/home")
        return page


@pytest.fixture(scope="module")
async def hub(tmp_path_factory):
    hub = Hub(tmp_path_factory.mktemp("hub"))
    env = {**isolated_env(hub.home), "PATH": os.pathsep.join(map(str, (BIN, NODE_BIN, os.environ["PATH"])))}
    with (hub.home / "log").open("wb") as log:
        hub.process = psutil.Popen(
            [BIN / "jupyterhub"], cwd=hub.home, env=env, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )
    try:
        await eventually(hub.answers, timeout=90)
        for user in (ADA, BOB):
            await hub.api.post(f"users/{user}")
            hub.tokens[user] = (await hub.api.post(f"users/{user}/tokens")).json()["token"]
        await hub.api.post(f"users/{ADA}/servers/work")

        async def server():
            found = (await hub.api.get(f"users/{ADA}")).json()["servers"]["work"]
            return found["ready"] and psutil.Process(found["state"]["pid"])

        hub.server = await eventually(server, timeout=90)
        yield hub
    finally:
        await hub.api.aclose()
        family = hub.process.children(recursive=True)
        hub.process.terminate()
        await eventually(lambda: hub.process.poll() is not None)
        for process in family:  # The hub does not always take its proxy along.
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()


async def test_an_unused_server_starts_nothing(hub):
    assert (await hub.request(ADA, "GET", "pls/api/health")).json()["kernels"] == {"live": 0, "spare": 0}
    assert not [each for each in hub.server.children() if "python" in each.name()]


async def test_an_assistant_shows_and_the_link_needs_the_hubs_login(hub, context):
    async with Client(StreamableHttpTransport(f"{hub.ada}pls/mcp", auth=hub.tokens[ADA])) as client:
        drafts = [
            await call(client, "screenshot", code=(FIXTURES / "kinds" / f"{kind}_app.py").read_text())
            for kind in ("template", "tabulator", "material")
        ]
        urls = [(await call(client, "show", draft_id=draft.draft_id)).json["url"] for draft in drafts]
        secrets = await call(client, "evaluate", code="import os\n[name for name in os.environ if 'TOKEN' in name]")
    assert secrets.text == "=> []"
    assert all(pictures.count(draft.images[0]) > 5000 for draft in drafts)
    assert urls[0] == f"{hub.ada}pls/view?id={drafts[0].draft_id}"
    page = await context.new_page()
    await page.goto(urls[0])
    assert "/hub/login" in page.url
    page = await hub.log_in(context, ADA)

    async def drawn():
        return pictures.count(await page.screenshot()) > 5000

    for url in urls:
        response = await page.goto(url)
        assert "frame-ancestors 'none'" in response.headers["content-security-policy"]
        await eventually(drawn)


async def test_lab_frames_the_live_view_from_the_sidebar_and_a_magic(hub, context):
    await hub.request(ADA, "POST", "pls/api/snippet", json={"code": SLIDER, "name": "On the hub"})
    page = await hub.log_in(context, ADA)
    await page.goto(f"{hub.ada}pls/feed")
    await expect(page.get_by_text("On the hub")).to_be_visible()
    await page.goto(f"{hub.ada}lab")
    await page.get_by_title("Panel Live Server").first.click()
    await page.get_by_text("On the hub").click()
    frame = page.frame_locator("iframe[src*='view?id=']")
    await frame.get_by_role("slider").press("ArrowRight")
    await expect(frame.get_by_text("square=9")).to_be_visible()

    await page.get_by_title("New Launcher").last.click()
    await page.locator(".jp-LauncherCard[data-category=Notebook]:visible").first.click()
    await expect(page.get_by_text("| Idle")).to_be_visible()
    for cell in ("%load_ext panel_live_server\nword = 'from the hub'", "%%show\nword.upper()"):
        await page.locator(".jp-Cell .cm-content").last.fill(cell)
        await page.keyboard.press("Shift+Enter")
    await expect(page.frame_locator(".jp-OutputArea iframe").get_by_text("FROM THE HUB")).to_be_visible()


async def test_the_other_user_reaches_nothing_and_sharing_is_off(hub, context, tmp_path):
    id = (await hub.request(ADA, "POST", "pls/api/snippet", json={"code": "1"})).json()["id"]
    for method, path in [("GET", "api/snippets"), ("POST", "mcp"), ("GET", f"view?id={id}"), ("GET", "feed")]:
        assert (await hub.request(BOB, method, f"pls/{path}")).status_code == 403
    assert (await hub.request(ADA, "POST", "pls/api/shares", json={"id": id})).status_code == 403

    run = (await hub.request(ADA, "GET", "pls/api/runs")).json()["runs"][-1]
    kernel = psutil.Process(run["pid"])
    assert all(
        Path(each.laddr).parents[1].stat().st_mode & 0o077 == 0 for each in kernel.net_connections("unix") if each.laddr
    )

    # All users' pages have one origin here, so the hub's XSRF check on GETs must hold for our routes too.
    page = await hub.log_in(context, ADA)
    await page.goto(f"{hub.ada}pls/api/snippets")
    await page.goto(f"{hub.ada}pls/feed")
    reading = "url => fetch(url, {redirect: 'error'}).then(answer => answer.ok, () => false)"
    assert [await page.evaluate(reading, path) for path in ("api/snippets", f"view?id={id}")] == [False, False]


async def test_pls_mcp_bridges_to_the_hub_and_a_watched_app_is_activity(hub, context, tmp_path):
    async with stdio_client(isolated_env(tmp_path, token=hub.tokens[ADA]), tmp_path, "--url", hub.ada) as client:
        url = (await call(client, "show", code=SLIDER)).json["url"]

    async def last_activity():
        return (await hub.request(ADA, "GET", "api/status")).json()["last_activity"]

    await hub.log_in(context, ADA)
    before = await last_activity()
    await opened(context, url, "square=4")
    assert await last_activity() > before


async def test_stopping_the_server_leaves_nothing_behind(hub):
    code = "get_ipython().kernel.parent.connection_file"
    folder = Path((await hub.request(ADA, "POST", "pls/api/evaluate", json={"code": code})).json()["result"].strip("'"))
    family = [hub.server, *hub.server.children(recursive=True)]
    await hub.api.delete(f"users/{ADA}/servers/work")
    await eventually(lambda: not any(is_running(each.pid) for each in family))
    assert not folder.parents[1].exists()
    assert hub.tokens[ADA] not in (hub.home / "log").read_text()
