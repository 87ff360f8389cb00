"""Find the run that a viewer should be attached to.

That is the shared run or, for a URL with arguments of its own, a separate one. Cancelling either
function leaves the code running, so a page that gave up waiting can ask again.
"""

from typing import TYPE_CHECKING

from ..kernels.run import Run
from ..snippets.model import Snippet
from . import running

if TYPE_CHECKING:
    from .core import Core

SEPARATE_RUN_LIFETIME = 30
"""Seconds that a viewer's own run outlasts their connection."""


async def prepare(core: "Core", snippet: Snippet, query: str) -> None:
    """Return once `run_for` would not have to wait."""
    key = (*snippet.version, query)

    async def start() -> Run:
        async with running.start(core, await running.stored(snippet), query) as run:
            core.runs.set_aside(run, key, SEPARATE_RUN_LIFETIME)
        return run

    if not query:
        await running.shared(core, snippet)
    elif not await core.runs.is_aside(key):
        await core.runs.once(key, start)


async def run_for(core: "Core", snippet: Snippet, query: str) -> Run:
    with core.lull.call():
        if not query:
            return await running.shared(core, snippet)
        while (run := await core.runs.claim((*snippet.version, query))) is None:
            await prepare(core, snippet, query)
        run.keep_for = SEPARATE_RUN_LIFETIME
        return run
