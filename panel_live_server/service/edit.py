"""Replace one piece of a snippet's code. Nothing is written unless the result runs."""

import asyncio
import difflib
import heapq
import itertools
import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ..errors import Failure
from ..snippets.model import Snippet
from . import running
from .requests import Code, Edit

if TYPE_CHECKING:
    from .core import Core

NEAREST_LINES, LIKELY_LINES = 3, 50
SHOWN_CHARS = 200


@dataclass(frozen=True)
class Edited:
    draft: Snippet
    forked: bool


async def edit(core: "Core", request: Edit) -> Edited:
    """A draft changes in place. A shown snippet stays as it is, and the result is a new draft."""
    with core.lull.call():
        async with core.lock(request.snippet_id):
            original = await core.snippet(request.snippet_id)
            candidate = await _edited(core, original, request)
            async with running.start(core, candidate) as run:
                draft = replace(candidate.snippet, **running.outcome(run))
                if original.draft:
                    await _overwrite(core, original, draft, running.outcome(run))
                else:
                    await core.store.add(draft)
                core.runs.share(run, draft.version)
    return Edited(draft, forked=not original.draft)


async def _edited(core: "Core", original: Snippet, request: Edit) -> running.Candidate:
    code = await asyncio.to_thread(replace_once, original.code, request.old_str, request.new_str)
    checked = await running.check_version(core, Code(code=code), original)
    serves_as_before = ("servable" in original.code) == ("servable" in code)
    draft = replace(
        checked.snippet,
        method=original.method if serves_as_before else checked.snippet.method,
        name=original.name,
        description=original.description,
        draft=True,
    )
    return replace(checked, snippet=replace(draft, id=original.id) if original.draft else draft)


async def _overwrite(core: "Core", original: Snippet, draft: Snippet, outcome: dict[str, object]) -> None:
    changes = {"code": draft.code, "method": draft.method, "requirements": draft.requirements, **outcome}
    if not await core.store.update(original.id, {"code": original.code, "draft": True}, **changes):
        message = "The draft was changed, shown or deleted while this edit ran. Nothing was written: try again."
        raise Failure("edit", message, kind="Conflict", status=409)


def replace_once(code: str, old: str, new: str) -> str:
    if not old:
        raise Failure("input", "`old_str` is empty. Give the text to replace.")
    if old not in code and "\r\n" in code:  # Nobody sees, or types, the carriage returns of a Windows file.
        old, new = (re.sub(r"\r?\n", "\r\n", text) for text in (old, new))
    first = code.find(old)
    if first < 0:
        raise Failure("edit", f"`old_str` is not in the code.{_nearest(code, old)}", kind="NoMatch")
    if code.find(old, first + 1) >= 0:
        count = max(2, code.count(old))  # Matches may overlap.
        message = f"`old_str` occurs {count} times. Include more of the text around it, so that it occurs once."
        raise Failure("edit", message, kind="AmbiguousMatch")
    return code[:first] + new + code[first + len(old) :]


def _nearest(code: str, old: str) -> str:
    lines = [line[:SHOWN_CHARS] for line in code.splitlines()]
    wanted = [line for line in old.splitlines() if line.strip()][:LIKELY_LINES] or [old]
    absent = next((line for line in wanted if line not in code), wanted[0])[:SHOWN_CHARS]
    pairs = set(itertools.pairwise(absent))  # A cheap first choice, since difflib is slow on many lines.
    likely = heapq.nlargest(
        LIKELY_LINES, dict.fromkeys(lines), key=lambda line: len(pairs & set(itertools.pairwise(line)))
    )
    close = difflib.get_close_matches(absent, likely, NEAREST_LINES, cutoff=0.3)
    listed = "".join(f"\n{lines.index(line) + 1}: {line}" for line in close)
    return f" The nearest lines:{listed}" if close else ""
