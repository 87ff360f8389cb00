"""Spare kernels for each environment. A kernel that has been taken never comes back."""

import asyncio
import shutil
from collections.abc import Collection

import zmq.asyncio
from jupyter_client.kernelspec import KernelSpec

from ..settings import Settings
from ..tasks import Background, Lull
from . import specs
from .head_start import TemplateProcess, private_folder
from .kernel import Kernel
from .supply import Supply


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

    def _supply_for(self, spec: KernelSpec, size: int) -> Supply:
        return self._supplies.setdefault(specs.command(spec), Supply(self, spec, size))

    async def supply(self, name: str) -> Supply:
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
