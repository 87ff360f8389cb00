"""The feed, add and admin pages: Panel apps in one kernel of their own, with a session for each viewer."""

from typing import TYPE_CHECKING

from ..errors import Failure
from ..kernels.run import Run

if TYPE_CHECKING:
    from .core import Core

ID = "pages"
"""Stands where a snippet's id would, in the list of runs and in the key to the socket."""


async def open_page(core: "Core", name: str, arguments: dict[str, object]) -> tuple[Run, str]:
    async def start() -> Run:
        async with core.runs.new(ID, "") as run:
            core.runs.share(run, ID)
        return run

    with core.lull.call():
        run = await core.runs.shared(ID, ID) or await core.runs.once(ID, start)
        with core.runs.hold(run):
            answer = await run.kernel.call("page", module=f"panel_live_server.pages.{name}", arguments=arguments)
    if "failure" in answer:
        raise Failure.unavailable(answer["failure"]["message"])
    run.kernel.assets = answer["assets"]
    return run, answer["html"]
