"""Bokeh's socket as a series of short calls, for a page that may open no connection.

Each direction is a stream of bytes that is addressed by offset, so a call can be repeated without harm.
A stream is a row of records: a byte of flags, four of length, and one WebSocket frame.
`mcpapp/src/connection.ts` is the other end.
"""

import asyncio
import contextlib
import gzip
import secrets
import struct
import zlib
from typing import TYPE_CHECKING

from ..errors import Failure
from ..kernels.run import Run
from .viewers import MAX_UPLOAD_BYTES, Frame, Framing, Viewer, Viewers

if TYPE_CHECKING:
    from .core import Core

LONGEST_SILENCE = 60
"""Seconds without a call after which a tunnel is closed. A poll waits for a third of that."""
MAX_BACKLOG_BYTES = 128 * 2**20
COMPRESS_FROM = 4096
BINARY, COMPRESSED = 1, 2
_HEAD = struct.Struct("!BI")


class Tunnel:
    def __init__(self, run: Run, silence: float) -> None:
        self.run = run
        self.closed = False
        self._silence = silence
        self._deadline: asyncio.Timeout | None = None
        self._viewer: Viewer | None = None
        self._news = asyncio.Event()
        self._outbox = bytearray()
        self._delivered = 0
        self._inbox = bytearray()
        self._received = 0
        self._sending = asyncio.Lock()

    async def carry(self, viewers: Viewers) -> None:
        try:
            with viewers.attach(self.run) as self._viewer, contextlib.suppress(TimeoutError):
                async with asyncio.timeout(self._silence) as self._deadline:
                    if await self._viewer.connect():
                        await self._collect(self._viewer)
        finally:
            self.closed = True
            self._outbox.clear()
            self._news.set()

    async def _collect(self, viewer: Viewer) -> None:
        """Reads on while nobody polls: the kernel would otherwise wait, and keep its other viewers waiting."""
        framing, message = Framing(), []
        async for frame in viewer.frames():
            framing.starts_message(frame)
            message.append(await _record(frame))
            if framing.frames_left:  # A part of a message is of no use to the page, and would cost it a call.
                continue
            if len(self._outbox) > MAX_BACKLOG_BYTES:
                return
            self._outbox += b"".join(message)
            message.clear()
            self._news.set()

    def end_in(self, seconds: float) -> None:
        if self._deadline and not self.closed and not self._deadline.expired():
            self._deadline.reschedule(asyncio.get_running_loop().time() + seconds)

    async def receive(self, offset: int, limit: int) -> bytes:
        """What follows `offset`, as soon as there is any. All before it has arrived, and is forgotten."""
        if self.closed:
            return b""
        if not 0 <= offset - self._delivered <= len(self._outbox):
            raise Failure("input", "That offset is not in the stream.")
        self.end_in(self._silence)
        del self._outbox[: offset - self._delivered]
        self._delivered = offset
        if not self._outbox:
            self._news.clear()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._news.wait(), self._silence / 3)
        return bytes(self._outbox[:limit]) if offset == self._delivered else b""

    async def send(self, offset: int, data: bytes) -> None:
        async with self._sending:
            if not 0 <= offset <= self._received or len(self._inbox) > MAX_UPLOAD_BYTES:
                raise Failure("input", "That offset is not in the stream, or the message is too large.")
            self.end_in(self._silence)
            new = data[self._received - offset :]
            self._inbox += new
            self._received += len(new)
            while self._viewer and (frame := await self._next_frame()) is not None:
                await self._viewer.send(frame)

    async def _next_frame(self) -> Frame | None:
        if len(self._inbox) < _HEAD.size:
            return None
        flags, size = _HEAD.unpack_from(self._inbox)
        if len(self._inbox) < (end := _HEAD.size + size):
            return None
        data = bytes(self._inbox[_HEAD.size : end])
        del self._inbox[:end]
        try:
            if flags & COMPRESSED:
                data = await asyncio.to_thread(zlib.decompressobj(wbits=31).decompress, data, MAX_UPLOAD_BYTES)
            return data if flags & BINARY else data.decode()
        except (zlib.error, UnicodeDecodeError):
            self.end_in(0)
            raise Failure("input", "That is not a frame.") from None


class Tunnels:
    def __init__(self, core: "Core") -> None:
        self._core = core
        self._open: dict[tuple[str, str], Tunnel] = {}

    def open(self, viewers: Viewers, snippet_id: str, run: Run) -> str:
        name = secrets.token_hex(16)
        tunnel = self._open[snippet_id, name] = Tunnel(run, min(LONGEST_SILENCE, self._core.settings.idle_timeout))
        self._core.background.start(self._keep(tunnel, viewers, (snippet_id, name)))
        return name

    async def _keep(self, tunnel: Tunnel, viewers: Viewers, key: tuple[str, str]) -> None:
        try:
            await tunnel.carry(viewers)
            await asyncio.sleep(LONGEST_SILENCE)  # An App that was between two polls still learns why it ended.
        finally:
            del self._open[key]

    def find(self, snippet_id: str, name: str) -> Tunnel | None:
        return self._open.get((snippet_id, name))


async def _record(frame: Frame) -> bytes:
    flags, data = (BINARY, frame) if isinstance(frame, bytes) else (0, frame.encode())
    if len(data) >= COMPRESS_FROM:
        flags, data = flags | COMPRESSED, await asyncio.to_thread(gzip.compress, data, 1)
    return _HEAD.pack(flags, len(data)) + data
