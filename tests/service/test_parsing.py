import os

import pytest

from panel_live_server.service.parsing import LONG_CODE, off_the_loop

ROWS = "rows = [\n" + "    {'a': 1},\n" * 20_000 + "]\n"


@pytest.mark.parametrize(("length", "apart"), [(LONG_CODE, False), (LONG_CODE + 1, True)])
async def test_only_long_code_gets_a_process(length, apart, tmp_path, monkeypatch):
    (tmp_path / "signal.py").write_text("raise SystemExit('a file of the user was run')")
    monkeypatch.chdir(tmp_path)
    assert (await off_the_loop("x" * length, os.getpid) != os.getpid()) == apart


async def test_long_code_is_checked_run_and_exported_like_any_other(lab):
    refused = await lab.http.post("api/snippet", json={"code": ROWS + "lost"})
    assert (refused.status_code, refused.json()["message"]) == (400, "line 20003: Undefined name `lost`")
    shown = await lab.show(ROWS + "len(rows)")
    assert (await lab.evaluate("len(rows)", snippet_id=shown["id"]))["result"] == "20000"
    assert (
        await lab.http.get("api/snippet/export", params={"id": shown["id"], "format": "py"})
    ).text == ROWS + "len(rows)"
