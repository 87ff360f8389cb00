"""Work that happens beside the calls: owned, so that it ends with its owner, and timed to stay out of the way."""

import asyncio
import contextlib
import logging
import os
import time
from collections.abc import Coroutine, Iterator
from typing import Any, TypeVar

from .errors import Failure

T = TypeVar("T")


class Background:
    def __init__(self, log: logging.Logger) -> None:
        self._log = log
        self._tasks: set[asyncio.Task[Any]] = set()
        self._stopped = False

    def start(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        if self._stopped:  # Work that is being cancelled may start more as it cleans up.
            task.cancel()
        return task

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        error = None if task.cancelled() else task.exception()
        if isinstance(error, Failure):  # Whoever needs the result is told.
            self._log.debug("%s", error)
        elif error:
            self._log.error("Background work failed", exc_info=error)

    async def stop(self) -> None:
        self._stopped = True
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)


class Lull:
    """Lets preparation for the next call wait until it takes no processor time from this one."""

    def __init__(self) -> None:
        self._calls = 0
        self._last = 0.0

    @contextlib.contextmanager
    def call(self) -> Iterator[None]:
        self._calls += 1
        try:
            yield
        finally:
            self._calls -= 1
            self.postpone()

    @property
    def leaves_a_core_free(self) -> bool:
        return self._calls < (os.cpu_count() or 1)

    def postpone(self) -> None:
        """Also for a page that is loading: its browser is often on the same machine."""
        self._last = time.monotonic()

    async def wait(self, quiet: float, at_most: float) -> None:
        """Return once no call has been in progress for `quiet` seconds."""
        deadline = time.monotonic() + at_most
        while (now := time.monotonic()) < deadline:
            remaining = 0.02 if self._calls else self._last + quiet - now
            if remaining <= 0:
                return
            await asyncio.sleep(remaining)
