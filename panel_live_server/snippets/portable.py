"""A snippet's code as a script or a notebook that runs elsewhere, with its notebook data inside."""

import ast
import base64
import re
import zlib
from pathlib import Path

from ..errors import Failure
from . import source
from .model import Snippet

_UNPACK = Path(__file__).parents[1] / "runtime" / "unpack.py"
_LOADER = """\
# The values that this code took from a notebook, and what reads them.
def _load_notebook_values(data, namespace):
    import base64, io, zlib

    reader = {{}}
    exec({reader!r}, reader)
    reader["unpack_values"](io.BytesIO(zlib.decompress(base64.b64decode(data))), namespace)


_load_notebook_values({data!r}, globals())
"""


def script(snippet: Snippet, values: Path | None) -> str:
    code = source.read(snippet.code)
    names = {node.id for node in ast.walk(code.tree) if isinstance(node, ast.Name)}
    setup = [f"from IPython import {name}" for name in names & {"get_ipython"}]
    setup += [f"from IPython.display import {name}" for name in names & {"display"}]
    setup += _circumstances(snippet, values)
    if not setup:
        return code.text
    futures = [node for node in code.tree.body if isinstance(node, ast.ImportFrom) and node.module == "__future__"]
    lines, at = code.text.split("\n"), (futures[-1].end_lineno or 0) if futures else 0
    return "\n".join([*lines[:at], "\n\n".join(setup), "", *lines[at:]])


def notebook(snippet: Snippet, values: Path | None) -> str:
    import nbformat.v4  # Not at Jupyter's start-up.

    extensions = ", ".join(map(repr, snippet.extensions))
    setup = [f"import panel as pn\n\npn.extension({extensions})", *_circumstances(snippet, values)]
    cells = [
        nbformat.v4.new_code_cell(text, metadata={"jupyter": {"source_hidden": len(text) > 999}}) for text in setup
    ]
    cells.append(nbformat.v4.new_code_cell(source.read(snippet.code).text.strip("\n")))
    kernel = snippet.kernel or "python3"
    metadata = {"title": snippet.name, "kernelspec": {"name": kernel, "display_name": kernel, "language": "python"}}
    return str(nbformat.writes(nbformat.v4.new_notebook(cells=cells, metadata=metadata)))


def _circumstances(snippet: Snippet, values: Path | None) -> list[str]:
    setup = []
    if values:
        try:
            data = base64.b64encode(zlib.compress(values.read_bytes(), 1)).decode()
        except OSError as error:
            raise Failure("notebook", f"The snippet's notebook values cannot be read: {error}") from None
        setup.append(_LOADER.format(reader=_UNPACK.read_text(encoding="utf-8"), data=data))
    if re.search("rand|sample|shuffle|rvs|permut|choice", snippet.code):
        seeds = f'__import__("random").seed({snippet.seed})\n__import__("numpy").random.seed({snippet.seed})'
        setup.append(f"# The same random numbers as on the live page.\n{seeds}")
    return setup
