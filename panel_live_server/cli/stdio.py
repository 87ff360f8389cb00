"""MCP on standard input and output."""

import asyncio
import json
import os
import sys
import threading
from collections.abc import Mapping
from typing import NoReturn

from .bridge import Bridge, Message
from .supervisor import Supervisor

LAST_ANSWERS_TIMEOUT = 1


async def serve(supervisor: Supervisor, sections: Mapping[str, str]) -> NoReturn:
    protocol = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever else prints, prints to standard error.
    writing = asyncio.Lock()

    def write(message: Message) -> None:
        protocol.write(json.dumps(message).encode() + b"\n")
        protocol.flush()

    async def send(message: Message) -> None:
        async with writing:
            await asyncio.shield(asyncio.to_thread(write, message))

    lines: asyncio.Queue[bytes] = asyncio.Queue()
    loop = asyncio.get_running_loop()

    def read() -> None:
        for line in sys.stdin.buffer:
            loop.call_soon_threadsafe(lines.put_nowait, line)
        loop.call_soon_threadsafe(lines.put_nowait, b"")

    threading.Thread(target=read, daemon=True).start()
    supervisor.warm_up()
    bridge = Bridge(supervisor, sections)
    while line := await lines.get():
        if line.strip():
            bridge.receive(line, send)
    if bridge.calls:
        await asyncio.wait(bridge.calls.values(), timeout=LAST_ANSWERS_TIMEOUT)
    os._exit(0)  # Without waiting for a thread that may be waiting for a server.
