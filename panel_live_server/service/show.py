"""Hand a snippet to the user: new code, or a draft with the very run that was looked at."""

from dataclasses import replace
from typing import TYPE_CHECKING

from ..errors import Failure, RunFailure
from ..snippets.model import Snippet, now, slugify
from . import running, thumbnails
from .requests import Code, Draft, Show

if TYPE_CHECKING:
    from .core import Core


async def show(core: "Core", request: Show, cwd: str, keep_failed: bool = False) -> Snippet:
    """With `keep_failed`, code that passes the checks and then fails is stored too, with its error."""
    if request.draft_id and request.code:
        raise Failure("input", "Give either `code` or `draft_id`, not both.")
    with core.lull.call():
        if request.draft_id:
            snippet = await _promote(core, request)
        else:
            snippet = await _publish(core, await running.check(core, request, cwd), keep_failed)
    core.background.start(thumbnails.store(core, snippet))
    return snippet


async def _publish(core: "Core", candidate: running.Candidate, keep_failed: bool) -> Snippet:
    try:
        async with running.start_new(core, candidate) as run:
            snippet = replace(candidate.snippet, **running.outcome(run))
            await core.store.add(snippet)
            core.runs.share(run, snippet.version)
    except RunFailure as failure:
        if not keep_failed:
            raise
        snippet = replace(candidate.snippet, **running.outcome(failure))
        await core.store.add(snippet)
    return snippet


async def _promote(core: "Core", request: Show) -> Snippet:
    async with core.lock(request.draft_id):
        draft = await core.store.get(request.draft_id)
        if draft is None:
            hours = core.settings.draft_retention_hours
            raise Failure(
                "promotion",
                f"There is no such draft: it has expired (an unused one lasts {hours:g} hours), or the id is"
                " wrong. Send the code again, to screenshot or to show.",
            )
        if draft.draft and draft.status == "error":
            raise Failure("promotion", "This draft's run failed. Fix it with edit, then show it.")
        name = request.name or draft.name
        changes = {
            "name": name,
            "slug": slugify(name),
            "description": request.description or draft.description,
        }
        shown = await core.store.update(draft.id, {"draft": True}, draft=False, created_at=now(), **changes)
    if shown is None:
        raise Failure(
            "promotion",
            "This draft has already been shown, and its link works. To change it, call edit, which makes a new draft.",
        )
    return shown


async def draft(core: "Core", request: Draft, cwd: str) -> Snippet:
    """A private draft with no picture, for a person's preview. With `parent` it is a new version of that."""
    with core.lull.call():
        if request.parent:
            candidate = await running.check_version(core, request, await core.snippet(request.parent))
        else:
            candidate = await running.check(core, request, cwd)
        async with running.start(core, candidate) as run:
            made = replace(candidate.snippet, draft=True, **running.outcome(run))
            await core.store.add(made)
            core.runs.share(run, made.version)
    return made


async def validate(core: "Core", request: Code, cwd: str) -> Snippet:
    """Check the code and try it. Nothing is stored, and the run waits for a `show` of the same code."""
    with core.lull.call():
        candidate = await running.check(core, request, cwd)
        async with running.start(core, candidate) as run:
            core.runs.set_aside(run, candidate.trial_key, running.TRIAL_LIFETIME)
    return replace(candidate.snippet, **running.outcome(run))
