"""Whether the app is still at work, so that a screenshot need not guess."""

import asyncio
import sys
import threading
import time
import traceback

from bokeh.server.callbacks import NextTickCallback, PeriodicCallback, TimeoutCallback
from bokeh.server.session import ServerSession

from .tracebacks import SNIPPET_FILE

POLL = 0.003
NEAR_TIMEOUT_MS = 2000
"""A timeout callback further off than this is a schedule, not unfinished work."""
ENDLESS_AFTER = 5.0
ENDLESS_CHANGES = 4
# Tasks that never end. The last two are the timers of periodic callbacks, with a session and without.
_PLUMBING = ("tornado", "ipykernel", "zmq", "bokeh.util.asyncio", "panel.io.callbacks")


class Activity:
    def __init__(self, session: ServerSession) -> None:
        self._session = session
        self._changes = 0

    def _count(self, event: object) -> None:
        self._changes += 1

    @property
    def periodic(self) -> bool:
        return any(isinstance(each, PeriodicCallback) for each in self._session.document.session_callbacks)

    async def rest(self) -> dict[str, bool]:
        """Wait until no callback runs or is about to.

        Work that keeps changing the page and does not end, such as an endless async generator, is
        given up on after a while. A periodic callback counts only while one of its calls runs.
        """
        self._session.document.on_change(self._count)
        try:
            endless = not await self._wait()
        finally:
            self._session.document.remove_on_change(self._count)
        return {"periodic": endless or self.periodic, "endless": endless}

    async def _wait(self) -> bool:
        started, seen, bursts = time.monotonic(), self._changes, 0
        while self._working():
            await asyncio.sleep(POLL)
            bursts += self._changes != seen
            seen = self._changes
            one_callback = self._session.expiration_blocked and not self.periodic
            if bursts >= ENDLESS_CHANGES and time.monotonic() - started > ENDLESS_AFTER and not one_callback:
                return False
        return True

    def _working(self) -> bool:
        return self._session.expiration_blocked or self._callback_due() or _task_runs() or _thread_runs()

    def _callback_due(self) -> bool:
        return any(
            isinstance(each, NextTickCallback)
            or (isinstance(each, TimeoutCallback) and each.timeout <= NEAR_TIMEOUT_MS)
            for each in self._session.document.session_callbacks
        )


def _task_runs() -> bool:
    frames = (getattr(task.get_coro(), "cr_frame", None) for task in asyncio.all_tasks())
    return any(frame and not frame.f_globals["__name__"].startswith(_PLUMBING) for frame in frames)


def _thread_runs() -> bool:
    """Whether the snippet's code is on another thread's stack. A daemon is background by its own word."""
    stacks = sys._current_frames()
    others = (thread for thread in threading.enumerate() if thread is not threading.current_thread())
    return any(
        frame.f_code.co_filename == SNIPPET_FILE
        for thread in others
        if not thread.daemon and thread.ident in stacks
        for frame, _ in traceback.walk_stack(stacks[thread.ident])
    )
