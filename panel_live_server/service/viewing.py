"""Find the run that a viewer should be attached to.

That is the shared run or, for a visitor or a URL with arguments of its own, a separate one.
Cancelling a wait leaves the code running, so a page that gave up can ask again.
"""

import contextlib
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..kernels.run import Run
from ..snippets.model import Snippet
from ..snippets.shares import Share
from . import running, sharing, thumbnails

if TYPE_CHECKING:
    from .core import Core

SEPARATE_RUN_LIFETIME = 30
"""Seconds that a viewer's own run outlasts their connection."""


@dataclass(frozen=True)
class Visit:
    snippet: Snippet
    query: str
    share: Share | None

    @property
    def separate(self) -> bool:
        return bool(self.query or self.share)

    @property
    def key(self) -> tuple[object, ...]:
        return (*self.snippet.version, self.query, self.share)


async def prepare(core: "Core", visit: Visit) -> None:
    """Return once `run_for` would not have to wait."""
    if not visit.separate:
        await running.shared(core, visit.snippet)
    elif not await core.runs.is_aside(visit.key):
        await core.runs.once(visit.key, lambda: _start_separate(core, visit))


async def run_for(core: "Core", visit: Visit) -> Run:
    with core.lull.call():
        if not visit.separate:
            current = await core.runs.shared(visit.snippet.id, visit.snippet.version)
            if current and current.is_stuck(core.settings.run_timeout):  # A reload is the way out of a hung app.
                core.runs.stop(current)
            run = await running.shared(core, visit.snippet)
            if run.picture is None and not visit.snippet.draft:
                core.background.start(thumbnails.store_if_missing(core, visit.snippet))
            return run
        while (own := await core.runs.claim(visit.key)) is None:
            await prepare(core, visit)
        own.keep_for = SEPARATE_RUN_LIFETIME
        return own


async def _start_separate(core: "Core", visit: Visit) -> Run:
    with sharing.arriving(core) if visit.share else contextlib.nullcontext():
        candidate = await running.stored(visit.snippet)
        async with running.start(core, candidate, visit.query, visit.share.id if visit.share else "") as run:
            core.runs.set_aside(run, visit.key, SEPARATE_RUN_LIFETIME)
    if visit.share:
        core.background.start(sharing.end_with(core, visit.share, run))
    return run
