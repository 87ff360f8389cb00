"""`%%show` and `%pls`."""

import contextlib
import re
from collections.abc import Iterator
from typing import Any

from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magic import Magics, cell_magic, line_magic, magics_class, no_var_expand
from IPython.core.magic_arguments import MagicArgumentParser
from IPython.display import display

from ..client import Server
from ..errors import Failure
from ..runtime.pack import CannotCopy, pack_values
from . import outputs
from .home import find_server

PICTURE = {"width": 900, "height": 700, "trim": True}
USAGE = "Use `%pls list [WORDS]`, `%pls open ID` or `%pls load ID`."


@magics_class
class LiveMagics(Magics):
    shell: InteractiveShell
    _found: tuple[Server, str] | None = None

    @contextlib.contextmanager
    def _server(self) -> Iterator[tuple[Server, str]]:
        """A failure is shown as a message, without our frames."""
        try:
            if self._found is None or not self._found[0].health():
                self._found = find_server()
            yield self._found
        except CannotCopy as error:
            raise UsageError(f"[notebook] {error}") from None
        except Failure as failure:
            raise UsageError(str(failure)) from None

    @no_var_expand
    @cell_magic
    def show(self, line: str, cell: str) -> None:
        """Publish the cell and show it live: `%%show [name] [-d description] [-m method] [--height px]`.

        Names that the cell uses but does not define are copied from the notebook.
        """
        options = _show_options(line)
        with self._server() as (server, kernel):
            order = server.request("POST", "api/values", json={"code": cell}).json()
            if order["names"]:
                pack_values(self.shell.user_ns, order["names"], cell, order["path"], order["max_bytes"])
            about = {"name": " ".join(options.name), "description": options.description}
            body = {"code": cell, "method": options.method, "kernel": options.kernel or kernel, "values": order["id"]}
            draft_id = server.request("POST", "api/draft", json={**body, **about}).json()["id"]
            png = _picture(server, draft_id)
            server.request("POST", "api/snippet", json={"draft_id": draft_id})
            _display(_snippet(server, draft_id), png, options.height)

    @no_var_expand
    @line_magic
    def pls(self, line: str) -> None:
        """Find earlier work: `%pls list [WORDS]`, `%pls open ID`, `%pls load ID`. The start of an id will do."""
        command, _, argument = line.strip().partition(" ")
        argument = argument.strip()
        if not (command in ("list", "") or (command in ("open", "load") and argument)):
            raise UsageError(USAGE)
        with self._server() as (server, _):
            if command == "load":
                self.shell.set_next_input(_snippet(server, argument)["code"])
            elif command == "open":
                snippet = _snippet(server, argument)
                _display(snippet, _picture(server, snippet["id"]), None)
            else:
                found = server.request("GET", "api/snippets", params={"q": argument}).json()["snippets"]
                display(outputs.table(found), raw=True)


def _show_options(line: str) -> Any:
    parser = MagicArgumentParser(prog="%%show")
    parser.add_argument("name", nargs="*")
    parser.add_argument("-d", "--description", default="")
    parser.add_argument("-m", "--method", default="")
    parser.add_argument("-k", "--kernel", default="")
    parser.add_argument("--height", type=int)
    # An apostrophe inside a word is part of a name, and a backslash is itself.
    words = re.findall(r"""(?:-\S+=)?(?:"[^"]*"|'[^']*')(?!\S)|\S+""", line)
    return parser.parse_intermixed_args([re.sub(r"""^(-\S+=)?(["'])(.*)\2$""", r"\1\3", word) for word in words])


def _snippet(server: Server, id: str) -> dict[str, Any]:
    snippet: dict[str, Any] = server.request("GET", "api/snippet", params={"id": id, "raw": 1, "prefix": 1}).json()
    return snippet


def _picture(server: Server, id: str) -> bytes | None:
    with contextlib.suppress(Failure):  # Without a browser there is still the live view, and the link.
        return server.request("POST", "api/screenshot", json={"snippet_id": id, **PICTURE}).content
    return None


def _display(snippet: dict[str, Any], png: bytes | None, height: int | None) -> None:
    display(outputs.view(snippet, png, height), raw=True)
