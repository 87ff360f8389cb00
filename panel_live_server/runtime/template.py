"""The process that has imported and exercised the plotting stack, and forks kernels from itself.

It talks to the server in JSON lines. In: `{"fork": argv}` and `{"preload": [package]}`.
Out: `{"pid": n}` for each fork, and `{"exit": pid, "code": n}` when a kernel ends.
When its input closes the server is gone, and nothing may outlive that.
"""

import contextlib
import gc
import json
import os
import select
import shutil
import signal
import sys
import threading
import traceback
import warnings
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NoReturn

from ipykernel import ipkernel
from ipykernel.kernelapp import IPKernelApp

from . import warmup

PADDING_BYTES = 400_000


class FrugalKernel(ipkernel.IPythonKernel):
    """ipykernel lists every loaded module for its debugger. Touching them all would copy 13 MB."""

    def __init__(self, **options: Any) -> None:
        vars(ipkernel)["sys"] = SimpleNamespace(**{**vars(sys), "modules": {}})
        try:
            super().__init__(**options)  # type: ignore[no-untyped-call]
        finally:
            vars(ipkernel)["sys"] = sys


class Template:
    def __init__(self) -> None:
        self.children: set[int] = set()
        self.padding: list[bytes] = []
        # Libraries that print or read while they load must not touch the protocol.
        self.requests = os.fdopen(os.dup(0), "rb")
        self.replies = os.dup(1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)

    def serve(self) -> None:
        warmup.plotting_stack()
        self.settle_memory()
        signal.signal(signal.SIGCHLD, lambda *_: self.reap())
        for line in self.requests:
            request = json.loads(line)
            if "fork" in request:
                self.fork(request["fork"])
            else:
                warmup.preload(request["preload"])
                self.settle_memory()

    def settle_memory(self) -> None:
        """Keep kernels from writing to the pages that they share with this process, and so copying them.

        The collector would write to every object. New objects would go into the gaps between old ones.
        """
        gc.collect()
        self.padding += [bytes(size) for size in range(2, 480, 16) for _ in range(PADDING_BYTES // (size + 33))]
        gc.freeze()

    def reply(self, **message: int) -> None:
        with contextlib.suppress(BrokenPipeError):
            os.write(self.replies, json.dumps(message).encode() + b"\n")

    def reap(self) -> None:
        for pid in list(self.children):
            with contextlib.suppress(ChildProcessError):
                ended, status = os.waitpid(pid, os.WNOHANG)
                if ended:
                    self.children.discard(pid)
                    self.reply(exit=pid, code=os.waitstatus_to_exitcode(status))

    def fork(self, argv: list[str]) -> None:
        with warnings.catch_warnings():
            # The only other threads are OpenBLAS's and jemalloc's, which have fork handlers.
            warnings.simplefilter("ignore", DeprecationWarning)
            pid = os.fork()
        if pid == 0:
            self.become_kernel(argv)
        self.reply(pid=pid)
        self.children.add(pid)
        self.reap()

    def become_kernel(self, argv: list[str]) -> NoReturn:
        try:
            os.setsid()
            gc.enable()
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            os.close(self.replies)
            log = os.open(Path(argv[1]).with_name("log"), os.O_WRONLY)
            os.dup2(log, 2)
            os.close(log)
            threading.Thread(target=self.end_with_server, daemon=True).start()
            IPKernelApp.launch_instance(argv, kernel_class=FrugalKernel)
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(1)

    def end_with_server(self) -> None:
        """Kernels watch the server rather than their parent, so that they outlive a lost template."""
        hangup = select.poll()
        hangup.register(self.requests, select.POLLHUP)
        hangup.poll()
        os.killpg(0, signal.SIGKILL)

    def clean_up(self) -> None:
        for pid in list(self.children):
            with contextlib.suppress(ProcessLookupError):
                os.killpg(pid, signal.SIGKILL)
        shutil.rmtree(Path(sys.argv[1]), ignore_errors=True)


def main() -> NoReturn:
    template = Template()
    template.serve()
    template.clean_up()
    os._exit(0)
