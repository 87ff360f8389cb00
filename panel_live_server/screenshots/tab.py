"""A browser tab that has BokehJS loaded and warm before it is given a page."""

import asyncio
import base64
import contextlib
import re
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import BrowserContext, CDPSession, ConsoleMessage, Error, Page, Request, Response

SCRIPTS = [
    Path(__file__).with_name("js") / name for name in ("watch.js", "warm.js", "controls.js", "act.js", "look.js")
]
LIBRARIES = [
    *(f"static/js/bokeh{part}.min.js" for part in ("", "-gl", "-widgets", "-tables")),
    "static/extensions/panel/panel.min.js",
]
MAX_PAGES = 50
RECYCLE_TIMEOUT = 1
ORNAMENT_PATIENCE = 0.75
MAX_CONSOLE_ENTRIES = 1000
MAX_ENTRY_CHARS = 500

# Bokeh's and Chromium's everyday chatter. A failed request is reported from the request itself.
_ROUTINE = re.compile(
    r"Bokeh items were rendered|Bokeh: BokehJS|setting log level|Failed to load resource|GL Driver Message"
    r"|software WebGL|willReadFrequently|parser-blocking|Download the React DevTools"
    r"|[Uu]nhandled ERROR reply|The input spec uses Vega|in-browser Babel|jquery-ui is required|wasn't built properly"
    r"|allowUnionTypes|^http\S+/ipywidgets_bokeh/$"
)
_STREAMS = ("eventsource", "media", "websocket")


class Tab:
    def __init__(self, page: Page, devtools: CDPSession, size: tuple[int, int]) -> None:
        self.page = page
        self.size = size
        self.console: list[str] = []
        self.requests_seen = 0
        self._pages = 0
        self._devtools = devtools
        self._pending: set[Request] = set()
        self._network_idle = asyncio.Event()
        self._network_idle.set()

    @classmethod
    async def open(cls, context: BrowserContext, url: str, environment: str, size: tuple[int, int]) -> "Tab":
        page = await context.new_page()
        try:
            tab = cls(page, await context.new_cdp_session(page), size)
            await tab.resize(size)
            await page.goto(f"{url}assets/blank")
            source = "\n".join([await asyncio.to_thread(path.read_text, "utf-8") for path in SCRIPTS])
            await page.evaluate(f"() => {{ window.pls = {{}}; {source} }}")
            await tab.call("warm", [f"./assets/{environment}/{library}" for library in LIBRARIES])
        except BaseException:
            with contextlib.suppress(Error):
                await page.close()
            raise
        tab._listen()
        return tab

    def _listen(self) -> None:
        self.page.on("console", self._logged)
        self.page.on("pageerror", lambda error: self._note(f"error: {error.name}: {error.message}"))
        self.page.on("request", self._requested)
        self.page.on("response", self._answered)
        self.page.on("requestfinished", self._done)
        self.page.on("requestfailed", self._failed)

    def _note(self, entry: str) -> None:
        if len(self.console) < MAX_CONSOLE_ENTRIES:
            self.console.append(re.sub(r"key=[\w.-]+", "key=…", entry)[:MAX_ENTRY_CHARS])

    def _logged(self, message: ConsoleMessage) -> None:
        routine = message.type not in ("error", "warning") and message.text.startswith("[bokeh")
        if message.type in ("error", "warning", "log") and not routine and not _ROUTINE.search(message.text):
            self._note(f"{message.type}: {message.text}")

    def _requested(self, request: Request) -> None:
        if request.resource_type not in _STREAMS:
            self.requests_seen += 1
            self._pending.add(request)
            self._network_idle.clear()
            if self._is_ornament(request):
                asyncio.get_running_loop().call_later(ORNAMENT_PATIENCE, self._done, request)

    def _is_ornament(self, request: Request) -> bool:
        """Whether it is for a font, an icon or a stylesheet from elsewhere, which a firewall may leave hanging."""
        outside = urlsplit(request.url).netloc != urlsplit(self.page.url).netloc
        return outside and (request.resource_type in ("font", "stylesheet") or "/@tabler/icons" in request.url)

    def _answered(self, response: Response) -> None:
        if response.status >= 400:
            self._note(f"failed request: {response.url} ({response.status})")
            self._done(response.request)

    def _failed(self, request: Request) -> None:
        # A template's web fonts are optional, and a page cancels requests that it no longer needs.
        if request.failure != "net::ERR_ABORTED" and "//fonts.g" not in request.url:
            self._note(f"failed request: {request.url} ({request.failure})")
        self._done(request)

    def _done(self, request: Request) -> None:
        self._pending.discard(request)
        if not self._pending:
            self._network_idle.set()

    @property
    def loading(self) -> list[str]:
        return [request.url[:200] for request in self._pending]

    async def network_idle(self) -> None:
        await self._network_idle.wait()

    async def call(self, name: str, *arguments: object) -> Any:
        return await self.page.evaluate(f"args => pls.{name}(...args)", list(arguments))

    async def ping(self) -> None:
        await self.page.evaluate("0")

    async def resize(self, size: tuple[int, int]) -> None:
        self.size = size
        metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
        await self._devtools.send("Emulation.setDeviceMetricsOverride", metrics)

    async def show(self, html: str, size: tuple[int, int]) -> None:
        if size != self.size:
            await self.resize(size)
        await self.call("show", html)

    async def picture(self) -> bytes:
        answer = await self._devtools.send("Page.captureScreenshot", {"optimizeForSpeed": True})
        return base64.b64decode(answer["data"])

    async def recycle(self) -> bool:
        """Empty the tab for another page, unless something of this one could stay behind."""
        self._pages += 1
        if self._pages >= MAX_PAGES or self.console or self._pending:
            return False
        try:
            async with asyncio.timeout(RECYCLE_TIMEOUT):
                clean: bool = await self.call("recycle")
        except (Error, TimeoutError):
            return False
        return clean and not self.console

    async def close(self) -> None:
        with contextlib.suppress(Error):
            await self.page.close()
