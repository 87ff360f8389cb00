"""A browser tab that has BokehJS loaded and warm before it is given a page."""

import asyncio
import base64
import contextlib
from pathlib import Path
from typing import Any

from playwright.async_api import BrowserContext, CDPSession, Error, Page

from .traffic import Traffic

_JS = Path(__file__).with_name("js")
SCRIPTS = [_JS / f"{name}.js" for name in ("link", "watch", "warm", "controls", "act", "look")]
"""They run as one, in this order."""
LIBRARIES = [
    *(f"static/js/bokeh{part}.min.js" for part in ("", "-gl", "-widgets", "-tables")),
    "static/extensions/panel/panel.min.js",
]
MAX_PAGES = 50
LEAVE_TIMEOUT = 1


class Tab:
    def __init__(self, page: Page, devtools: CDPSession, url: str, environment: str) -> None:
        self.page = page
        self.environment = environment
        self.size = (0, 0)
        self.traffic = Traffic(page)
        self._url = url
        self._pages = 0
        self._devtools = devtools
        page.on("popup", lambda popup: popup.close())

    @classmethod
    async def open(cls, context: BrowserContext, url: str, environment: str, size: tuple[int, int]) -> "Tab":
        page = await context.new_page()
        try:
            tab = cls(page, await context.new_cdp_session(page), url, environment)
            await tab.resize(size)
            await tab._leave()
            await tab._warm_up()
        except BaseException:
            with contextlib.suppress(Error):
                await page.close()
            raise
        return tab

    async def _leave(self) -> None:
        await self.page.goto(f"{self._url}assets/blank")

    async def _warm_up(self) -> None:
        source = "\n".join([await asyncio.to_thread(path.read_text, "utf-8") for path in SCRIPTS])
        await self.page.evaluate(f"() => {{ window.pls = {{}}; {source} }}")
        await self.call("warm", [f"./assets/{self.environment}/{library}" for library in LIBRARIES])
        self.traffic.forget()

    async def call(self, name: str, *arguments: object) -> Any:
        return await self.page.evaluate(f"args => pls.{name}(...args)", list(arguments))

    async def ping(self) -> None:
        await self.page.evaluate("0")

    async def resize(self, size: tuple[int, int]) -> None:
        if size != self.size:
            self.size = size
            metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
            await self._devtools.send("Emulation.setDeviceMetricsOverride", metrics)

    async def show(self, html: str, size: tuple[int, int]) -> None:
        await self.resize(size)
        await self.call("show", html)

    async def picture(self) -> bytes:
        answer = await self._devtools.send("Page.captureScreenshot", {"optimizeForSpeed": True})
        return base64.b64decode(answer["data"])

    async def recycle(self, plain: bool) -> bool:
        """Empty the tab for another page. False if it is worn out or frozen.

        Only after a `plain` page, of which nothing can stay behind, are the libraries kept. Otherwise they are
        loaded again, which is still quicker than in a new tab, since this one's process has compiled them.
        """
        self._pages += 1
        if self._pages >= MAX_PAGES:
            return False
        try:
            async with asyncio.timeout(LEAVE_TIMEOUT):
                await self.page.mouse.move(-1, -1)  # It would hover over the next page.
                if plain and self._is_quiet and await self.call("recycle") and self._is_quiet:
                    return True
                await self._leave()
            await self._warm_up()
        except (Error, TimeoutError):
            return False
        return True

    @property
    def _is_quiet(self) -> bool:
        return not (self.traffic.console or self.traffic.loading)

    async def close(self) -> None:
        with contextlib.suppress(Error):
            await self.page.close()
