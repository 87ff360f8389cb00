"""Look at new code, a draft or a shown snippet, without changing what the user sees or will get."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ..errors import Failure, RunFailure
from ..kernels.run import Run
from ..screenshots.plan import Capture, Plan, Subject
from ..snippets.model import Snippet
from . import running
from .requests import Screenshot

if TYPE_CHECKING:
    from .core import Core


@dataclass(frozen=True)
class Shot:
    snippet: Snippet
    capture: Capture


async def screenshot(core: "Core", request: Screenshot, cwd: str) -> Shot:
    if (given := sum(map(bool, (request.code, request.draft_id, request.snippet_id)))) != 1:
        problem = "That is more than one thing to look at." if given else "`code` is empty or missing."
        raise Failure("input", f"{problem} Give one of `code`, `draft_id` and `snippet_id`.")
    plan = Plan.checked(core.settings, request.width, request.height, request.full_page, request.do)
    with core.lull.call():
        if request.code:
            candidate = await running.check(core, request, cwd)
            return await _of_new_code(core, replace(candidate, snippet=replace(candidate.snippet, draft=True)), plan)
        snippet = await core.snippet(request.draft_id or request.snippet_id)
        with _leaving_draft(snippet):
            if snippet.draft:
                await core.store.update(snippet.id)
            return Shot(snippet, await _of_stored(core, snippet, plan))


async def _of_new_code(core: "Core", candidate: running.Candidate, plan: Plan) -> Shot:
    async with contextlib.AsyncExitStack() as stack:
        try:
            run = await stack.enter_async_context(running.start_new(core, candidate))
        except RunFailure as failure:
            await core.store.add(replace(candidate.snippet, **running.outcome(failure)))
            failure.draft_id = candidate.snippet.id
            raise
        draft = replace(candidate.snippet, **running.outcome(run))
        await core.store.add(draft)
        if plan.steps:  # They leave their marks on this run, so the user will get another.
            stack.callback(lambda: core.background.start(_prepare_clean_run(core, draft)))
        else:
            core.runs.share(run, draft.version)
        with _leaving_draft(draft):
            return Shot(draft, await capture(core, run, plan))


async def _of_stored(core: "Core", snippet: Snippet, plan: Plan) -> Capture:
    if plan.steps:
        async with running.start(core, await running.stored(snippet)) as run:
            return await capture(core, run, plan)
    return await capture(core, await running.shared(core, snippet), plan)


async def _prepare_clean_run(core: "Core", draft: Snippet) -> None:
    if current := await core.store.get(draft.id):
        with core.lull.call():
            await running.shared(core, current)


@contextlib.contextmanager
def _leaving_draft(snippet: Snippet) -> Iterator[None]:
    try:
        yield
    except Failure as failure:
        failure.draft_id = snippet.id if snippet.draft else None
        raise


async def capture(core: "Core", run: Run, plan: Plan) -> Capture:
    subject = Subject(run.snippet_id, run.id, run.html, run.kernel.identity, run.periodic, run.stock_template, run.rest)
    with core.runs.hold(run):
        taken = await core.camera.capture(subject, plan)
    if not plan.steps:
        run.picture = taken.images[0]
    return taken
