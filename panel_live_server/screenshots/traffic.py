"""What a tab's page asks the network for, and what it writes to the console."""

import asyncio
import re
from urllib.parse import urlsplit

from playwright.async_api import ConsoleMessage, Page, Request, Response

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


class Traffic:
    def __init__(self, page: Page) -> None:
        self.console: list[str] = []
        self.requests_seen = 0
        self._page = page
        self._pending: set[Request] = set()
        self._idle = asyncio.Event()
        self._idle.set()
        page.on("console", self._logged)
        page.on("pageerror", lambda error: self._note(f"error: {error.name}: {error.message}"))
        page.on("request", self._requested)
        page.on("response", self._answered)
        page.on("requestfinished", self._done)
        page.on("requestfailed", self._failed)

    def forget(self) -> None:
        self.console.clear()
        self._pending.clear()
        self._idle.set()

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
            self._idle.clear()
            if self._is_ornament(request):
                asyncio.get_running_loop().call_later(ORNAMENT_PATIENCE, self._done, request)

    def _is_ornament(self, request: Request) -> bool:
        """Whether it is for a font, an icon or a stylesheet from elsewhere, which a firewall may leave hanging."""
        outside = urlsplit(request.url).netloc != urlsplit(self._page.url).netloc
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
            self._idle.set()

    @property
    def loading(self) -> list[str]:
        return [request.url[:200] for request in self._pending]

    async def idle(self) -> None:
        await self._idle.wait()
