import re

from ..harness import CHART


async def test_a_library_is_compressed_and_its_connection_kept_only_from_afar(lab):
    page = (await lab.http.get((await lab.show(CHART))["url"])).text
    path = re.search(r"assets/\w+/static/js/bokeh.min.js", page)[0]
    near, far = [await lab.anonymous("GET", path, headers=each) for each in ({}, {"X-Forwarded-For": "192.0.2.1"})]
    assert near.content == far.content
    assert [each.headers.get("Content-Encoding") for each in (near, far)] == [None, "gzip"]
    assert [each.headers.get("Connection") for each in (near, far)] == ["close", None]
