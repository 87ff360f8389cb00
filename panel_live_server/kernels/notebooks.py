"""The user's running notebooks, and silent questions to their kernels."""

import ast
import asyncio
import json
import uuid
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from queue import Empty
from typing import Any

from ..errors import Failure
from .specs import BOOT_FILE

BUSY_WAIT = 3


@dataclass(frozen=True)
class Notebook:
    path: str
    kernel_id: str
    kernel_name: str


class Notebooks:
    def __init__(self, sessions: Any, root_dir: str) -> None:
        """`sessions` is Jupyter's session manager."""
        self._sessions = sessions
        self._root = Path(root_dir)

    async def running(self) -> list[Notebook]:
        listed = await self._sessions.list_sessions()
        return [Notebook(each["path"], each["kernel"]["id"], each["kernel"]["name"]) for each in listed]

    async def find(self, name: str) -> Notebook:
        """By its path from Jupyter's root, its absolute path, or as much of its end as tells it apart."""
        running = await self.running()
        wanted = PurePosixPath(name.replace("\\", "/").removesuffix(".ipynb") + ".ipynb")
        exact = [each for each in running if wanted.as_posix() == each.path or name == each.path]
        matches = exact or [
            each for each in running if (self._root / each.path).parts[-len(wanted.parts) :] == wanted.parts
        ]
        if len({each.path for each in matches}) == 1:
            return matches[0]
        problem = "matches several notebooks" if matches else "is not running in this Jupyter"
        others = ", ".join(each.path for each in matches or running) or "none"
        raise Failure("notebook", f"{name[:200]!r} {problem}. Running: {others}.")

    def folder(self, notebook: Notebook) -> str:
        return str((self._root / notebook.path).parent)

    async def ask(self, notebook: Notebook, function: str, *arguments: object, timeout: float) -> Any:
        """Call a function of `runtime/notebook.py` as a user expression: no cell, no history, no new name."""
        manager = self._sessions.kernel_manager.get_kernel(notebook.kernel_id)
        if manager.kernel_spec and manager.kernel_spec.language.lower() != "python":
            raise Failure("notebook", f"{notebook.path} is not a Python notebook.")
        busy = Failure("notebook", f"The kernel of {notebook.path} is busy running a cell. Try again when it is done.")
        for _ in range(BUSY_WAIT * 20):
            if manager.execution_state != "busy":
                break
            await asyncio.sleep(0.05)
        else:
            raise busy
        session = manager.session.clone()
        session.session = uuid.uuid4().hex  # Its own identity, or it would take over another client's replies.
        client = manager.client(session=session, context=manager.context)
        module = f"__import__('runpy').run_path({str(BOOT_FILE)!r})['load']('notebook')"
        try:
            client.execute("", silent=True, user_expressions={"answer": f"{module}.{function}(*{arguments!r})"})
            reply = (await client.get_shell_msg(timeout=timeout))["content"]
        except Empty:
            raise busy from None
        finally:
            client.shell_channel.stop()
        answer = reply.get("user_expressions", {}).get("answer", {"evalue": reply["status"]})
        if "data" not in answer:
            raise Failure("notebook", f"The kernel of {notebook.path} could not answer: {answer['evalue']}")
        return json.loads(ast.literal_eval(answer["data"]["text/plain"]))
