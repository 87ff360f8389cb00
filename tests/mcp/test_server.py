import asyncio
import json

import pytest

from ..harness import CHART, call, eventually, is_running

WAITING = "import os, time\nopen({path!r}, 'w').write(str(os.getpid()))\ntime.sleep(50)"


async def check_cancelling(client, path):
    """A long call reports progress, and cancelling it stops its kernel."""
    beats = []

    async def progressed(progress, total, message):
        beats.append(progress)

    arguments = {"code": WAITING.format(path=str(path))}
    calling = asyncio.create_task(client.call_tool("evaluate", arguments, progress_handler=progressed))
    pid = int(await eventually(lambda: beats and path.exists() and path.read_text()))
    calling.cancel()
    await eventually(lambda: not is_running(pid), timeout=20)
    assert (await call(client, "evaluate", code="1")).text == "=> 1"


@pytest.mark.parametrize(("mode", "version"), [("legacy", "2025-11-25"), ("auto", "2026-07-28")])
async def test_both_protocol_generations(lab, mode, version, tmp_path):
    async with lab.mcp(mode=mode) as client:
        assert client.protocol_version == version
        assert "hvPlot" in client.instructions
        result = await call(client, "show", code=CHART, name="Fruit", zoom=50)
        await check_cancelling(client, tmp_path / "pid")
    assert (len(result.raw.content), result.raw.structured_content) == (1, None)
    answer = result.json
    assert answer.pop("url").startswith(f"{lab.url}view?id={answer.pop('id')}&key=")
    assert answer == {"status": "success", "name": "Fruit", "description": "", "method": "inline", "zoom": 50}


@pytest.mark.parametrize(
    ("arguments", "layer"),
    [
        ({"code": "x ="}, "syntax"),
        ({"code": "missing"}, "names"),
        ({"code": "import socket"}, "security"),
        ({"code": "import absent_package"}, "packages"),
        ({"code": "1 / 0"}, "runtime"),
        ({"code": "x = 1"}, "servable"),
        ({"code": "1", "method": "server"}, "servable"),
        ({"code": "from bokeh.models import Div\nDiv(tags=[object()])"}, "render"),
        ({"code": "1", "method": "flask"}, "input"),
        ({"code": ["1"]}, "input"),
        ({}, "input"),
    ],
)
async def test_a_failed_show_is_quiet_and_stores_nothing(lab, mcp, arguments, layer):
    before = (await lab.http.get("api/snippets")).json()
    result = await call(mcp, "show", **arguments)
    assert not result.is_error
    assert result.json.keys() == {"status", "layer", "error_message", "recovery"}
    assert (result.json["status"], result.json["layer"]) == ("retrying", layer)
    assert result.json["error_message"].startswith(f"[{layer}] ")
    assert (await lab.http.get("api/snippets")).json() == before


async def test_the_tools_are_brief_and_honest(mcp):
    tools = {tool.name: tool for tool in await mcp.list_tools()}
    assert tools.keys() == {
        "live_view",
        "notebooks",
        "show",
        "screenshot",
        "edit",
        "evaluate",
        "validate",
        "list_packages",
        "search",
    }
    assert sum(len(tool.description) for tool in tools.values()) < 5000
    assert len(mcp.instructions) < 2000
    assert not any(tool.output_schema for tool in tools.values())
    assert tools["search"].annotations.read_only_hint
    assert not tools["evaluate"].annotations.read_only_hint


async def test_list_packages(mcp):
    default = (await call(mcp, "list_packages")).text
    assert "\nhvplot " in default
    assert "tornado" not in default
    assert "Kernels: python3" in default
    assert (await call(mcp, "list_packages", filter="TORNADO")).text.startswith("tornado 6")


async def test_search_gives_exact_code_for_an_id_only(lab, mcp):
    shown = await lab.show("x='needle in code'\r\nx", name="Haystack")
    assert (await call(mcp, "search", snippet_id=shown["id"])).text == "x='needle in code'\r\nx"
    assert "needle" not in (found := await call(mcp, "search", query="needle in")).text
    assert found.json[0]["id"] == shown["id"]


async def test_the_operator_can_change_the_prompts(serve, tmp_path):
    (tmp_path / "p.json").write_text(json.dumps({"intro": "House rule.", "library_selection": {"replace": "Plotly."}}))
    async with (await serve(prompts_file=tmp_path / "p.json", spare_kernels=0)).mcp() as client:
        assert client.instructions.startswith("House rule.\nYou turn")
        assert "Plotly." in client.instructions
        assert "hvPlot" not in client.instructions
