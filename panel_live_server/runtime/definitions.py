"""The source of a notebook's functions and classes. Unlike their bytecode, it runs on a later Python."""

import ast
import dis
import linecache
import types
from collections.abc import Iterator

from IPython.core.getipython import get_ipython


def global_names(code: types.CodeType) -> Iterator[tuple[str, bool]]:
    """Each name, and whether it is needed as the code is defined rather than when a function is called."""
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield instruction.argval, instruction.opname == "LOAD_NAME"
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from global_names(constant)


def function_source(function: types.FunctionType) -> str:
    """A function `make`, which takes the closure's values and gives the bare function.

    Decorators, defaults and annotations were evaluated when it was defined, and are not run again.
    """
    node = _definition(function.__code__)
    arguments = node.args
    arguments.defaults, arguments.kw_defaults = [], [None] * len(arguments.kwonlyargs)
    for argument in ast.walk(arguments):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    make = ast.parse(f"def make({', '.join(function.__code__.co_freevars)}): pass").body[0]
    assert isinstance(make, ast.FunctionDef)
    if isinstance(node, ast.Lambda):
        make.body = [ast.Return(node)]
    else:
        node.decorator_list, node.returns = [], None
        make.body = [node, ast.Return(ast.Name(node.name))]
    return ast.unparse(make)


def decorated_source(function: types.FunctionType) -> str:
    node = _definition(function.__code__)
    if function.__closure__ or not getattr(node, "decorator_list", None):
        raise ValueError(f"it wraps {function.__name__} in a way that its source does not show")
    return ast.unparse(node)


def _definition(code: types.CodeType) -> ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda:
    cell = "".join(linecache.getlines(code.co_filename))
    found = [
        node
        for node in ast.walk(ast.parse(cell))
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda))
        and getattr(node, "name", "<lambda>") == code.co_name
        and min(each.lineno for each in (node, *getattr(node, "decorator_list", ()))) == code.co_firstlineno
    ]
    if len(found) > 1:  # Several lambdas on one line: take the innermost that holds all of its instructions.
        spans = [span for span in getattr(code, "co_positions", tuple)() if span[0] and span[3]]
        found = [node for node in found if spans and all(_holds(node, span) for span in spans)][-1:]
    if not found:
        raise ValueError(f"the source of {code.co_name} is not known")
    return found[0]


def _holds(node: ast.AST, span: tuple[int, int, int, int]) -> bool:
    start, end = vars(node)["lineno"], vars(node)["end_lineno"]
    line, last_line, column, last_column = span
    return (start, vars(node)["col_offset"]) <= (line, column) and (last_line, last_column) <= (
        end,
        vars(node)["end_col_offset"],
    )


def class_source(cls: type) -> str:
    """Python does not record where a notebook's class was defined, so take the latest cell that did it."""
    for cell in reversed(get_ipython().history_manager.input_hist_parsed):  # type: ignore[union-attr]
        try:
            body = ast.parse(cell).body if cls.__name__ in cell else []
        except SyntaxError:
            continue
        for node in reversed(body):
            assigned = [getattr(target, "id", None) for target in getattr(node, "targets", ())]
            if (isinstance(node, ast.ClassDef) and node.name == cls.__name__) or assigned == [cls.__name__]:
                return ast.unparse(node)
    raise ValueError(f"the source of the class {cls.__name__} is not known")
