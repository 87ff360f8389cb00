"""Tracebacks as the snippet's author needs them: their own lines, and where a library gave up."""

import traceback
from pathlib import Path

SNIPPET_FILE = "<snippet>"
EVALUATE_FILE = "<evaluate>"
LIBRARY_FRAMES = 2
MAX_CHARS = 8000
_RUNTIME = str(Path(__file__).parent)


def raised_by_snippet(error: BaseException) -> bool:
    return any(_is_own(frame) for frame in traceback.extract_tb(error.__traceback__))


def describe(error: BaseException) -> str:
    report = traceback.TracebackException.from_exception(error)
    _trim(report)
    text = "".join(report.format()).rstrip()
    if len(text) > MAX_CHARS:
        return f"{text[: MAX_CHARS // 2]}\n…\n{text[-MAX_CHARS // 2 :]}"
    return text


def _is_own(frame: traceback.FrameSummary) -> bool:
    return frame.filename in (SNIPPET_FILE, EVALUATE_FILE)


def _trim(report: traceback.TracebackException) -> None:
    frames = [frame for frame in report.stack if not frame.filename.startswith(_RUNTIME)]
    last_own = max((index for index, frame in enumerate(frames) if _is_own(frame)), default=-1)
    report.stack[:] = [*filter(_is_own, frames), *frames[last_own + 1 :][-LIBRARY_FRAMES:]]
    for other in (report.__cause__, report.__context__, *(getattr(report, "exceptions", None) or ())):
        if other is not None:
            _trim(other)
