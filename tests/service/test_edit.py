import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st

from panel_live_server.errors import Failure
from panel_live_server.service.edit import replace_once

from ..harness import call

CODE = "first = 'a'\nsecond = 'b'\nprint(first, second)\n"


async def draft(mcp, code=CODE):
    return (await call(mcp, "screenshot", code=code)).draft_id


async def edit(lab, id, old, new):
    return await lab.http.post("api/snippet/edit", json={"snippet_id": id, "old_str": old, "new_str": new})


async def test_a_draft_changes_in_place_and_its_code_is_not_echoed(lab, mcp):
    id = await draft(mcp)
    result = await call(mcp, "edit", snippet_id=id, old_str="'a'", new_str="'changed'")
    assert result.draft_id == id
    assert "changed" not in result.text
    assert str(len(CODE) + 6) in result.text
    assert "changed b" in (await call(mcp, "screenshot", draft_id=id)).text


async def test_a_shown_snippet_forks_with_its_parent_and_seed(lab):
    shown = await lab.snippet((await lab.show(CODE, name="Mine"))["id"])
    answer = (await edit(lab, shown["id"], "'a'", "'c'")).json()
    fork = await lab.snippet(answer["id"])
    assert (answer["forked"], answer["chars"]) == (True, len(CODE))
    assert (fork["draft"], fork["parent"], fork["seed"], fork["name"]) == (True, shown["id"], shown["seed"], "Mine")
    assert await lab.snippet(shown["id"]) == shown


async def test_a_refused_edit_leaves_the_draft_as_it_was(lab, mcp):
    id = await draft(mcp)
    for old, new, kind, text in [
        ("secnd = 'b'", "", "NoMatch", "2: second = 'b'"),
        ("first", "", "AmbiguousMatch", "2 times"),
        ("'a'", "(", "SyntaxError", "line"),
        ("'a'", "1 / 0", "RuntimeError", "ZeroDivisionError"),
        ("'a'", "eval('1')", "SecurityError", "eval"),
        ("", "x", "ValueError", "empty"),
    ]:
        response = await edit(lab, id, old, new)
        assert (response.status_code, response.json()["error"]) == (400, kind)
        assert text in response.json()["message"]
    stored = await lab.snippet(id)
    assert (stored["code"], stored["status"]) == (CODE, "success")


async def test_two_edits_at_once_both_land(lab, mcp):
    id = await draft(mcp)
    await asyncio.gather(edit(lab, id, "'a'", "'x'"), edit(lab, id, "'b'", "'y'"))
    assert (await lab.snippet(id))["code"] == CODE.replace("'a'", "'x'").replace("'b'", "'y'")


async def test_a_failed_draft_can_be_mended_and_shown(mcp):
    failed = await call(mcp, "screenshot", code="print('so far')\n1 / 0")
    assert (failed.is_error, failed.images) == (True, [])
    assert "ZeroDivisionError" in failed.text
    assert "so far" in failed.text
    assert "Fix it with edit" in (await call(mcp, "show", draft_id=failed.draft_id)).json["error_message"]
    await call(mcp, "edit", snippet_id=failed.draft_id, old_str="/ 0")
    assert (await call(mcp, "show", draft_id=failed.draft_id)).json["status"] == "success"


def test_line_endings_of_a_windows_file_need_not_be_typed():
    assert replace_once("a\r\nb\r\nc", "a\nb", "x\ny") == "x\r\ny\r\nc"


@given(st.text("ab\n", max_size=8), st.text("ab\n", min_size=1, max_size=3))
def test_only_a_single_match_is_replaced(code, old):
    if sum(code.startswith(old, at) for at in range(len(code))) == 1:
        assert replace_once(code, old, "\\1") == code.replace(old, "\\1")
    else:
        with pytest.raises(Failure):
            replace_once(code, old, "")
