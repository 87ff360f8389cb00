"""A real notebook kernel in a real Jupyter."""

import contextlib
import json

from jupyter_client import AsyncKernelClient


class Notebook:
    def __init__(self, path, client):
        self.path, self.client = path, client

    async def run(self, code):
        """Run a cell. Gives its reply, and its outputs as (type, content)."""
        outputs = []
        reply = await self.client.execute_interactive(
            code, timeout=120, output_hook=lambda message: outputs.append((message["msg_type"], message["content"]))
        )
        return reply["content"], [each for each in outputs if each[0] not in ("status", "execute_input")]

    async def ok(self, code):
        reply, outputs = await self.run(code)
        assert reply["status"] == "ok", outputs
        return [content for _, content in outputs]


@contextlib.asynccontextmanager
async def running_notebook(server, path):
    (server.root / path).parent.mkdir(exist_ok=True)
    body = {"path": path, "type": "notebook", "name": path, "kernel": {"name": "python3"}}
    session = (await server.http.post(f"{server.base}api/sessions", json=body)).json()
    client = AsyncKernelClient()
    connection = server.home / "runtime" / f"kernel-{session['kernel']['id']}.json"
    client.load_connection_info(json.loads(connection.read_text()))
    client.start_channels(hb=False)
    try:
        await _ready(client)
        yield Notebook(path, client)
    finally:
        client.stop_channels()
        await server.http.delete(f"{server.base}api/sessions/{session['id']}")


async def _ready(client):
    """Outputs are lost until the subscription has reached the kernel."""
    while not await client.iopub_channel.msg_ready():
        await client.kernel_info(reply=True, timeout=60)
