"""Tell whoever is interested that the shown snippets have changed."""

import asyncio
import contextlib
import secrets
from collections.abc import Callable

LONGEST_WAIT = 50


class Changes:
    def __init__(self) -> None:
        self.listeners: list[Callable[[str, str], None]] = []
        self._version = secrets.token_hex(8)
        self._next = asyncio.Event()

    def announce(self, action: str, id: str) -> None:
        self._version = secrets.token_hex(8)
        self._next.set()
        self._next = asyncio.Event()
        for listener in self.listeners:
            listener(action, id)

    async def after(self, version: str) -> str:
        """The current version, as soon as it differs from the one given, or after a while if it does not."""
        if version == self._version:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._next.wait(), LONGEST_WAIT)
        return self._version
