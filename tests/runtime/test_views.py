import json

import pytest

TEXT_OF = """
import json, panel as pn
json.dumps([pane.object for view in pn.state._views.values() if isinstance(pane := view[0], pn.pane.Markdown)][0])
"""


@pytest.mark.parametrize(
    "text", ["| Price ($) | Cost ($) |", "[a](http://x/?$top=1&$skip=2)", "`$a$` or\n~~~\n$b$\n~~~", "from $5 to $6"]
)
async def test_dollars_that_are_no_formula_stay(lab, text):
    shown = await lab.show(f"import IPython\nIPython.display.Markdown({text!r})")
    assert (await lab.evaluate(TEXT_OF, snippet_id=shown["id"]))["result"] == repr(json.dumps(text))
