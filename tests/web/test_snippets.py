import uuid

import pytest


async def test_a_snippet_is_stored_as_sent_and_formatted_for_people(lab):
    code = "\ufeffimport pandas\r\nx={'a':1}\r\nx"
    shown = await lab.show(code, name="Q3 <b>sales</b>", description="d", method="jupyter")
    stored = await lab.snippet(shown["id"])
    assert uuid.UUID(shown["id"])
    assert (stored["code"], stored["method"], stored["status"]) == (code, "inline", "success")
    assert (stored["slug"], stored["requirements"], stored["cwd"]) == ("q3-b-sales-b", ["pandas"], str(lab.root))
    assert 'x = {"a": 1}' in (await lab.http.get("api/snippet", params={"id": shown["id"]})).json()["code"]


async def test_rename_list_and_delete(lab):
    word = uuid.uuid4().hex
    ids = [(await lab.show("1", name=f"{word} {n}"))["id"] for n in range(3)]
    renamed = await lab.http.patch("api/snippet", params={"id": ids[0]}, json={"description": "new"})
    assert (renamed.json()["name"], renamed.json()["description"]) == (f"{word} 0", "new")
    first = (await lab.http.get("api/snippets", params={"q": word, "limit": 2})).json()
    assert ([each["id"] for each in first["snippets"]], first["next_offset"]) == ([ids[2], ids[1]], 2)
    assert (await lab.http.delete("api/snippet", params={"id": ids[2]})).is_success
    assert (await lab.http.get("api/snippet", params={"id": ids[2]})).status_code == 404
    assert (await lab.http.get("view", params={"id": ids[2]})).status_code == 404


async def test_a_run_that_raises_is_stored_with_its_error(lab):
    answer = (await lab.http.post("api/snippet", json={"code": "1 / 0"})).raise_for_status().json()
    assert "ZeroDivisionError" in answer["error_message"]
    assert (await lab.snippet(answer["id"]))["status"] == "error"


async def test_an_error_that_is_not_unicode_is_still_text(lab):
    code = "raise ValueError(b'\\xff'.decode(errors='surrogateescape'))"
    assert (await lab.http.post("api/snippet", json={"code": code})).json()["error_message"].endswith("\\udcff")


async def test_a_rerun_records_a_package_that_has_gone(lab):
    (module := lab.root / "here_today.py").write_text("")
    shown = await lab.show("import here_today\n1")
    module.unlink()
    answer = (await lab.http.post("api/snippet/rerun", params={"id": shown["id"]})).json()
    assert (answer["status"], answer["error_message"][:10]) == ("error", "[packages]")


@pytest.mark.parametrize(
    ("body", "status", "text"),
    [
        (b"{", 400, "not valid JSON"),
        (b"\xff\xfe\xfa", 400, "not valid JSON"),
        (b"[" * 100_000, 400, "not valid JSON"),
        (b"[]", 400, "JSON object"),
        (b"{}", 400, "`code` is empty"),
        (b'{"code": "  "}', 400, "`code` is empty"),
        (b'{"code": 5}', 400, "`code`"),
        (b'{"code": "\\ud800"}', 400, "`code`"),
        (b'{"code": "1", "method": ["x"]}', 400, "`method`"),
        (b'{"code": "1", "method": "flask"}', 400, "Unknown method 'flask'"),
        (b'{"code": "1", "kernel": "../nope"}', 400, "no kernel named"),
        (b'{"code": "1", "kernel": "a\\u0000"}', 400, "no kernel named"),
        (b'{"code": "x ="}', 400, "line 1"),
        (b'{"code": "import sklearn_absent"}', 400, "Installed instead: "),
        (b'{"code": "' + b"1" * 1_000_001 + b'"}', 413, "1 MB"),
        (b'{"code": "' + b"1" * 9_000_000 + b'"}', 413, "1 MB"),
    ],
    ids=lambda value: str(value)[:30],
)
@pytest.mark.parametrize("route", ["api/snippet", "api/evaluate", "api/screenshot"])
async def test_bad_input_names_its_cause(lab, route, body, status, text):
    response = await lab.http.post(route, content=body)
    assert response.status_code == status
    assert response.json()["error"]
    assert text in response.json()["message"]


@pytest.mark.parametrize("url", ["api/snippet", "api/snippets?limit=x", "api/snippets?limit=-1", "api/snippets?q=%ff"])
async def test_bad_queries_name_their_cause(lab, url):
    response = await lab.http.get(url)
    assert (response.status_code, bool(response.json()["message"])) == (400, True)
