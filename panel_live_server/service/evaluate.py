"""Run code for its output, in a fresh kernel that is then thrown away."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..errors import RunFailure
from . import notebooks, running
from .requests import Evaluate

if TYPE_CHECKING:
    from .core import Core


@dataclass(frozen=True)
class Evaluation:
    stdout: str = ""
    result: str = ""
    failure: RunFailure | None = None


async def evaluate(core: "Core", request: Evaluate, cwd: str) -> Evaluation:
    """With `snippet_id`, that snippet is run first, privately, and the code sees its variables."""
    with core.lull.call():
        base = await running.stored(await core.snippet(request.snippet_id)) if request.snippet_id else None
        candidate = await running.check(core, request, cwd, names=base is None)
        try:
            return await _evaluate(core, candidate, base)
        finally:
            await notebooks.release(core, candidate.snippet.values_id)


async def _evaluate(core: "Core", candidate: running.Candidate, base: running.Candidate | None) -> Evaluation:
    timeout = core.settings.run_timeout
    note = ""
    async with core.runs.new("", candidate.snippet.kernel or (base or candidate).snippet.kernel) as run:
        try:
            if base:
                if base.snippet.draft:
                    await core.store.update(base.snippet.id)
                built = await run.build(base.job(core), timeout)
                if built.get("failure", {}).get("layer") in ("timeout", "packages"):
                    running.raise_failure(built, run)
                if "failure" in built:  # What it got to define is the best help in mending it.
                    note = f"(The snippet stopped early: {built['failure']['message'].splitlines()[-1]})\n"
            answer = await run.evaluate(candidate.job(core), timeout)
            running.raise_failure(answer, run)
        except RunFailure as failure:
            return Evaluation(note + failure.output, failure=failure)
    return Evaluation(note + answer["output"], answer["result"])


async def installed_packages(core: "Core", kernel: str) -> dict[str, str]:
    async with core.runs.new("", kernel) as run:
        installed: dict[str, str] = (await run.kernel.call("packages"))["packages"]
    return installed
