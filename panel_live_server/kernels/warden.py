"""Stop the runs that should not go on: unused, dead, stuck, or taking the memory that Jupyter needs."""

import asyncio
import contextlib
import time

from ..errors import Failure
from ..settings import Settings
from ..tasks import Background
from . import memory
from .run import Run
from .runs import Runs

INTERVAL = 0.2
PING_INTERVAL = 5
HEAVY_BYTES = 600 * 2**20
"""A smaller kernel is not the cause of a shortage, so it is left alone while it is in use."""


class Warden:
    def __init__(self, settings: Settings, runs: Runs, background: Background) -> None:
        self._settings = settings
        self._runs = runs
        self._background = background

    async def watch(self) -> None:
        while True:
            await asyncio.sleep(INTERVAL)
            for run in list(self._runs.by_id.values()):
                await self._look_at(run)
            if self._runs.by_id:
                self._guard_memory()

    async def _look_at(self, run: Run) -> None:
        unused = time.monotonic() - run.last_used > run.keep_for or run.is_stuck(self._settings.run_timeout)
        if not run.holds and (unused or not await run.kernel.is_alive()):
            self._runs.stop(run)
        elif run.html and run.asked_at is None and time.monotonic() - run.answered_at > PING_INTERVAL:
            run.asked_at = time.monotonic()
            self._background.start(self._ping(run))

    @staticmethod
    async def _ping(run: Run) -> None:
        with contextlib.suppress(Failure):
            await run.kernel.call("ping")
        run.asked_at, run.answered_at = None, time.monotonic()

    def _guard_memory(self) -> None:
        limit, short = self._settings.kernel_memory_mb * 2**20, memory.is_short()
        if (short and self._runs.stop_least_used()) or not (limit or short):
            return
        size, largest = max(
            ((memory.resident_bytes(run.kernel.pid), run) for run in self._runs.by_id.values()),
            key=lambda each: each[0],
        )
        if (limit and size > limit) or (short and size > HEAVY_BYTES):
            over = "the machine or container has left" if short else f"the limit of {limit >> 20} MB"
            largest.kernel.cause = (
                f"The snippet was stopped: its {size >> 20} MB of memory is more than {over}. Load less data."
            )
            largest.dismissed = True
            self._runs.stop(largest)
