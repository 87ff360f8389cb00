"""Code for people to read: coloured, or as the difference between two versions. Call these on a thread."""

import difflib
from dataclasses import dataclass

from markupsafe import Markup
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

MAX_COLOURED_CHARS = 100_000
"""Longer code is mostly pasted data, and colouring it would slow every viewer of this kernel."""

_KINDS = {"+": "added", "-": "removed", "@": "gap", " ": "same"}


@dataclass(frozen=True)
class Line:
    kind: str
    text: str


def coloured(code: str) -> Markup:
    if len(code) > MAX_COLOURED_CHARS:
        return Markup.escape(code)
    return Markup(highlight(code, PythonLexer(), HtmlFormatter(nowrap=True)))


def difference(old: str, new: str) -> list[Line]:
    lines = list(difflib.unified_diff(old.splitlines(), new.splitlines(), lineterm=""))[2:]  # No file names.
    return [Line(_KINDS[line[0]], line if line[0] == "@" else line[1:]) for line in lines]
