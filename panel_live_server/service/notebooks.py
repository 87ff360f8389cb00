"""Notebook data: see what is there, and copy what a snippet uses but does not define."""

import asyncio
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ..errors import Failure
from ..kernels.notebooks import Notebook
from ..snippets import checks
from .parsing import off_the_loop

if TYPE_CHECKING:
    from .core import Core

LISTING_TIMEOUT = 5


@dataclass(frozen=True)
class Order:
    """What is to be copied, and where to. The magic fills this itself, since its kernel is busy with it."""

    id: str
    names: list[str]
    path: str
    max_bytes: int


async def order(core: "Core", code: str) -> Order:
    names = await off_the_loop(code, checks.outside_names, code)
    id = await asyncio.to_thread(core.values.new_id) if names else ""
    return Order(id, names, str(core.values.path(id)) if id else "", int(core.settings.max_values_mb * 1e6))


async def copy_values(core: "Core", notebook: Notebook, code: str) -> str:
    """The id of the stored values, or nothing if the code needs none."""
    wanted = await order(core, code)
    if wanted.names:
        arguments = (wanted.names, code, wanted.path, wanted.max_bytes)
        answer = await core.notebooks.ask(notebook, "copy", *arguments, timeout=core.settings.run_timeout)
        if "error" in answer:
            raise Failure("notebook", answer["error"])
    return wanted.id


async def release(core: "Core", values_id: str) -> None:
    """Free stored values, unless a snippet or draft uses them."""
    if values_id and values_id not in await core.store.values_in_use():
        await asyncio.to_thread(core.values.remove, values_id)


async def survey(core: "Core") -> list[dict[str, Any]]:
    async def look_at(notebook: Notebook) -> dict[str, Any]:
        about = {"path": notebook.path, "kernel": notebook.kernel_name}
        try:
            return {**about, "variables": await core.notebooks.ask(notebook, "variables", timeout=LISTING_TIMEOUT)}
        except Failure as failure:
            return {**about, "variables": [], "problem": failure.message}

    return await asyncio.gather(*map(look_at, await core.notebooks.running()))
