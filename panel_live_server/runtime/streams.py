"""Everything a run prints or logs, kept in bounded memory for as long as the kernel lives."""

import io
import logging
import os
import re
import sys
from collections import Counter, deque
from collections.abc import Callable

from . import tracebacks

KEPT_CHARS = 50_000
KEPT_ERRORS = 20
_PLUMBING = ("bokeh.server", "bokeh.util.tornado", "panel.io.document")
# Advice that asks for nothing: extensions are loaded for the snippet, and layouts size and fill themselves.
_NO_NEWS = re.compile("was loaded automatically|by a child's sizing|EMPTY_LAYOUT|FIXED_SIZING_MODE|MISSING_RENDERERS")
_ESCAPES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


class Transcript:
    """The start and the end of a text of any length."""

    def __init__(self) -> None:
        self._head = io.StringIO()
        self._tail: deque[str] = deque()
        self._tail_chars = 0
        self._dropped = 0

    def add(self, text: str) -> None:
        room = KEPT_CHARS - self._head.tell()
        self._head.write(text[:room])
        if rest := text[room:]:
            self._dropped += max(0, len(rest) - KEPT_CHARS)
            self._tail.append(rest[-KEPT_CHARS:])
            self._tail_chars += len(self._tail[-1])
            while self._tail_chars - len(self._tail[0]) >= KEPT_CHARS:
                oldest = len(self._tail.popleft())
                self._tail_chars -= oldest
                self._dropped += oldest

    def __str__(self) -> str:
        gap = f"\n… {self._dropped:,} characters left out …\n" if self._dropped else ""
        text = self._head.getvalue() + gap + "".join(self._tail)
        return _as_a_terminal_shows(text).encode(errors="backslashreplace").decode()


def _as_a_terminal_shows(text: str) -> str:
    """Without colour codes, and with only the last state of a line that was written over, as by a progress bar."""
    lines = _ESCAPES.sub("", text).split("\n")
    return "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines)


def _is_news(record: logging.LogRecord) -> bool:
    return not _NO_NEWS.search(record.getMessage())


class _Sink(io.RawIOBase):
    name = "<snippet's output>"

    def __init__(self, descriptor: int, receive: Callable[[str], None]) -> None:
        self._descriptor = descriptor
        self._receive = receive

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor

    def write(self, data: object) -> int:
        assert isinstance(data, (bytes, bytearray, memoryview))
        self._receive(bytes(data).decode(errors="replace"))
        return len(data)

    def as_text(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(self, "utf-8", "backslashreplace", newline="\n", write_through=True)


class Log(logging.Handler):
    """Takes over the process's output. Panel and Bokeh report a callback's exception by logging it."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.transcript = Transcript()
        self.errors: Counter[str] = Counter()
        self.on_print: Callable[[str], None] | None = None
        self.on_error: Callable[[str], None] | None = None
        self._last_error: BaseException | None = None

    def install(self) -> None:
        null = os.open(os.devnull, os.O_RDWR)
        for descriptor in (0, 1, 2):
            os.dup2(null, descriptor)
        os.close(null)
        sys.stdout = _Sink(1, self._printed).as_text()
        sys.stderr = _Sink(2, lambda text: self.transcript.add(text)).as_text()
        for handler in logging.getLogger("param").handlers:
            if isinstance(handler, logging.StreamHandler):
                handler.stream = sys.stderr
                handler.addFilter(_is_news)
        for name in ("asyncio", "bokeh", "panel", "tornado"):
            logger = logging.getLogger(name)
            logger.handlers = [self]
            logger.propagate = False
        logging.getLogger("tornado.access").disabled = True

    def _printed(self, text: str) -> None:
        self.transcript.add(text)
        if self.on_print:
            self.on_print(text)

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        if error is not None:
            self.add_error(error)
        elif not record.name.startswith(_PLUMBING) and _is_news(record):
            self.transcript.add(f"{record.levelname}: {record.getMessage()}\n")

    def add_error(self, error: BaseException) -> None:
        if error is self._last_error:  # Each layer that an exception passes through logs it again.
            return
        self._last_error = error
        text = tracebacks.describe(error)
        if text in self.errors or len(self.errors) < KEPT_ERRORS:
            self.errors[text] += 1
        if self.on_error:
            self.on_error(text)
