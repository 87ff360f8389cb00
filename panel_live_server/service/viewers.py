"""Attach viewers to runs, whether their Bokeh messages come over a socket or through a tunnel."""

import asyncio
import contextlib
import json
import re
import time
import weakref
from collections.abc import AsyncIterator, Callable, Iterator
from typing import TYPE_CHECKING

from tornado.httpclient import HTTPClientError
from tornado.websocket import WebSocketClientConnection, WebSocketClosedError

from ..kernels.run import Run

if TYPE_CHECKING:
    from .core import Core

Frame = str | bytes

MAX_UPLOAD_BYTES = 256 * 2**20
ACTIVITY_INTERVAL = 30
# A page also sends changes that nobody made, such as the size of each plot.
_WIDGET_CHANGE = re.compile(r'"attr":\s*"(?:value|active|code|color)"')


class Framing:
    """Follows Bokeh's messages: a header, metadata, content, and two frames for each buffer."""

    kind = ""
    frames_left = 0

    def starts_message(self, frame: Frame) -> bool:
        if first := not self.frames_left:
            header = json.loads(frame)
            self.kind, self.frames_left = header["msgtype"], 3 + 2 * header.get("num_buffers", 0)
        self.frames_left -= 1
        return first


class Viewer:
    """One page's connection to a run: a person's, or the screenshot browser's."""

    def __init__(self, run: Run, person: bool, on_change: Callable[[Run], None]) -> None:
        self.run = run
        self._person = person
        self._on_change = on_change
        self._kernel: WebSocketClientConnection | None = None
        self._framing = Framing()
        self._dropping = False

    async def connect(self, offered_token: str = "") -> bool:
        """A snippet has one session, whatever the page asks for. Our own pages have one for each viewer."""
        with contextlib.suppress(OSError, HTTPClientError):
            self._kernel = await self.run.kernel.connect(self.run.token or offered_token)
        return self._kernel is not None

    async def frames(self) -> AsyncIterator[Frame]:
        while self._kernel and (frame := await self._kernel.read_message()) is not None:
            yield frame

    async def send(self, frame: Frame) -> None:
        if self._kernel is None or (not self._person and self._would_disturb(frame)):
            return
        with contextlib.suppress(WebSocketClosedError):
            await self._kernel.write_message(frame, binary=isinstance(frame, bytes))
        if self._person and isinstance(frame, str) and _WIDGET_CHANGE.search(frame):
            self._on_change(self.run)

    def _would_disturb(self, frame: Frame) -> bool:
        """Once a person has the app, the screenshot browser's changes, such as its size, are dropped."""
        if self._framing.starts_message(frame):
            self._dropping = self.run.viewed and self._framing.kind == "PATCH-DOC"
        return self._dropping

    def close(self) -> None:
        if self._kernel:
            self._kernel.close()


class Viewers:
    def __init__(self, core: "Core", note_activity: Callable[[], None]) -> None:
        self._core = core
        self._note_activity = note_activity
        self._changed_at: weakref.WeakKeyDictionary[Run, float] = weakref.WeakKeyDictionary()
        self._changed = asyncio.Event()

    @contextlib.contextmanager
    def attach(self, run: Run, person: bool = True) -> Iterator[Viewer]:
        """Keeps the run, and the server, from being stopped as idle."""
        viewer = Viewer(run, person, self._note_change)
        self._core.lull.postpone()
        run.viewed |= person
        run.viewers += person
        active = self._core.background.start(self._stay_active())
        try:
            with self._core.runs.hold(run):
                yield viewer
        finally:
            run.viewers -= person
            active.cancel()
            viewer.close()

    async def _stay_active(self) -> None:
        while True:
            self._note_activity()
            await asyncio.sleep(ACTIVITY_INTERVAL)

    def _note_change(self, run: Run) -> None:
        self._changed_at[run] = time.time()
        self._changed.set()
        self._changed.clear()

    def changed_at(self, run: Run) -> float:
        """When a person last changed one of the run's widgets, or 0."""
        return self._changed_at.get(run, 0)

    async def next_change(self) -> None:
        """Wait until a person changes a widget, in any run."""
        await self._changed.wait()
