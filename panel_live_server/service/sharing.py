"""Make and revoke links that open one snippet for someone who has no login."""

import asyncio
import contextlib
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from ..errors import Failure
from ..kernels.run import Run
from ..snippets.shares import Share
from . import requests

if TYPE_CHECKING:
    from .core import Core

MAX_HOURS = 24 * 366
RECHECK_INTERVAL = 5


async def share(core: "Core", request: requests.Share) -> Share:
    if not core.settings.sharing:
        raise Failure("input", "The operator has turned sharing off.", kind="Forbidden", status=403)
    if not 0 < request.hours <= MAX_HOURS:
        raise Failure("input", f"`hours` must be more than 0, and at most {MAX_HOURS}.")
    if (await core.snippet(request.id)).draft:
        raise Failure("input", "A draft cannot be shared. Show it first.")
    expiry = datetime.now(UTC) + timedelta(hours=request.hours)
    made = Share(request.id, expiry.isoformat(timespec="microseconds"))
    await core.shares.add(made)
    return made


async def revoke(core: "Core", id: str) -> None:
    if not await core.shares.remove(id):
        raise Failure.not_found("There is no such share link.")
    for run in [run for run in core.runs.by_id.values() if run.share_id == id]:
        core.runs.stop(run)


@contextlib.contextmanager
def arriving(core: "Core") -> Iterator[None]:
    """Holds a visitor's place until their page is built, so that those who come together are all counted."""
    visits = [run for run in core.runs.by_id.values() if run.share_id and run.html]
    if len(visits) + core.visitors_arriving >= core.settings.max_visitors:
        if not (left := [run for run in visits if run.viewed and not run.holds]):
            raise Failure.unavailable("Too many people are looking at shared pages. Try again in a while.")
        core.runs.stop(left[0])
    core.visitors_arriving += 1
    try:
        yield
    finally:
        core.visitors_arriving -= 1


async def end_with(core: "Core", share: Share, run: Run) -> None:
    """Stop a visitor's run when the link expires, or is revoked through another server on the database."""
    while not run.stopped and share.seconds_left > 0:
        with contextlib.suppress(Failure):  # The database may be locked for a moment.
            if share not in await core.shares.current(share.snippet_id):
                break
        await asyncio.sleep(min(RECHECK_INTERVAL, max(0, share.seconds_left)))
    core.runs.stop(run)
