"""One Chromium that stays up, with a spare tab. It is started when needed, and closed when long idle."""

import asyncio
import contextlib
import time
from collections.abc import Callable
from dataclasses import dataclass

from playwright.async_api import Browser, BrowserContext, Error, Playwright, async_playwright

from ..errors import Failure
from ..settings import Settings
from ..tasks import Background
from . import chromium
from .plan import Capture, Plan, Subject
from .shoot import shoot
from .tab import Tab

PARALLEL_CAPTURES = 4


@dataclass(frozen=True)
class Site:
    """How the browser reaches the server's pages."""

    url: str
    page: Callable[[Subject], str]
    """The subject's HTML, with a key to its socket."""


class Camera:
    def __init__(self, settings: Settings, site: Site, background: Background) -> None:
        self.state = "stopped"
        self._settings = settings
        self._site = site
        self._background = background
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None
        self._context: BrowserContext | None = None
        self._spare: asyncio.Task[Tab] | None = None
        self._changing = asyncio.Lock()
        self._slots = asyncio.Semaphore(PARALLEL_CAPTURES)
        self._capturing = 0
        self._last_used = time.monotonic()

    async def warm_up(self, environment: str) -> None:
        self._last_used = time.monotonic()
        if self._spare is None:
            self._spare = self._background.start(self._open_tab(environment))

    async def capture(self, subject: Subject, plan: Plan) -> Capture:
        self._capturing += 1
        try:
            async with self._slots:
                return await self._capture(subject, plan)
        except Error as error:
            message = f"The browser failed on this page: {error.message.splitlines()[0]}"
            raise Failure("browser", message, status=502) from None
        finally:
            self._capturing -= 1
            self._last_used = time.monotonic()

    async def _capture(self, subject: Subject, plan: Plan) -> Capture:
        tab = await self._take_tab(subject.environment)
        plain = False
        try:
            capture = await shoot(tab, self._site.page(subject), subject, plan)
            plain = subject.stock_template and not capture.notes
            return capture
        finally:
            if self._spare is None:
                self._spare = self._background.start(self._next_tab(tab, plain))
            else:
                self._background.start(tab.close())

    async def _next_tab(self, used: Tab, plain: bool) -> Tab:
        if await used.recycle(plain):
            return used
        await used.close()
        return await self._open_tab(used.environment)

    async def _take_tab(self, environment: str) -> Tab:
        if self._spare:
            opening, self._spare = self._spare, None
            with contextlib.suppress(Error, Failure):  # The browser may have crashed, or been installed, since.
                tab = await opening
                if tab.environment == environment:
                    await tab.ping()
                    return tab
                await tab.close()
        try:
            return await self._open_tab(environment)
        except Error:
            await self.close()
            return await self._open_tab(environment)

    async def _open_tab(self, environment: str) -> Tab:
        size = (self._settings.screenshot_width, self._settings.screenshot_height)
        return await Tab.open(await self._started(), self._site.url, environment, size)

    async def _started(self) -> BrowserContext:
        async with self._changing:
            if self._context is None or self._browser is None or not self._browser.is_connected():
                await self._stop()
                self.state = "starting"
                try:
                    self._context = await self._start()
                except BaseException as error:
                    await self._stop()
                    self.state = "missing" if isinstance(error, Failure) else "stopped"
                    raise
                self.state = "running"
                self._background.start(self._close_when_idle(self._context))
            return self._context

    async def _start(self) -> BrowserContext:
        self._playwright = await async_playwright().start()
        # With the limit, a page that has animated for some seconds can be slowed to one frame a second.
        flag = "--disable-frame-rate-limit"
        self._browser = await chromium.launch(self._playwright, self._settings.browser_path, flag)
        # The server's certificate is for its public name, and this browser reaches it on loopback.
        return await self._browser.new_context(ignore_https_errors=True, accept_downloads=False, no_viewport=True)

    async def _close_when_idle(self, context: BrowserContext) -> None:
        limit = self._settings.browser_idle_timeout
        while self._context is context:
            await asyncio.sleep(max(0.1, self._last_used + limit - time.monotonic()))
            if self._context is context and not self._capturing and time.monotonic() - self._last_used > limit:
                self._spare = None
                await self.close()

    async def close(self) -> None:
        async with self._changing:
            await self._stop()

    async def _stop(self) -> None:
        browser, playwright = self._browser, self._playwright
        self._context = self._browser = self._playwright = None
        self.state = "stopped"
        with contextlib.suppress(Exception):  # Either may be dead already.
            async with asyncio.timeout(5):
                if browser:
                    await browser.close()
        with contextlib.suppress(Exception):
            async with asyncio.timeout(5):
                if playwright:
                    await playwright.stop()
