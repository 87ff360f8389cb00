import uuid

from .. import pictures
from ..harness import CHART, call, counting, eventually


async def test_show_takes_over_the_trial_run_of_validate_once(mcp, tmp_path):
    code = counting(tmp_path / "runs") + "'hello'"
    assert (await call(mcp, "validate", code=code)).text.startswith("Valid")
    assert (await call(mcp, "show", code=code)).json["status"] == "success"
    assert (tmp_path / "runs").read_text() == "x"
    await call(mcp, "show", code=code)
    assert (tmp_path / "runs").read_text() == "xx"
    assert "[runtime]" in (await call(mcp, "validate", code="1 / 0")).text


async def test_a_draft_is_hidden_until_shown_and_is_shown_once(mcp):
    name = uuid.uuid4().hex
    id = (await call(mcp, "screenshot", code="'hello'", name=name)).draft_id
    assert (await call(mcp, "search", query=name)).json == []
    shown = (await call(mcp, "show", draft_id=id, description="d")).json
    assert (shown["id"], shown["name"], shown["description"]) == (id, name, "d")
    assert [each["id"] for each in (await call(mcp, "search", query=name)).json] == [id]
    for draft_id, text in [(id, "already been shown"), ("gone", "expired")]:
        refusal = (await call(mcp, "show", draft_id=draft_id)).json
        assert (refusal["status"], refusal["layer"]) == ("retrying", "promotion")
        assert text in refusal["error_message"]


async def test_a_thumbnail_follows_without_another_run(lab, tmp_path):
    shown = await lab.show(counting(tmp_path / "runs") + CHART)

    async def thumbnail():
        response = await lab.http.get("api/snippet/thumbnail", params={"id": shown["id"]})
        return response.is_success and response.content

    png = await eventually(thumbnail, timeout=90)
    assert pictures.count(png) > 1000
    assert pictures.pixels(png).shape[1] <= 480
    assert (tmp_path / "runs").read_text() == "x"


async def test_drafts_are_swept_by_age_and_shown_snippets_never(serve):
    server = await serve(draft_retention_hours=0.0003, browser_path="/nowhere/chromium")
    shown = await server.show("1")
    refused = await server.http.post("api/screenshot", json={"code": "2"})
    assert refused.status_code == 503
    assert "pls install-browser" in refused.json()["message"]

    async def swept():
        return (await server.snippet(refused.headers["X-PLS-Draft-Id"])).get("error") == "NotFound"

    await eventually(swept)
    assert (await server.snippet(shown["id"]))["code"] == "1"
