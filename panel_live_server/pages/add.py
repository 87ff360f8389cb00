"""`/add`: write a snippet, look at it in private, then save it.

The text lives in the browser, and comes along with each call. So what is saved is what the editor held
at the click, and nothing that happens here can lose it.
"""

import asyncio
import contextlib
import re
from collections.abc import Awaitable, Callable
from dataclasses import asdict, dataclass

import panel as pn

from ..errors import Failure
from .api import Api, Record
from .shell import Page
from .templating import render


@dataclass(frozen=True)
class Program:
    """What a run depends on. A name or a description can change without one."""

    code: str
    method: str
    parent: str


class Editor:
    def __init__(self, api: Api) -> None:
        self._api = api
        self._draft: tuple[Program, str] | None = None
        self._saved: tuple[Program, str] | None = None
        self._previewing: tuple[Program, asyncio.Task[Record]] | None = None
        self._turn = asyncio.Lock()

    async def preview(self, program: dict[str, str]) -> Record:
        """Replaces a preview that still runs, so that nobody waits out an endless loop. That one answers nothing."""
        wanted = Program(**program)
        if self._previewing:
            self._previewing[1].cancel()
        task = asyncio.create_task(self._in_turn(lambda: self._run(wanted)))
        self._previewing = (wanted, task)
        try:
            await asyncio.wait([task])
        finally:
            task.cancel()  # If the session has ended.
        return {} if task.cancelled() else task.result()

    async def save(self, program: dict[str, str], name: str, description: str) -> Record:
        """Keeps the preview's run if that is of the same program, and waits for it if need be."""
        wanted = Program(**program)
        if self._previewing and self._previewing[0] != wanted:
            self._previewing[1].cancel()
        return await self._in_turn(lambda: self._save(wanted, {"name": name, "description": description}))

    async def _in_turn(self, work: Callable[[], Awaitable[str]]) -> Record:
        async with self._turn:
            try:
                return {"id": await work()}
            except Failure as failure:
                return _problem(failure)

    async def _save(self, program: Program, labels: Record) -> str:
        if self._saved and self._is_saved(program, *self._saved):
            with contextlib.suppress(Failure):  # If it has been deleted since, it is saved anew.
                return str((await self._api("PATCH", "snippet", labels, id=self._saved[1]))["id"])
        if self._draft and self._draft[0] == program:
            try:
                return await self._promote(program, self._draft[1], labels)
            except Failure as failure:
                if failure.layer != "promotion":  # Which means that the draft has expired.
                    raise
        return await self._promote(program, await self._run(program), labels)

    @staticmethod
    def _is_saved(program: Program, saved: Program, id: str) -> bool:
        """After a save the page offers the next as a new version, which unchanged code is not."""
        return program in (saved, Program(saved.code, saved.method, parent=id))

    async def _promote(self, program: Program, id: str, labels: Record) -> str:
        await self._api("POST", "snippet", {"draft_id": id, **labels})
        self._draft, self._saved = None, (program, id)
        return id

    async def _run(self, program: Program) -> str:
        id = str((await self._api("POST", "draft", asdict(program)))["id"])
        previous, self._draft = self._draft, (program, id)
        if previous:  # Or each preview would leave a kernel behind.
            with contextlib.suppress(Failure):
                await self._api("DELETE", "snippet", id=previous[1])
        return id


def _problem(failure: Failure) -> Record:
    """A traceback's last frame in the snippet is where it went wrong; a check names its first finding first."""
    frames = re.findall(r'File "<snippet>", line (\d+)', failure.message)
    lines = frames[::-1] or re.findall(r"\bline (\d+)", failure.message.partition("\n")[0])
    return {"problem": {"layer": failure.layer, "message": failure.message, "line": int(lines[0]) if lines else None}}


async def page(url: str, deputy: str, query: dict[str, str]) -> Page:
    api = Api(url, deputy)
    start, problem = {"code": render("example.txt") + "\n", "name": "", "description": "", "method": "", "id": ""}, ""
    if id := query.get("id"):
        try:
            original = await api.stored(id)
            start = {field: original[field] for field in start}
        except Failure as failure:
            problem = failure.message
    editor = Editor(api)
    pn.extension("codeeditor")  # For Ace itself: the widget would send its text some time after a click on Save.
    return Page("add.html", [editor.preview, editor.save, api.frame], start=start, problem=problem)
