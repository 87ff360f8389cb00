import asyncio
import subprocess
import sys

import pytest

from .. import pictures
from ..harness import call, eventually
from ..notebooks import running_notebook

CELL = """
import contextlib, dataclasses, functools, socket
import hvplot.pandas
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

df = pd.DataFrame({"sold": [3, 5, 2]}, index=pd.Index(list("abc"), name="fruit"))
RATE, unused = 10, (n for n in range(3))

def scaled(by):
    def apply(values: pd.Series, plus=RATE // 10):
        return np.asarray(values) * by * RATE + plus
    return apply

double, steps = scaled(2), [lambda n: n + 1, lambda n: n * RATE]

@functools.cache
def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)

@dataclasses.dataclass
class Unit:
    name: str
    def label(self):
        return f"{self.name}/{RATE}"

    def is_current(self):
        return self is unit

unit, max = Unit("kg"), 7

@contextlib.contextmanager
def opened():
    yield open.__name__
"""
USE = "print(double(df.sold).tolist(), [step(2) for step in steps], fib(10), unit.label(), isinstance(unit, Unit), max, opened().__enter__())"
PRINTED = "[61, 101, 41] [3, 20] 55 kg/10 True 7 open"


@pytest.fixture(scope="module")
async def notebook(lab):
    async with running_notebook(lab, "work/analysis.ipynb") as notebook:
        await notebook.ok(CELL)
        yield notebook


def stored_files(lab):
    return set((lab.home / "pls" / "snippets").glob("*.values/*"))


async def test_notebooks_lists_variables(mcp, notebook):
    text = (await call(mcp, "notebooks")).text
    assert "work/analysis.ipynb (kernel python3)\n- df: DataFrame (3, 1), columns: sold\n- RATE: int" in text
    assert "- np" not in text
    assert "- In" not in text


async def test_values_modules_functions_and_classes_are_copied_without_a_trace(lab, mcp, notebook):
    names, count = "sorted(name for name in globals() if not name.startswith('_i'))", "get_ipython().execution_count"
    await notebook.ok(f"before = None; before = {names}, len(In), {count}")
    files = stored_files(lab)
    assert (await call(mcp, "evaluate", code=USE, notebook="analysis.ipynb")).text == PRINTED
    assert stored_files(lab) == files
    await notebook.ok(f"assert ({names}, len(In) - 1, {count} - 1) == before")


async def test_a_snippet_outlives_its_notebook_and_edits_inherit_until_the_last_is_deleted(lab, mcp):
    files = stored_files(lab)
    async with running_notebook(lab, "brief.ipynb") as brief:
        await brief.ok("import pandas as pd, hvplot.pandas\ndf = pd.DataFrame({'y': [3, None, 2]})")
        draft = await call(mcp, "screenshot", code="df = df.dropna()\ndf.hvplot.bar(color='#ff0000')", notebook="brief")
    assert pictures.count(draft.images[0]) > 5000
    shown = (await call(mcp, "show", draft_id=draft.draft_id)).json
    fork = await call(mcp, "edit", snippet_id=shown["id"], old_str="dropna()", new_str="fillna(9)")
    await lab.http.delete("api/snippet", params={"id": shown["id"]})
    assert (await lab.evaluate("df.y.tolist()", snippet_id=fork.draft_id))["result"] == "[3.0, 9.0, 2.0]"
    await lab.http.delete("api/snippet", params={"id": fork.draft_id})
    assert stored_files(lab) == files


@pytest.mark.parametrize(
    ("code", "name", "text"),
    [
        ("list(unused)", "analysis.ipynb", "[notebook] `unused` (generator) cannot be copied"),
        ("absent", "analysis.ipynb", "[names]"),
        ("socket", "analysis.ipynb", "[security]"),
        ("df", "other.ipynb", "is not running in this Jupyter. Running: "),
    ],
)
async def test_refusals_name_their_cause(mcp, notebook, code, name, text):
    assert text in (await call(mcp, "evaluate", code=code, notebook=name)).text


async def test_a_busy_kernel_is_named(mcp, notebook, tmp_path):
    flag = tmp_path / "flag"
    cell = asyncio.create_task(
        notebook.ok(f"import os, time\nopen({str(flag)!r}, 'w')\nwhile os.path.exists({str(flag)!r}): time.sleep(0.05)")
    )
    await eventually(flag.exists)
    assert "is busy" in (await call(mcp, "evaluate", code="df", notebook="analysis.ipynb")).text
    flag.unlink()
    await cell


async def test_exported_code_runs_and_brings_its_data_along(lab, notebook, tmp_path):
    shown = await lab.show(
        f"from __future__ import annotations\n{USE}\ndisplay(1)", notebook=notebook.path, name="My data"
    )
    script = await lab.http.get("api/snippet/export", params={"id": shown["id"], "format": "py"})
    assert "my-data.py" in script.headers["Content-Disposition"]
    (tmp_path / "exported.py").write_bytes(script.content)
    done = await asyncio.to_thread(
        subprocess.run, [sys.executable, tmp_path / "exported.py"], capture_output=True, text=True
    )
    assert done.stdout == f"{PRINTED}\n1\n", done.stderr

    cells = (await lab.http.get("api/snippet/export", params={"id": shown["id"], "format": "ipynb"})).json()["cells"]
    async with running_notebook(lab, "exported.ipynb") as fresh:
        outputs = [await fresh.ok("".join(cell["source"])) for cell in cells]
    assert outputs[-1][0]["text"].startswith(PRINTED)
