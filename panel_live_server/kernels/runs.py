"""All live runs: who shares which, and how many there may be."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Hashable, Iterator
from typing import Any

from ..errors import Failure
from ..settings import Settings
from ..tasks import Background
from .pool import Pool
from .run import Run


class Runs:
    def __init__(self, settings: Settings, pool: Pool, background: Background) -> None:
        self.by_id: dict[str, Run] = {}
        self._settings = settings
        self._pool = pool
        self._background = background
        self._starting = 0
        self._shared: dict[str, tuple[Hashable, Run]] = {}
        self._aside: dict[Hashable, Run] = {}
        self._in_progress: dict[Hashable, asyncio.Task[Run]] = {}

    @contextlib.asynccontextmanager
    async def new(self, snippet_id: str, kernel_name: str) -> AsyncIterator[Run]:
        """A run in a fresh kernel. It is stopped on leaving, unless it has been shared or set aside."""
        supply = await self._pool.supply(kernel_name)
        await self._make_room()
        self._starting += 1
        try:
            run = Run(await supply.take(), snippet_id)
        finally:
            self._starting -= 1
        self.by_id[run.id] = run
        try:
            with self.hold(run):
                yield run
        finally:  # Code that failed is about to be sent again.
            supply.expect(run.preloadable)

    @contextlib.contextmanager
    def hold(self, run: Run) -> Iterator[None]:
        run.holds += 1
        try:
            yield
        finally:
            run.holds -= 1
            run.last_used = time.monotonic()
            if not run.holds and not run.keep_for:
                self.stop(run)

    def share(self, run: Run, version: Hashable) -> None:
        """Make this the run that the snippet's views attach to, in place of any other."""
        if earlier := self._shared.get(run.snippet_id):
            self._release(earlier[1])
        run.keep_for = self._settings.idle_timeout
        self._shared[run.snippet_id] = (version, run)

    async def shared(self, snippet_id: str, version: Hashable) -> Run | None:
        made_from, run = self._shared.get(snippet_id, (None, None))
        return await self._if_alive(run) if made_from == version else None

    def set_aside(self, run: Run, key: Hashable, seconds: float) -> None:
        """Keep a run for the one caller who will claim it."""
        if earlier := self._aside.get(key):
            self._release(earlier)
        run.keep_for = min(seconds, self._settings.idle_timeout)
        self._aside[key] = run

    async def is_aside(self, key: Hashable) -> bool:
        return await self._if_alive(self._aside.get(key)) is not None

    async def claim(self, key: Hashable) -> Run | None:
        run = await self._if_alive(self._aside.pop(key, None))
        if run:
            run.keep_for = 0
        return run

    async def once(self, key: Hashable, start: Callable[[], Coroutine[Any, Any, Run]]) -> Run:
        """Callers who ask at the same time get one run, which goes on even if they all leave."""
        if key not in self._in_progress:
            self._in_progress[key] = self._background.start(start())
            self._in_progress[key].add_done_callback(lambda _: self._in_progress.pop(key))
        return await asyncio.shield(self._in_progress[key])

    async def _if_alive(self, run: Run | None) -> Run | None:
        if run and not await run.kernel.is_alive():
            self.stop(run)
        if run is None or run.stopped:
            return None
        run.last_used = time.monotonic()
        return run

    def _release(self, run: Run) -> None:
        """A capture in progress may finish. Viewers are moved on, by the loss of their connection."""
        run.keep_for = 0
        if run.holds == run.viewers:
            self.stop(run)

    def stop(self, run: Run) -> None:
        if run.stopped:
            return
        run.stopped = True
        run.kernel.cause = (
            run.kernel.cause or "The snippet's kernel was stopped: it was deleted, run again, or stopped by hand."
        )
        del self.by_id[run.id]
        self._shared = {id: entry for id, entry in self._shared.items() if entry[1] is not run}
        self._aside = {key: other for key, other in self._aside.items() if other is not run}
        self._pool.discard(run.kernel)

    def stop_all(self, snippet_id: str) -> None:
        for run in [run for run in self.by_id.values() if run.snippet_id == snippet_id]:
            self.stop(run)

    def stop_least_used(self) -> bool:
        idle = [run for run in self.by_id.values() if not run.holds]
        if idle:
            self.stop(min(idle, key=lambda run: run.last_used))
        return bool(idle)

    async def _make_room(self) -> None:
        limit = self._settings.max_kernels
        deadline = time.monotonic() + self._settings.run_timeout
        while len(self.by_id) + self._starting >= limit and not self.stop_least_used():
            all_watched = not self._starting and all(run.viewers for run in self.by_id.values())
            if all_watched or time.monotonic() > deadline:
                raise Failure.unavailable(
                    f"All {limit} kernels are in use. Close a visualization's page, or raise MAX_KERNELS."
                )
            await asyncio.sleep(0.02)
