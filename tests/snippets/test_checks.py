import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from panel_live_server.errors import Failure
from panel_live_server.settings import BLOCKED_IMPORTS, SECURITY_RULES
from panel_live_server.snippets.checks import Rules, check

DEFAULTS = Rules(BLOCKED_IMPORTS, SECURITY_RULES)


@pytest.mark.parametrize(
    ("code", "layer", "text"),
    [
        ("x = 1\ny = (2,\n", "syntax", "line 2, column 5"),
        ("\n\nif x\n    pass", "syntax", "line 3"),
        ("d = [" + '\\"ab\\", ' * 50_000 + "]", "syntax", "line 1"),
        ("return 1", "syntax", "outside function"),
        ("x = 1\0", "syntax", "null"),
        ("-" * 100_000 + "1", "syntax", ""),
        ("a = 1\nprint(b)", "names", "line 2: Undefined name `b`"),
        ("print(b)  # noqa", "names", "`b`"),
        ("import os, subprocess", "security", "`subprocess`"),
        ("from xmlrpc.client import ServerProxy", "security", "xmlrpc"),
        ("def f():\n    import pickle", "security", "line 2"),
        ("__import__('socket')", "security", "`socket`"),
        ("eval('1')", "security", "S307"),
        ("exec('1')  # noqa: S102", "security", "S102"),
        ("import os\nos.system('ls')", "security", "S605"),
        ("import requests\nrequests.get('https://example.org', verify=False)", "security", "S501"),
        ("import yaml\nyaml.load('a')", "security", "S506"),
        ("\n!ls", "security", "line 2: shell escapes"),
        ("files = !ls", "security", "shell escapes"),
        ("%pip install x", "security", "cannot install"),
        ("%%bash\nls", "security", "%bash"),
        ("%%time\nimport subprocess", "security", "line 2"),
        ("# only a comment", "input", "empty"),
        ("x = 1\n" * 200_000, "input", "1 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_refuses(code, layer, text):
    with pytest.raises(Failure) as refusal:
        check(code, DEFAULTS)
    assert refusal.value.layer == layer
    assert text in refusal.value.message


@pytest.mark.parametrize(
    "code",
    [
        "display(1)",
        "'import subprocess; eval(x)'  # import pickle",
        "import pandas as pd\npd.DataFrame().eval('a + b')",
        "import duckdb\nname = 't'\nduckdb.sql(f'SELECT * FROM {name}')",
        "import random, threading\nopen('/tmp/data.csv')\nassert random.random() < 2",
        "from numpy import *\narange(3)",
        "import asyncio\nawait asyncio.sleep(0)",
        "import socketserver_like",
        "print(__file__, __name__)",
        "%time total = 1\ntotal",
        "globals()['late'] = 1\nlate",
    ],
)
def test_ordinary_code_passes(code):
    assert check(code, DEFAULTS).tree.body


def test_the_operator_can_change_both_lists():
    rules = Rules(blocked_imports=["urllib.request"], security_rules=[])
    assert check("import pickle\neval('1')", rules).imports == ("pickle",)
    with pytest.raises(Failure, match=r"urllib\.request"):
        check("import urllib.request", rules)


@given(st.text(st.sampled_from("ab =(\n\r\t'\"#%!?`\\\xa0\ufeff:1"), max_size=30))
def test_any_text_passes_or_is_refused_with_a_layer(code):
    with contextlib.suppress(Failure):
        assert check(code, DEFAULTS).method == "inline"
