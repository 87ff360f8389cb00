"""JupyterLab in a browser, as a user handles it."""

import contextlib
import json
import uuid

from playwright.async_api import TimeoutError as PlaywrightTimeout
from playwright.async_api import expect

from tests.harness import eventually


class Workbench:
    def __init__(self, page, server):
        self.page, self.server = page, server
        # A workspace of its own, so that no test finds another's tabs.
        self.workspace = f"w{uuid.uuid4().hex[:8]}"
        self.sidebar = page.get_by_role("region", name="Panel Live Server")
        self.search = self.sidebar.get_by_label("Search visualizations")
        self.cards = self.sidebar.locator(".pls-Card")
        self.names = self.sidebar.locator(".pls-Card-name")
        self.dialog = page.locator(".jp-Dialog")
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(error))

    async def start(self, path=""):
        # Jupyter's question about news would lie over our notifications.
        settings = "lab/api/settings/@jupyterlab/apputils-extension:notification"
        await self.server.http.put(self.server.base + settings, json={"raw": json.dumps({"fetchNews": "false"})})
        await self.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        tree = f"/tree/{path}" if path else ""
        await self.page.goto(f"{self.server.base}lab/workspaces/{self.workspace}{tree}?token={self.server.token}")
        await self._ready()
        return self

    async def reload(self):
        await self.page.reload()
        await self._ready()

    async def _ready(self):
        await expect(self.page.locator("#jp-main-dock-panel .lm-TabBar-tab").first).to_be_visible(timeout=90_000)
        await expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    async def open_sidebar(self):
        await self.page.locator('.jp-SideBar [title="Panel Live Server"]').click()
        await expect(self.search).to_be_focused()

    def card(self, name):
        return self.cards.filter(has=self.page.get_by_text(name, exact=True))

    def tab(self, name):
        return self.page.locator("#jp-main-dock-panel .lm-TabBar-tab").get_by_text(name, exact=True)

    def live(self, id):
        return self.page.frame_locator(f"#panel-live-server-{id} iframe")

    async def choose(self, name, *items):
        """Pick from a card's menu."""
        await self.card(name).get_by_title("Actions").click()
        for item in items:
            await self.page.locator(".lm-Menu").get_by_text(item, exact=True).click()

    async def run(self, label):
        """Run a command from the palette. It closes at any change of focus, so it may have to be opened again."""
        field = self.page.locator(".lm-CommandPalette-input")
        item = self.page.locator(".lm-CommandPalette-item").filter(has_text=label)

        async def is_offered():
            if not await field.is_visible():
                await self.page.locator("#jp-MainLogo").click()  # Keys that are pressed in a frame stay there.
                await self.page.keyboard.press("ControlOrMeta+Shift+C")
            with contextlib.suppress(PlaywrightTimeout):
                await field.fill(label, timeout=2000)
                await item.wait_for(timeout=2000)
                return True

        await eventually(is_offered)
        await item.click()

    async def clipboard(self):
        return await self.page.evaluate("navigator.clipboard.readText()")

    async def saved_layout(self):
        return (await self.server.http.get(f"{self.server.base}lab/api/workspaces/{self.workspace}")).text
