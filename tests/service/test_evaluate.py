from ..harness import call


async def test_output_and_value(lab, mcp):
    expected = {"stdout": "é\n", "result": "'b'", "error": "", "traceback": ""}
    assert await lab.evaluate("print('é')\n'b'") == expected
    assert (await call(mcp, "evaluate", code="print('a')\n1 + 1")).text == "a\n=> 2"


async def test_a_failure_keeps_what_was_printed(lab, mcp):
    failed = await lab.evaluate("print('before')\n{}['k']")
    assert (failed["stdout"], failed["error"]) == ("before\n", "KeyError: 'k'")
    assert "line 2" in failed["traceback"]
    assert "[runtime] Traceback" in (await call(mcp, "evaluate", code="1 / 0")).text


async def test_each_call_has_a_fresh_kernel_and_stores_nothing(lab):
    before = (await lab.http.get("api/snippets")).json()
    code = "import json, os\nseen = hasattr(json, 'mark')\njson.mark = 1\nseen, os.getpid()"
    first, second = [(await lab.evaluate(code))["result"] for _ in range(2)]
    assert first != second
    assert second.startswith("(False")
    assert (await lab.http.get("api/snippets")).json() == before


async def test_a_snippets_variables_come_from_a_private_run_with_its_seed(lab):
    shown = await lab.show("import numpy as np\nvalues = [np.random.rand()]\nprint('own output')")
    first = await lab.evaluate("values.append(0)\nvalues", snippet_id=shown["id"])
    assert first["stdout"] == ""
    assert (await lab.evaluate("values + [0]", snippet_id=shown["id"]))["result"] == first["result"]


async def test_a_failed_snippet_still_gives_what_it_defined(lab):
    failed = (await lab.http.post("api/snippet", json={"code": "a = 7\n1 / 0"})).json()
    answer = await lab.evaluate("a", snippet_id=failed["id"])
    assert answer["result"] == "7"
    assert "ZeroDivisionError" in answer["stdout"]


async def test_long_output_keeps_both_ends(mcp):
    text = (await call(mcp, "evaluate", code="print('first')\nfor n in range(300_000): print(n)\n'last'")).text
    assert len(text) < 4200
    assert text.startswith("first\n")
    assert text.endswith("299999\n=> 'last'")
