"""Start an ipykernel through jupyter_client and load the runtime into it."""

import ast
import asyncio
import json
import secrets
import shutil
import sys
import tempfile
from pathlib import Path
from queue import Empty
from typing import Any

import zmq.asyncio
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager

from ..errors import Failure
from .forking import ForkProvisioner, Template
from .kernel import Address, Kernel
from .specs import BOOT_FILE

START_TIMEOUT = 120
UNIX_SOCKETS = sys.platform != "win32"

# The runtime keeps output itself, and a snippet has no use for the user's IPython profile or history.
_OPTIONS = [
    "--HistoryManager.enabled=False",
    "--IPKernelApp.outstream_class=None",
    "--IPKernelApp.log_level=CRITICAL",
    "--InteractiveShellApp.ignore_cwd=True",
]


class Manager(AsyncKernelManager):
    """Has its kernelspec from the caller: the default one is not installed under any name."""

    spec: KernelSpec

    @property
    def kernel_spec(self) -> KernelSpec:
        return self.spec


async def launch(
    spec: KernelSpec, env: dict[str, str], template: Template | None, root: Path, context: zmq.asyncio.Context
) -> Kernel:
    try:
        folder = Path(tempfile.mkdtemp(prefix="", dir=root))
    except OSError as error:
        raise Failure.unavailable(f"A kernel could not be started: {error}") from None
    manager = Manager(context=context, connection_file=str(folder / "kernel.json"))
    manager.spec = spec
    if UNIX_SOCKETS:
        manager.transport, manager.ip, manager.cache_ports = "ipc", str(folder / "zmq"), False
    if template:
        provisioner = manager.provisioner = ForkProvisioner(kernel_spec=spec, parent=manager)
        provisioner.template = template
    socket = str(folder / "http") if UNIX_SOCKETS else None
    secret = secrets.token_urlsafe(24)
    try:
        with (folder / "log").open("wb") as log:
            options = [*_OPTIONS, f"--ipython-dir={folder}"]
            await manager.start_kernel(env=env, cwd=folder, stdout=log, stderr=log, extra_arguments=options)
        async with asyncio.timeout(START_TIMEOUT):
            facts = await _load_runtime(manager, socket, secret, folder / "log")
    except BaseException as error:
        if manager.has_kernel:
            await manager.shutdown_kernel(now=True)
        shutil.rmtree(folder, ignore_errors=True)
        if isinstance(error, OSError):
            raise Failure.unavailable(f"A kernel could not be started: {error!r}") from None
        raise
    return Kernel(manager, folder, Address(socket, facts.pop("port"), secret), **facts)


async def _load_runtime(manager: Manager, socket: str | None, secret: str, log: Path) -> dict[str, Any]:
    client = manager.client()
    boot = f"__import__('runpy').run_path({str(BOOT_FILE)!r})"
    start = f"facts = {boot}['start']({socket!r}, {secret!r})"
    try:
        client.execute(start, silent=True, allow_stdin=False, user_expressions={"facts": "facts"})
        while True:
            try:
                reply = (await client.get_shell_msg(timeout=0.1))["content"]
                break
            except Empty:
                if not await manager.is_alive():
                    cause = (await asyncio.to_thread(log.read_text, errors="replace"))[-500:].strip()
                    raise Failure.unavailable(f"The kernel ended as it started. {cause}".strip()) from None
    finally:
        client.shell_channel.stop()
    if reply["status"] != "ok":
        raise Failure("packages", f"That kernel needs a working Panel: {reply['ename']}: {reply['evalue']}")
    facts: dict[str, Any] = json.loads(ast.literal_eval(reply["user_expressions"]["facts"]["data"]["text/plain"]))
    return facts
