"""The kernels that are live, for a person who looks after them."""

import asyncio
import time
from typing import TYPE_CHECKING, Any

from ..errors import Failure
from ..kernels import memory
from ..kernels.run import Run
from . import pages

if TYPE_CHECKING:
    from .core import Core


async def survey(core: "Core") -> list[dict[str, Any]]:
    return [await _describe(core, run) for run in list(core.runs.by_id.values()) if run.snippet_id != pages.ID]


async def _describe(core: "Core", run: Run) -> dict[str, Any]:
    snippet = await core.store.get(run.snippet_id)
    return {
        "id": run.id,
        "snippet_id": run.snippet_id,
        "name": snippet.name if snippet else "",
        "draft": snippet is None or snippet.draft,
        "pid": run.kernel.pid,
        "viewers": run.viewers,
        "idle_seconds": 0 if run.holds else round(time.monotonic() - run.last_used),
        "memory_bytes": await asyncio.to_thread(memory.private_bytes, run.kernel.pid),
    }


def dismiss(core: "Core", run_id: str) -> None:
    if (run := core.runs.by_id.get(run_id)) is None:
        raise Failure.not_found("That kernel has already stopped.")
    run.dismissed = True
    core.runs.stop(run)
