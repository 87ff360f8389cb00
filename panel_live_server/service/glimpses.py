"""What a snippet looks like now, and how its widgets stand. Neither ever runs its code."""

import asyncio
import contextlib
import time
from typing import TYPE_CHECKING

from ..errors import Failure
from ..kernels.run import Run
from ..screenshots import images, report
from ..screenshots.plan import Plan
from ..snippets.model import Snippet
from .screenshot import capture
from .viewers import Viewers

if TYPE_CHECKING:
    from .core import Core

LONGEST_WAIT = 20
AT_REST_AFTER = 0.7
"""Seconds without a change, so that a slider is read where it was left and not all along the way."""


async def picture(core: "Core", snippet: Snippet) -> bytes | None:
    """The live run's latest picture, or else the stored thumbnail."""
    run = await core.runs.shared(snippet.id, snippet.version)
    if run and run.picture is None:
        with contextlib.suppress(Failure):  # There may be no browser.
            await capture(core, run, Plan.checked(core.settings))
    if run and run.picture:
        return await asyncio.to_thread(images.trim, run.picture)
    return await core.store.thumbnail(snippet.id)


async def controls_once_changed(core: "Core", viewers: Viewers, snippet: Snippet, since: float) -> tuple[float, str]:
    """Wait for a person to change a widget. Gives the time of that, and the controls as `screenshot` lists them."""
    run: Run | None = None
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(LONGEST_WAIT):
            while not (run := await core.runs.shared(snippet.id, snippet.version)) or viewers.changed_at(run) <= since:
                await viewers.next_change()
            while (remaining := viewers.changed_at(run) + AT_REST_AFTER - time.time()) > 0:  # noqa: ASYNC110
                await asyncio.sleep(remaining)
    if run is None or run.stopped or (changed_at := viewers.changed_at(run)) <= since:
        return since, ""
    return changed_at, report.controls((await capture(core, run, Plan.checked(core.settings))).controls)
