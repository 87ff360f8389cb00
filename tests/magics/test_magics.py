import json
import uuid

import pytest

from panel_live_server.magics.outputs import MIME_TYPE

from .. import pictures
from ..notebooks import running_notebook


@pytest.fixture(scope="module")
async def notebook(lab):
    async with running_notebook(lab, "magics/book.ipynb") as notebook:
        await notebook.ok("%load_ext panel_live_server\nimport matplotlib.pyplot as plt\nheights = [3, 1, 2]")
        yield notebook


async def test_show_list_open_and_load(lab, notebook):
    word, cell = uuid.uuid4().hex, "plt.bar(range(3), heights, color='#ff0000')\nplt.show()\n"
    (output,) = await notebook.ok(f'%%show Ada\'s <b>$5</b> {{x}} {word} -d "two words" --height 300\n{cell}')
    data = output["data"]
    id = data[MIME_TYPE]["id"]
    stored = await lab.snippet(id)
    assert (stored["name"], stored["description"]) == (f"Ada's <b>$5</b> {{x}} {word}", "two words")
    assert (stored["code"], stored["draft"], stored["cwd"]) == (cell, False, str(lab.root / "magics"))
    assert pictures.count(data["image/png"]) > 5000
    assert f'href="{lab.url}view?id={id}"' in data["text/html"]
    assert "<b>" not in data["text/html"]

    (listed,) = await notebook.ok(f"%pls list {word}")
    assert listed["data"]["text/plain"].startswith(id[:8])
    (opened,) = await notebook.ok(f"%pls open {id[:8]}")
    assert opened["data"][MIME_TYPE]["id"] == id
    assert (await notebook.run(f"%pls load {id}"))[0]["payload"][0]["text"] == cell
    saved = json.dumps([output, listed, opened])
    assert "key=" not in saved
    assert lab.token not in saved


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("%%show\nheights[9]", "IndexError"),
        ("%%show\nabsent", "[names] line 1"),
        ("%%show --colour red\n1", "--colour"),
        ("%pls open nothing", "There is no snippet"),
        ("%pls frob", "%pls list"),
    ],
)
async def test_a_failure_is_a_plain_message(notebook, cell, message):
    reply, outputs = await notebook.run(cell)
    assert reply["status"] == "error"
    assert message in json.dumps(outputs)
    assert "panel_live_server" not in json.dumps(outputs)
