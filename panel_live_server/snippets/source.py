"""From code as it was pasted or saved to plain Python, with every line where it was."""

import ast
import contextlib
import functools
import re
import textwrap
import warnings
from dataclasses import dataclass
from typing import Any

from ..errors import Failure
from .model import Method

# Line magics that only set up a notebook's display or time a statement, and have no work to do here.
_IDLE_MAGIC = re.compile(r"^([ \t]*)%(?:matplotlib|config|autoreload|(?:re)?load_ext|aimport)\b.*$", re.M)
_TIME = r"time(?:it(?:[ \t]+-[nr][ \t]*\d+)*)?"
_TIME_MAGIC = re.compile(rf"^([ \t]*)%{_TIME}[ \t]+", re.M)
_TIME_CELL = re.compile(rf"\A(\s*)%%{_TIME}[ \t]*$", re.M)
_IPYTHON_LINE = re.compile(r"([ \t]*)((?:[\w., ]+= *)?[%!?].*|[\w.]+\?\??)\n")
MAX_MAGICS, MAX_MAGIC_CHARS = 30, 500
_FENCE = re.compile(r"[ \t]*(`{3,}|~{3,})[\w {}-]*")
# A line that may be code: a long string, an import, a call, an assignment, a block's head, or only a name.
_CODE_AROUND = re.compile(
    r"\'{3}|\"{3}|^[ \t]*+(?:import \w|from [\w.]++ import |[\w.]++[(\[]|@\w|[\w., :]++[-+*/]?=|[a-z_][\w.]*+$"
    r"|(?:def|class|for|if|while|with|try)\b.*:$)",
    re.M,
)
# Comments and strings are passed over. One that is never closed runs to its end, so nothing is scanned twice.
_ODD_SPACE = re.compile(
    r"""(#[^\n]*|(?P<long>'''|\"\"\")(?:\\.?|[^\\])*?(?:(?P=long)|\Z)|'(?:\\.|[^\\'\n])*+'?|"(?:\\.|[^\\"\n])*+"?)"""
    r"|([\xa0\u2000-\u200a\u202f\u3000])|[\u200b-\u200f\u2060\ufeff\x1a]",
    re.S,
)


@dataclass(frozen=True)
class Source:
    text: str
    imports: tuple[str, ...]
    """Every top-level package that the code may import."""
    required: tuple[str, ...]
    """Those that it imports whatever happens."""
    method: Method

    @functools.cached_property
    def tree(self) -> ast.Module:
        return _parse(self.text)

    def __getstate__(self) -> dict[str, Any]:
        """Sending the tree to another process would cost as much as parsing there."""
        return {name: value for name, value in vars(self).items() if name != "tree"}


def read(code: str) -> Source:
    text = code.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    try:
        tree = _parse(text)
    except SyntaxError:  # Valid Python is never touched.
        text, tree = _mend(text)
    nodes = list(ast.walk(tree))
    attributes = {node.attr for node in nodes if isinstance(node, ast.Attribute)}
    extends_path = any(isinstance(node, ast.Attribute) and _is_sys_path(node) for node in nodes)
    source = Source(
        text,
        imports=_packages(nodes),
        required=() if extends_path else _packages(list(tree.body)),
        method="server" if "servable" in attributes else "inline",
    )
    vars(source)["tree"] = tree
    return source


def _mend(text: str) -> tuple[str, ast.Module]:
    text = _unfenced(text)
    text = _ODD_SPACE.sub(lambda match: match[1] or (" " if match[3] else ""), text)
    text = _TIME_CELL.sub(r"\1", _dedent(text))
    text = _TIME_MAGIC.sub(r"\1", _IDLE_MAGIC.sub(r"\1pass", text))
    with contextlib.suppress(SyntaxError):
        return text, _parse(text)
    return _from_ipython(text)


def _unfenced(text: str) -> str:
    """What lies between the first fence and the last, if there is only prose around them, as in a chat's answer."""
    lines = text.split("\n")
    fences = [number for number, line in enumerate(lines) if _FENCE.fullmatch(line)]
    if len(fences) < 2:
        return text
    first, last = fences[0], fences[-1]
    if _CODE_AROUND.search("\n".join(lines[:first] + lines[last + 1 :])):
        return text
    return "\n" * (first + 1) + "\n".join(lines[first + 1 : last])


def _from_ipython(text: str) -> tuple[str, ast.Module]:
    """IPython's tokenizer can take minutes over broken code, so it is given only the lines that are its own."""
    from IPython.core.inputtransformer2 import TransformerManager  # Slow to import, and seldom needed.

    ipython: Any = TransformerManager()
    blank_lines = text[: len(text) - len(text.lstrip())].count("\n")
    lines = re.findall(r".*\n", text + "\n")[blank_lines:]
    for transform in (*ipython.cleanup_transforms, *ipython.line_transforms):  # Prompts and cell magics.
        lines = transform(lines)
    lines = ["\n"] * blank_lines + lines
    magics = 0
    while True:
        try:
            return "".join(lines), _parse("".join(lines))
        except SyntaxError as error:
            at = min(error.lineno or 1, len(lines)) - 1
            magic = _IPYTHON_LINE.fullmatch(lines[at][:MAX_MAGIC_CHARS]) if lines else None
            if not magic or (magics := magics + 1) > MAX_MAGICS:
                raise _syntax_failure(error) from None
            lines[at] = magic[1] + ipython.transform_cell(magic[2])


def _dedent(text: str) -> str:
    """Remove the first statement's indent, also when a comment or a string's content starts further left."""
    first = re.search(r"^([ \t]*)[^\s#]", text, re.M)
    return re.sub(f"(?m)^{first[1]}", "", text) if first else textwrap.dedent(text)


def _parse(text: str) -> ast.Module:
    warnings.filterwarnings("ignore", module="<snippet>")  # They belong in the run's output, not our log.
    try:
        tree = ast.parse(text, "<snippet>")
        # Some errors, such as `return` outside a function, are only found by the compiler.
        compile(text, "<snippet>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except (RecursionError, MemoryError):
        raise Failure("syntax", "The code is nested too deeply for Python to compile.") from None
    except ValueError as error:
        raise Failure("syntax", str(error)) from None
    return tree


def _syntax_failure(error: SyntaxError) -> Failure:
    place = f"line {error.lineno}, column {error.offset or 1}: " if error.lineno else ""
    return Failure("syntax", f"{place}{error.msg}\n{(error.text or '').strip()[:200]}".strip())


def _is_sys_path(node: ast.Attribute) -> bool:
    return (node.attr, getattr(node.value, "id", "")) in (("path", "sys"), ("addsitedir", "site"))


def imported_modules(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom) and node.module and not node.level:
        return [node.module]
    return []


def _packages(nodes: list[ast.AST]) -> tuple[str, ...]:
    return tuple(sorted({name.partition(".")[0] for node in nodes for name in imported_modules(node)}))
