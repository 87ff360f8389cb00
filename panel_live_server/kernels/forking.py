"""A jupyter_client provisioner that forks kernels from a warm template. See `runtime/template.py`."""

import asyncio
import contextlib
import json
import os
import signal
from collections import deque
from typing import Any

import psutil
from jupyter_client.connect import KernelConnectionInfo
from jupyter_client.provisioning.local_provisioner import LocalProvisioner

from ..errors import Failure
from .head_start import TemplateProcess


class ForkedProcess:
    """As much of `Popen` as `LocalProvisioner` uses, for a process that is the template's child."""

    stdin = stdout = stderr = None

    def __init__(self, pid: int, template: "Template") -> None:
        self.pid = pid
        self.returncode: int | None = None
        self._template = template
        self._process: psutil.Process | None = None
        with contextlib.suppress(psutil.NoSuchProcess):
            self._process = psutil.Process(pid)

    def poll(self) -> int | None:
        if self.returncode is None and not self._template.alive and not self._running():
            self.returncode = 1  # Nobody is left to report the real one.
        return self.returncode

    wait = poll

    def _running(self) -> bool:
        with contextlib.suppress(psutil.NoSuchProcess):
            return bool(self._process and self._process.is_running() and self._process.status() != "zombie")
        return False

    def send_signal(self, signum: int) -> None:
        if self._running():
            os.kill(self.pid, signum)

    def kill(self) -> None:
        self.send_signal(signal.SIGKILL)

    def terminate(self) -> None:
        self.send_signal(signal.SIGTERM)


class Template:
    """The server's end of a template process. Its kernels live until `close`, even if it dies first."""

    def __init__(self, started: TemplateProcess) -> None:
        self.preloaded: set[str] = set()
        self._process, self._log = started.process, started.log
        self._waiting: deque[asyncio.Future[ForkedProcess]] = deque()
        self._children: dict[int, ForkedProcess] = {}
        self._reader = asyncio.create_task(self._read())

    @property
    def alive(self) -> bool:
        return not self._reader.done()

    @property
    def in_use(self) -> bool:
        return self.alive or any(child.poll() is None for child in self._children.values())

    async def fork(self, argv: list[str]) -> ForkedProcess:
        if not self.alive:
            raise self._ended()
        forked = asyncio.get_running_loop().create_future()
        self._waiting.append(forked)
        self._send(fork=argv)
        process: ForkedProcess = await forked
        return process

    def preload(self, packages: set[str]) -> None:
        self.preloaded |= packages
        self._send(preload=sorted(packages))

    def _send(self, **request: list[str]) -> None:
        assert self._process.stdin is not None
        with contextlib.suppress(BrokenPipeError):  # The reader tells those who wait.
            self._process.stdin.write(json.dumps(request).encode() + b"\n")

    async def _read(self) -> None:
        lines = asyncio.StreamReader()
        pipe, _ = await asyncio.get_running_loop().connect_read_pipe(
            lambda: asyncio.StreamReaderProtocol(lines), self._process.stdout
        )
        try:
            async for line in lines:
                self._receive(json.loads(line))
            await asyncio.to_thread(self._process.wait)
        finally:
            pipe.close()
            for forked in self._waiting:
                if not forked.done():
                    forked.set_exception(self._ended())

    def _receive(self, message: dict[str, int]) -> None:
        if "exit" in message:
            self._children.pop(message["exit"]).returncode = message["code"]
            return
        process = self._children[message["pid"]] = ForkedProcess(message["pid"], self)
        forked = self._waiting.popleft()
        if forked.cancelled():
            process.kill()
        else:
            forked.set_result(process)

    def _ended(self) -> Failure:
        cause = self._log.read_text(errors="replace").strip().rpartition("\n")[2]
        return Failure.unavailable(f"The process that starts kernels has ended. {cause}".strip())

    def retire(self) -> None:
        """Fork no more, and leave the running kernels alone."""
        self._process.kill()

    async def close(self) -> None:
        assert self._process.stdin is not None
        self._process.kill()
        await asyncio.wait([self._reader])
        self._process.stdin.close()


class ForkProvisioner(LocalProvisioner):
    template: Template

    async def launch_kernel(self, cmd: list[str], **kwargs: Any) -> KernelConnectionInfo:
        process = await self.template.fork(cmd[cmd.index("-f") :])
        self.process = process  # type: ignore[assignment]
        self.pid = self.pgid = process.pid
        return self.connection_info
