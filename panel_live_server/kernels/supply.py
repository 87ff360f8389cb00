"""The spares of one environment, as start-up tasks: a caller can await one that is still warming."""

import asyncio
import contextlib
import weakref
from collections import deque
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from jupyter_client.kernelspec import KernelSpec

from ..errors import Failure
from . import specs
from .forking import Template
from .head_start import TemplateProcess
from .kernel import Kernel
from .launcher import launch

if TYPE_CHECKING:
    from .pool import Pool

REFILL_AFTER_QUIET = 0.4


class Supply:
    def __init__(self, pool: "Pool", spec: KernelSpec, size: int) -> None:
        self.size = size
        self.started = asyncio.Event()
        self.identity = ""
        self._pool = pool
        self._spec = spec
        self._env = specs.environment(spec.env, pool.secrets)
        self._spares: deque[asyncio.Task[Kernel]] = deque()
        self._templates: list[Template] = []
        self._template: Template | None = None
        self._installed: dict[str, set[str]] | None = None
        self._wanted: set[str] = set()
        self._rehearsed: weakref.WeakSet[asyncio.Task[Kernel]] = weakref.WeakSet()
        self._refill: asyncio.Task[None] | None = None

    @property
    def ready(self) -> int:
        return sum(spare.done() for spare in self._spares)

    async def take(self) -> Kernel:
        if self._installed is not None and _installed(self._installed) != self._installed:
            self._start_over()
        while self._spares:  # These were started earlier, and anything may have happened since.
            try:
                kernel = await self._take_first()
            except Failure:
                continue
            if await kernel.is_alive():
                return kernel
            self._pool.discard(kernel)
        self.fill(1)
        return await self._take_first()

    async def _take_first(self) -> Kernel:
        spare = self._spares.popleft()
        try:
            kernel = await asyncio.shield(spare)
        except asyncio.CancelledError:
            self._spares.appendleft(spare)
            raise
        if self._pool.lull.leaves_a_core_free:
            self.fill(min(1, self.size))
        self.refill_later()
        return kernel

    def fill(self, count: int) -> None:
        while len(self._spares) < count:
            self._spares.append(self._pool.background.start(self._launch()))

    def expect(self, packages: Iterable[str]) -> None:
        """Another call is likely to follow this one, and to use the same libraries."""
        self._wanted |= set(packages)
        self.fill(min(1, self.size))
        self.refill_later()

    def refill_later(self) -> None:
        if self._refill is None or self._refill.done():
            self._refill = self._pool.background.start(self._refill_when_quiet())

    async def _refill_when_quiet(self) -> None:
        """A step at a time, so that a call that arrives meanwhile has to share the processor with only one."""
        while True:
            await self._pool.lull.wait(REFILL_AFTER_QUIET, at_most=10)
            if self._template and (new := self._wanted - self._template.preloaded):
                await self._preload(self._template, new)
            elif fresh := next((spare for spare in self._spares if spare not in self._rehearsed), None):
                await self._rehearse(fresh)
            elif len(self._spares) < self.size:
                self.fill(len(self._spares) + 1)
            else:
                return

    async def _preload(self, template: Template, packages: set[str]) -> None:
        """The template forks nothing while it imports, so the older spares stay until it has done."""
        self.fill(self.size)
        await _settled(self._spares)
        template.preload(packages)
        older = list(self._spares)
        self.fill(len(older) + self.size)
        await _settled(self._spares)
        self._drop([spare for spare in older if spare in self._spares])

    async def _rehearse(self, spare: asyncio.Task[Kernel]) -> None:
        if not spare.done():
            await _settled([spare])
            return
        self._rehearsed.add(spare)
        with contextlib.suppress(Failure):  # Whoever takes it finds out.
            await spare.result().call("rehearse")

    async def _launch(self) -> Kernel:
        pool = self._pool
        kernel = await launch(self._spec, self._env, self._current_template(), pool.folder, pool.context)
        pool.kernels.add(kernel)
        self.identity = kernel.identity
        self.started.set()
        if self._installed is None:
            self._installed = _installed(kernel.site)
        return kernel

    def _current_template(self) -> Template | None:
        if not (self._pool.settings.fork_kernels and specs.can_fork(self._spec)):
            return None
        if self._template is None or not self._template.alive:
            for spent in [each for each in self._templates if not each.in_use]:
                self._templates.remove(spent)
                self._pool.background.start(spent.close())
            try:
                self.adopt(TemplateProcess.start(self._spec.argv[0], self._env, self._pool.folder))
            except OSError as error:
                raise Failure.unavailable(f"A kernel could not be started: {error}") from None
        return self._template

    def adopt(self, started: TemplateProcess) -> None:
        self._template = Template(started)
        self._templates.append(self._template)

    def _start_over(self) -> None:
        """A package was installed, upgraded or removed, so what has been imported is out of date."""
        self._drop(list(self._spares))
        if self._template:
            self._template.retire()
        self._template = self._installed = None

    def _drop(self, spares: list[asyncio.Task[Kernel]]) -> None:
        for spare in spares:
            self._spares.remove(spare)
            if not spare.cancel() and not spare.cancelled() and not spare.exception():
                self._pool.discard(spare.result())

    async def close(self) -> None:
        for template in self._templates:
            await template.close()


def _installed(folders: Iterable[str]) -> dict[str, set[str]]:
    return {folder: {path.name for path in Path(folder).glob("*.dist-info")} for folder in folders}


async def _settled(spares: Iterable[asyncio.Task[Kernel]]) -> None:
    await asyncio.gather(*map(asyncio.shield, spares), return_exceptions=True)
