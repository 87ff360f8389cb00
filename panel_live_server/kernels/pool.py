"""Spare kernels for each environment. A kernel that has been taken never comes back."""

import asyncio
import shutil
from collections import deque
from collections.abc import Collection, Iterable
from pathlib import Path

import zmq.asyncio
from jupyter_client.kernelspec import KernelSpec

from ..errors import Failure
from ..settings import Settings
from ..tasks import Background, Lull
from . import specs
from .forking import Template
from .head_start import TemplateProcess, private_folder
from .kernel import Kernel
from .launcher import launch

PRELOADABLE = frozenset({"altair", "datashader", "matplotlib", "plotly", "scipy", "seaborn"})
REFILL_AFTER_QUIET = 0.4


class Pool:
    def __init__(
        self,
        settings: Settings,
        secrets: Collection[str],
        background: Background,
        lull: Lull,
        head_start: TemplateProcess | None,
    ) -> None:
        self.settings = settings
        self.secrets = secrets
        self.background = background
        self.lull = lull
        self.folder = head_start.folder if head_start else private_folder()
        self.context = zmq.asyncio.Context()
        # The client connects before the kernel listens, and would try again only after 100 ms.
        self.context.setsockopt(zmq.RECONNECT_IVL, 5)
        self.kernels: set[Kernel] = set()
        self._assets: dict[str, dict[str, str]] = {}
        self._supplies: dict[tuple[str, ...], Supply] = {}
        self._default = self._supply_for(specs.find(""), settings.spare_kernels)
        if head_start:
            self._default.adopt(head_start)

    def _supply_for(self, spec: KernelSpec, size: int) -> "Supply":
        return self._supplies.setdefault(specs.command(spec), Supply(self, spec, size))

    async def supply(self, name: str) -> "Supply":
        if not name:
            return self._default
        return self._supply_for(await asyncio.to_thread(specs.find, name), min(1, self._default.size))

    @property
    def spares(self) -> int:
        return sum(supply.ready for supply in self._supplies.values())

    def warm_up(self) -> None:
        self._default.fill(min(1, self._default.size))
        self._default.refill_later()

    async def identity(self) -> str:
        """Names the default environment, once one of its kernels has said so."""
        await self._default.started.wait()
        return self._default.identity

    def assets(self, identity: str) -> dict[str, str]:
        """An environment's folders of library files, by URL prefix. They outlast its kernels."""
        for kernel in self.kernels:
            self._assets.setdefault(kernel.identity, {}).update(kernel.assets)
        return self._assets.get(identity, {})

    def discard(self, kernel: Kernel) -> None:
        self._assets.setdefault(kernel.identity, {}).update(kernel.assets)
        self.background.start(self._stop(kernel))

    async def _stop(self, kernel: Kernel) -> None:
        await kernel.stop()
        self.kernels.discard(kernel)

    async def close(self) -> None:
        await asyncio.gather(*(kernel.stop() for kernel in self.kernels))
        for supply in self._supplies.values():
            await supply.close()
        self.context.destroy(linger=0)
        shutil.rmtree(self.folder, ignore_errors=True)


class Supply:
    """The spares of one environment, as start-up tasks: a caller can await one that is still warming."""

    def __init__(self, pool: Pool, spec: KernelSpec, size: int) -> None:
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
        self._rehearsed: asyncio.Task[Kernel] | None = None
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
        self.fill(min(1, self.size))
        self.refill_later()
        return kernel

    def fill(self, count: int) -> None:
        while len(self._spares) < count:
            self._spares.append(self._pool.background.start(self._launch()))

    def expect(self, packages: Iterable[str]) -> None:
        """A library that one snippet used is likely to be used again: have it imported beforehand."""
        self._wanted |= PRELOADABLE.intersection(packages)
        self.refill_later()

    def refill_later(self) -> None:
        if self._refill is None or self._refill.done():
            self._refill = self._pool.background.start(self._refill_when_quiet())

    async def _refill_when_quiet(self) -> None:
        await self._pool.lull.wait(REFILL_AFTER_QUIET, at_most=10)
        self.fill(self.size)
        while self._template and (new := self._wanted - self._template.preloaded):
            self._template.preload(new)
            older = list(self._spares)
            fresh = [self._pool.background.start(self._launch()) for _ in range(self.size)]
            self._spares.extend(fresh)
            await asyncio.gather(*map(asyncio.shield, fresh), return_exceptions=True)
            self._drop([spare for spare in older if spare in self._spares])
        await self._rehearse_next()

    async def _rehearse_next(self) -> None:
        """Only the spare that is next in line, since a rehearsal costs memory."""
        if self._spares:
            spare = self._spares[0]
            await asyncio.wait([spare])
            await self._pool.lull.wait(REFILL_AFTER_QUIET, at_most=10)
            if spare in self._spares and spare is not self._rehearsed:
                self._rehearsed = spare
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
