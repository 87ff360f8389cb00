import ast
import textwrap

import pytest

from panel_live_server.errors import Failure
from panel_live_server.snippets.source import read

CLEAN = "import os\nif os:\n    text = 'a\xa0b'\ntext\n"


@pytest.mark.parametrize(
    "code",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        textwrap.indent(CLEAN, "    "),
        "# a note\n" + textwrap.indent(CLEAN, "\t"),
        f"```python\n{CLEAN}```\n",
        textwrap.indent(f"```\n{CLEAN}```", "  ").replace("\n", "\r\n"),
        CLEAN.replace("    ", "\xa0" * 4).replace("import ", "import\xa0") + "\u200b",
        f"%%time\n{CLEAN}",
        f"%%timeit -n 3\n{CLEAN}",
        CLEAN.replace("\ntext", "\n%timeit -r2 text"),
        f"Here's the code:\n\n```python\n{CLEAN}```\n\nIt shows `text` (at last).",
        ">>> import os\n>>> if os:\n...     text = 'a\xa0b'\n>>> text\n",
    ],
)
def test_pasted_code_means_the_same(code):
    assert ast.dump(read(code).tree) == ast.dump(ast.parse(CLEAN))


@pytest.mark.parametrize(
    "code", ["pn.panel('''\n```\nx = 1\n```\n'''", "```\nx = 1\n```\nand\n```\nx\n```", "y = 2\n```\nx = 1\n```"]
)
def test_no_code_is_dropped_as_prose(code):
    with pytest.raises(Failure, match="syntax"):
        read(code)


@pytest.mark.parametrize(
    "line", ["pn.panel(x).servable()", "df['a'] = 1", "a, b = 1, 2", "for n in x:", "n += 1", "fig"]
)
def test_code_beside_a_fence_is_not_prose(line):
    with pytest.raises(Failure, match="syntax"):
        read(f"```python\nx = 1\n```\n{line}\n")


def test_lines_keep_their_numbers():
    assert read("\n```py\n%matplotlib inline\n\nx = 1\n```").tree.body[-1].lineno == 5


@pytest.mark.parametrize(("code", "method"), [("a.servable()", "server"), ("'.servable()'  # .servable()", "inline")])
def test_method_is_inferred_from_the_tree(code, method):
    assert read(code).method == method


def test_only_unconditional_imports_are_required():
    source = read("import a.b\ntry:\n    import c\nexcept ImportError:\n    pass\nif False:\n    from d import e")
    assert (source.imports, source.required) == (("a", "c", "d"), ("a",))
    assert read("import sys\nsys.path.append('lib')\nimport mine").required == ()
