"""Find the run that a viewer should be attached to."""

from typing import TYPE_CHECKING

from ..kernels.run import Run
from ..snippets.model import Snippet
from . import running

if TYPE_CHECKING:
    from .core import Core

SEPARATE_RUN_LIFETIME = 30
"""Seconds that a viewer's own run outlasts their connection."""


async def run_for(core: "Core", snippet: Snippet, query: str) -> Run:
    """The shared run or, for a URL with arguments of its own, a separate one.

    Cancelling this leaves the code running, so a page that gave up waiting can ask again.
    """
    with core.lull.call():
        if not query:
            return await running.shared(core, snippet)
        key = (*snippet.version, query)

        async def start() -> Run:
            async with running.start(core, await running.stored(snippet), query) as run:
                core.runs.set_aside(run, key, SEPARATE_RUN_LIFETIME)
            return run

        while (run := await core.runs.claim(key)) is None:
            await core.runs.once(key, start)
        run.keep_for = SEPARATE_RUN_LIFETIME
        return run
