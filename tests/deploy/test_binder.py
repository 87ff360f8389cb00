from pathlib import Path

import nbformat

from panel_live_server.magics.outputs import MIME_TYPE

from ..notebooks import running_notebook

EXAMPLE = Path(__file__).parents[2] / "binder" / "example.ipynb"


async def test_the_example_notebook_runs(lab):
    cells = [cell.source for cell in nbformat.read(EXAMPLE, 4).cells if cell.cell_type == "code"]
    async with running_notebook(lab, "example.ipynb") as notebook:
        _, shown, listed = [await notebook.ok(cell) for cell in cells]
    assert shown[0]["data"][MIME_TYPE]["name"] == "Visits"
    assert "Visits" in listed[0]["data"]["text/plain"]
