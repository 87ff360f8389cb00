"""Wait until the page and its kernel both have nothing left to do."""

import asyncio
import time
from typing import Any

from .plan import Subject
from .tab import Tab

PATIENCE_MS = 3000
"""How long to wait for a page that is drawn, but keeps changing by itself, to hold still."""
PERIODIC_PATIENCE_MS = 100
MAX_PERIODIC_ROUNDS = 2
MAX_CHATTER = 5.0
"""Seconds of quick back-and-forth, as from a playing Player, after which the app counts as never resting."""


class Readiness:
    def __init__(self, tab: Tab, subject: Subject, timeout: float) -> None:
        self.notes: list[str] = []
        self.kernel: dict[str, Any] = {"periodic": subject.periodic, "output": "", "errors": {}}
        """The kernel's latest answer."""
        self._tab = tab
        self._subject = subject
        self._timeout = timeout
        self._deadline = time.monotonic() + timeout
        self._waiting_for = ""

    def extend(self, seconds: float) -> None:
        self._deadline += seconds

    @property
    def expired(self) -> bool:
        return time.monotonic() >= self._deadline

    async def wait(self) -> None:
        try:
            async with asyncio.timeout(self._deadline - time.monotonic()):
                await self._until_still()
        except TimeoutError:
            loading = f"a request for {self._tab.traffic.loading[0]}" if self._tab.traffic.loading else ""
            self._note(
                f"The time limit of {self._timeout:g} s cut the wait short, while waiting for"
                f" {loading or self._waiting_for}. The picture may be incomplete."
            )

    async def _until_still(self) -> None:
        """Each side can wake the other, so both must be seen idle with nothing having passed between."""
        rounds, chatter = 0, 0.0
        while True:
            started, before = time.monotonic(), await self._page()
            self._waiting_for = "a Python callback that is still running"
            self.kernel = await self._subject.rest()
            requests = self._tab.traffic.requests_seen
            after = await self._page()
            rounds += 1
            chatter += min(0.25, time.monotonic() - started)
            quiet = not self._tab.traffic.loading and requests == self._tab.traffic.requests_seen
            if quiet and before["traffic"] == after["traffic"]:
                break
            if self.kernel["endless"] or chatter > MAX_CHATTER:
                self._note("The app keeps changing, so this is one moment of it.")
                break
            if self.kernel["periodic"] and rounds >= MAX_PERIODIC_ROUNDS and quiet:
                break
        if after["stalled"]:
            self._note("Part of the page never finished drawing. See the browser console.")

    async def _page(self) -> dict[str, Any]:
        self._waiting_for = "the page to draw, or for a Python callback that is still running"
        while True:
            patience = PERIODIC_PATIENCE_MS if self.kernel["periodic"] else PATIENCE_MS
            state: dict[str, Any] = await self._tab.call("settle", patience, self.kernel.get("components", {}))
            if not self._tab.traffic.loading:
                return state
            await self._tab.traffic.idle()
            await self._tab.call("touch")

    def _note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)
