"""From code to a run: the steps that show, screenshot, edit, validate and the live page share."""

import asyncio
import contextlib
import os
from collections.abc import AsyncIterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from ..errors import Failure, RunFailure
from ..kernels.run import Job, Run
from ..snippets import checks, packages, source
from ..snippets.model import Snippet, slugify
from ..snippets.source import Source
from ..snippets.values import Contents
from . import notebooks
from .parsing import off_the_loop
from .requests import Code, Show

if TYPE_CHECKING:
    from .core import Core

TRIAL_LIFETIME = 300


@dataclass(frozen=True)
class Candidate:
    """Code that has passed the checks, and the snippet that it would be."""

    snippet: Snippet
    source: Source

    def job(self, core: "Core", query: str = "", visitor: bool = False) -> Job:
        snippet = self.snippet
        return Job(
            source=self.source.text,
            imports=self.source.imports,
            required=self.source.required,
            cwd=snippet.cwd or core.root_dir,
            seed=snippet.seed,
            method=snippet.method,
            query=query,
            visitor=visitor,
            values=str(core.values.path(snippet.values_id)) if snippet.values_id else "",
        )

    @property
    def trial_key(self) -> tuple[str, ...]:
        return (self.snippet.code, self.snippet.method, self.snippet.cwd, self.snippet.kernel, self.snippet.values_id)


async def check(core: "Core", request: Code, cwd: str, names: bool = True) -> Candidate:
    method = request.chosen_method()
    if not request.code.strip():
        raise Failure("input", "`code` is empty or missing.")
    if request.notebook:  # Its values only make sense with its packages and in its folder.
        notebook = await core.notebooks.find(request.notebook)
        values = await notebooks.copy_values(core, notebook, request.code)
        request = replace(request, kernel=request.kernel or notebook.kernel_name, values=values)
        cwd = core.notebooks.folder(notebook)

    given = await asyncio.to_thread(core.values.contents, request.values) if request.values else Contents()
    if request.values and not given.names:  # The notebook had nothing that the code lacks.
        await notebooks.release(core, request.values)
        request = replace(request, values="")
    rules = checks.Rules(core.settings.blocked_imports, core.settings.security_rules)
    checked = await off_the_loop(request.code, checks.check, request.code, rules, given if names else None)
    exists = await asyncio.to_thread(os.path.isdir, cwd)  # A client on another machine has another disk.
    snippet = Snippet(
        code=request.code,
        method=method or checked.method,
        requirements=checked.imports,
        cwd=cwd if exists else core.root_dir,
        values_id=request.values,
        kernel=request.kernel,
    )
    if isinstance(request, Show):
        snippet = replace(snippet, name=request.name, slug=slugify(request.name), description=request.description)
    return Candidate(snippet, checked)


async def check_version(core: "Core", request: Code, original: Snippet) -> Candidate:
    """New code in the circumstances of `original`: its folder, kernel, notebook values and seed."""
    checked = await check(core, replace(request, kernel=original.kernel, values=original.values_id), original.cwd)
    parent = original.parent if original.draft else original.id
    return replace(checked, snippet=replace(checked.snippet, cwd=original.cwd, seed=original.seed, parent=parent))


async def stored(snippet: Snippet) -> Candidate:
    """A stored snippet has been checked before, so it keeps running whatever the rules become."""
    return Candidate(snippet, await off_the_loop(snippet.code, source.read, snippet.code))


@contextlib.asynccontextmanager
async def start(core: "Core", candidate: Candidate, query: str = "", share_id: str = "") -> AsyncIterator[Run]:
    """A private run with its page built. It is stopped on leaving, unless it has been kept."""
    async with core.runs.new(candidate.snippet.id, candidate.snippet.kernel) as run:
        run.share_id = share_id
        raise_failure(await run.build(candidate.job(core, query, bool(share_id)), core.settings.run_timeout), run)
        yield run


@contextlib.asynccontextmanager
async def start_new(core: "Core", candidate: Candidate) -> AsyncIterator[Run]:
    """Like `start`, but takes over the trial run that `validate` made of the same code."""
    trial = await core.runs.claim(candidate.trial_key)
    if trial is None:
        async with start(core, candidate) as run:
            yield run
    else:
        trial.snippet_id = candidate.snippet.id
        with core.runs.hold(trial):
            yield trial


def raise_failure(answer: dict[str, Any], run: Run) -> None:
    if failure := answer.get("failure"):
        if "missing" in failure:
            raise packages.missing(failure["missing"], failure["installed"])
        message = failure["message"].encode(errors="backslashreplace").decode()  # As from an undecodable file name.
        raise RunFailure(failure["layer"], message, answer.get("output", ""), run.seconds)


def outcome(result: Run | Failure) -> dict[str, Any]:
    """What a run adds to its snippet's record."""
    if isinstance(result, Failure):
        return {"status": "error", "error_message": str(result), "execution_time": getattr(result, "seconds", None)}
    assert result.job is not None
    return {
        "status": "success",
        "error_message": "",
        "execution_time": result.seconds,
        "extensions": result.extensions,
        "seed": result.job.seed,
    }


async def shared(core: "Core", snippet: Snippet) -> Run:
    """The run that all of the owner's views attach to. If it was stopped, the code runs again."""

    async def revive() -> Run:
        unchanged = {"code": snippet.code, "seed": snippet.seed}
        try:
            async with start(core, await stored(snippet)) as run:
                current = await core.store.get(snippet.id)
                if current is None or current.version != snippet.version:  # It must not displace a newer run.
                    raise Failure.unavailable("The snippet was changed or deleted while it ran. Try again.")
                core.runs.share(run, snippet.version)
        except Failure as failure:
            if failure.layer != "server":  # That one is no fault of the snippet's, and will pass.
                await core.store.update(snippet.id, unchanged, **outcome(failure))
            raise
        if snippet.status != "success":
            await core.store.update(snippet.id, unchanged, **outcome(run))
        return run

    return await core.runs.shared(snippet.id, snippet.version) or await core.runs.once(snippet.version, revive)
