"""A small picture of each shown snippet, made after the answer has gone."""

import asyncio
from typing import TYPE_CHECKING

from ..screenshots import images
from ..screenshots.plan import Plan
from ..snippets.model import Snippet
from .screenshot import capture

if TYPE_CHECKING:
    from .core import Core

QUIET_FIRST = 2.0


async def store(core: "Core", snippet: Snippet) -> None:
    """Uses the picture that the assistant saw, if there is one, and never runs the code."""
    run = await core.runs.shared(snippet.id, snippet.version)
    if run is None or run.picture is None:
        async with core.lock("thumbnails"):
            await core.lull.wait(QUIET_FIRST, at_most=60)
            # A draft that had steps done to it gets its clean run only now.
            run = await core.runs.shared(snippet.id, snippet.version)
            if run and run.picture is None:
                await capture(core, run, Plan.checked(core.settings))
    if run and run.picture:
        await core.store.set_thumbnail(snippet.id, await asyncio.to_thread(images.thumbnail, run.picture))


async def store_if_missing(core: "Core", snippet: Snippet) -> None:
    """For one that was imported, or whose kernel had stopped when it was shown."""
    if not await core.store.with_thumbnails([snippet.id]):
        await store(core, snippet)
