"""What code must pass before it is stored or run. A guardrail against mistakes, not a sandbox.

The `packages` layer needs the snippet's own kernel, which is asked just before the run.
"""

import ast
import builtins
import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..errors import Failure
from . import ruff
from .source import Source, imported_modules, read
from .values import Contents

MAX_CODE_BYTES = 1_000_000
MAX_FINDINGS = 10
NOTHING = Contents()
_UNDEFINED_NAME, _PERHAPS_UNDEFINED = "F821", "F405"
_HARMLESS_MAGICS = frozenset(
    {"html", "HTML", "latex", "markdown", "svg", "SVG", "precision", "pwd", "who", "whos", "pinfo", "pinfo2"}
)


@dataclass(frozen=True)
class Rules:
    blocked_imports: list[str]
    security_rules: list[str]


def check(code: str, rules: Rules, given: Contents | None = NOTHING) -> Source:
    """Raises `Failure` for the first layer that refuses the code.

    `given` is what comes from a notebook. With None, any name may turn out to be defined.
    """
    source = _read(code)
    findings = _lint(source, [_UNDEFINED_NAME, *rules.security_rules])
    if given and (blocked := [module for module in given.imports if _is_blocked(module, rules.blocked_imports)]):
        raise Failure("security", f"`{blocked[0]}` may not be imported, also not by way of the notebook")
    unsafe = [
        *_unsafe(source.tree, rules.blocked_imports),
        *((each.line, f"{each.message} ({each.rule})") for each in findings if each.rule != _UNDEFINED_NAME),
    ]
    if unsafe:
        raise Failure("security", _listed(unsafe))
    if given and not _defines_names_as_it_runs(source.tree):
        undefined = [each for each in findings if each.rule == _UNDEFINED_NAME and _name_in(each) not in given.names]
        if undefined:
            raise Failure("names", _listed([(each.line, each.message) for each in undefined]))
    return source


def outside_names(code: str) -> list[str]:
    """What the code uses and does not define, or after a star import may not.

    That includes builtins: in a notebook, `map` or `max` may be something else.
    """
    source = _read(code)
    used = {node.id for node in ast.walk(source.tree) if isinstance(node, ast.Name)}
    undefined = map(_name_in, _lint(source, [_UNDEFINED_NAME, _PERHAPS_UNDEFINED]))
    return sorted({*undefined, *used & vars(builtins).keys()})


def _name_in(finding: ruff.Finding) -> str:
    return finding.message.split("`")[1]


def _lint(source: Source, rules: list[str]) -> list[ruff.Finding]:
    try:
        return [each for each in ruff.check(source.text, rules) if re.fullmatch(r"[A-Z]+\d+", each.rule or "")]
    except OSError as error:
        raise Failure.unavailable(f"The checks could not run: {error}") from None


def _read(code: str) -> Source:
    _check_size(code)
    source = read(code)
    if not source.tree.body:
        raise Failure("input", "The code is empty: it has no statement to run.")
    return source


def _is_blocked(module: str, blocked: list[str]) -> bool:
    return any(module == name or module.startswith(f"{name}.") for name in blocked)


def _check_size(code: str) -> None:
    try:
        size = len(code.encode())
    except UnicodeEncodeError as error:
        raise Failure("input", f"The code is not valid Unicode at character {error.start}.") from None
    if size > MAX_CODE_BYTES:
        message = f"The code is too large: {size:,} bytes, and the limit is 1 MB. Read data from a file."
        raise Failure("input", message, status=413)


def _unsafe(tree: ast.Module, blocked: list[str]) -> Iterator[tuple[int, str]]:
    for node in ast.walk(tree):
        for module in [*imported_modules(node), *_imported_by_call(node)]:
            if _is_blocked(module, blocked):
                yield getattr(node, "lineno", 0), f"`{module}` may not be imported"
        if isinstance(node, ast.Call) and (problem := _unsafe_ipython(node)):
            yield node.lineno, problem


def _first_string(call: ast.Call) -> str:
    first = getattr(call.args[0], "value", "") if call.args else ""
    return first if isinstance(first, str) else ""


def _called_name(node: ast.AST) -> str:
    function = getattr(node, "func", None)
    return getattr(function, "id", "") or getattr(function, "attr", "")


def _imported_by_call(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Call) and _called_name(node) in ("__import__", "import_module"):
        return [_first_string(node)]
    return []


def _unsafe_ipython(call: ast.Call) -> str | None:
    """Magics and `!` have become calls on `get_ipython()` by now."""
    if not (isinstance(call.func, ast.Attribute) and _called_name(call.func.value) == "get_ipython"):
        return None
    if call.func.attr in ("system", "getoutput"):
        return "shell escapes are not allowed, and a snippet cannot install packages"
    if call.func.attr.endswith("magic") and (magic := _first_string(call)) not in _HARMLESS_MAGICS:
        return f"the magic %{magic} is not allowed" + (
            ": a snippet cannot install packages" if magic in ("pip", "conda", "mamba", "uv") else ""
        )
    return None


def _defines_names_as_it_runs(tree: ast.Module) -> bool:
    return any(_called_name(node) == "globals" for node in ast.walk(tree))


def _listed(problems: list[tuple[int, str]]) -> str:
    first_lines = {message: line for line, message in sorted(problems, reverse=True)}
    ordered = sorted(first_lines.items(), key=lambda item: item[1])
    return "\n".join(f"line {line}: {message}" for message, line in ordered[:MAX_FINDINGS])
