"""The camera, on an event loop of its own.

On Windows, Jupyter's loop cannot start Playwright's process. Everywhere, this keeps its traffic off that loop.
"""

import asyncio
import logging
import sys
import threading
from collections.abc import Coroutine
from dataclasses import replace
from typing import Any, TypeVar

from ..settings import Settings
from ..tasks import Background
from .camera import Camera, Site
from .plan import Capture, Plan, Subject

T = TypeVar("T")


class Studio:
    def __init__(self, settings: Settings, site: Site, log: logging.Logger) -> None:
        if sys.platform == "win32":
            self._loop = asyncio.ProactorEventLoop()
        else:
            self._loop = asyncio.SelectorEventLoop()
        self._background = Background(log)
        self._camera = Camera(settings, site, self._background)
        threading.Thread(target=self._loop.run_forever, name="pls-camera", daemon=True).start()

    @property
    def state(self) -> str:
        return self._camera.state

    async def warm_up(self, environment: str) -> None:
        await _on(self._loop, self._camera.warm_up(environment))

    async def capture(self, subject: Subject, plan: Plan) -> Capture:
        home = asyncio.get_running_loop()

        async def rest() -> dict[str, Any]:
            return await subject.rest()

        return await _on(self._loop, self._camera.capture(replace(subject, rest=lambda: _on(home, rest())), plan))

    async def close(self) -> None:
        await _on(self._loop, self._background.stop())
        await _on(self._loop, self._camera.close())
        self._loop.call_soon_threadsafe(self._loop.stop)


async def _on(loop: asyncio.AbstractEventLoop, work: Coroutine[Any, Any, T]) -> T:
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, loop))
