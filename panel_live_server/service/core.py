"""The parts that the operations work on, and their start and stop."""

import asyncio
import contextlib
import logging
import weakref
from collections.abc import Collection

from ..errors import Failure
from ..kernels.head_start import TemplateProcess
from ..kernels.notebooks import Notebooks
from ..kernels.pool import Pool
from ..kernels.runs import Runs
from ..kernels.warden import Warden
from ..screenshots.camera import Site
from ..screenshots.studio import Studio
from ..settings import Settings
from ..snippets.connectors import Connectors
from ..snippets.model import Snippet
from ..snippets.shares import Shares
from ..snippets.store import Store
from ..snippets.values import Values
from ..tasks import Background, Lull
from .changes import Changes

LONGEST_SWEEP_INTERVAL = 600


class Core:
    def __init__(
        self,
        settings: Settings,
        root_dir: str,
        sessions: object,
        secrets: Collection[str],
        site: Site,
        log: logging.Logger,
        head_start: TemplateProcess | None,
    ) -> None:
        self.settings = settings
        self.root_dir = root_dir
        self.log = log
        self.background = Background(log)
        self.lull = Lull()
        self.visitors_arriving = 0
        self.changes = Changes()
        self.store = Store(settings.database, self.changes.announce)
        self.shares = Shares(self.store)
        self.connectors = Connectors(self.store)
        self.values = Values(settings.database)
        self.notebooks = Notebooks(sessions, root_dir)
        self.pool = Pool(settings, secrets, self.background, self.lull, head_start)
        self.runs = Runs(settings, self.pool, self.background)
        self.camera = Studio(settings, site, log)
        self._locks: weakref.WeakValueDictionary[str, asyncio.Lock] = weakref.WeakValueDictionary()

    def start(self) -> None:
        self.pool.warm_up()
        self.background.start(Warden(self.settings, self.runs, self.background).watch())
        self.background.start(self._sweep_drafts())

    async def stop(self) -> None:
        await self.background.stop()
        await asyncio.gather(self.camera.close(), self.pool.close(), self.store.close())

    def expect_assistant(self) -> None:
        """An assistant has connected, and will soon want a screenshot."""

        async def warm_up() -> None:
            environment = await self.pool.identity()
            await self.lull.wait(0.7, at_most=10)  # A first `show`, and its page, need the processor more.
            await self.camera.warm_up(environment)

        self.background.start(warm_up())

    def lock(self, id: str) -> asyncio.Lock:
        """Held while a snippet is changed, so that two changes take turns."""
        return self._locks.setdefault(id, asyncio.Lock())

    async def snippet(self, id: str) -> Snippet:
        if found := await self.store.get(id):
            return found
        hours = self.settings.draft_retention_hours
        raise Failure.not_found(
            f"There is no snippet or draft with the id {id[:100]!r}. It may have been deleted, or have expired:"
            f" an unused draft lasts {hours:g} hours. Send the code again."
        )

    async def _sweep_drafts(self) -> None:
        hours = self.settings.draft_retention_hours
        while True:
            with contextlib.suppress(Failure):  # Callers are told about a database that cannot be used.
                for id in await self.store.sweep_drafts(hours):
                    self.runs.stop_all(id)
                await asyncio.to_thread(self.values.sweep, await self.store.values_in_use())
            await asyncio.sleep(min(LONGEST_SWEEP_INTERVAL, max(1, hours * 3600 / 4)))
