"""Who may use each route. A route that is missing from the table fails the first test."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from tornado.httpclient import HTTPClientError, HTTPRequest
from tornado.websocket import websocket_connect

from panel_live_server.web.routes import routes

from ..harness import FIXTURES, Server

OPEN, KEY, LOGIN, KEY_OR_LOGIN = "open", "key", "login", "key or login"
PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
TABLE = [
    ("GET", "api/health", OPEN),
    ("GET", "assets/blank", OPEN),
    ("GET", "assets/{environment}/static/js/bokeh.min.js", OPEN),
    ("GET", "view", KEY_OR_LOGIN),
    ("WS", "view/ws", KEY),
    ("POST", "view/rerun", KEY),
    ("GET", "view/ready", KEY),
    ("GET", "", LOGIN),
    ("GET", "feed", LOGIN),
    ("POST", "api/snippet/frame", LOGIN),
    ("POST", "api/draft", LOGIN),
    ("GET", "api/changes", LOGIN),
    ("GET", "api/runs", LOGIN),
    ("DELETE", "api/runs", LOGIN),
    ("GET", "api/snippet/export", LOGIN),
    ("GET", "api/shares", LOGIN),
    ("POST", "api/shares", LOGIN),
    ("DELETE", "api/shares", LOGIN),
    ("GET", "api/notebooks", LOGIN),
    ("POST", "api/values", LOGIN),
    ("GET", "api/connectors", LOGIN),
    ("POST", "api/connectors", LOGIN),
    ("DELETE", "api/connectors", LOGIN),
    ("GET", "api/lease", LOGIN),
    ("GET", "api/snippet", LOGIN),
    ("POST", "api/snippet", LOGIN),
    ("PATCH", "api/snippet", LOGIN),
    ("DELETE", "api/snippet", LOGIN),
    ("POST", "api/snippet/edit", LOGIN),
    ("POST", "api/snippet/rerun", LOGIN),
    ("GET", "api/snippet/thumbnail", LOGIN),
    ("GET", "api/snippets", LOGIN),
    ("POST", "api/evaluate", LOGIN),
    ("POST", "api/validate", LOGIN),
    ("GET", "api/packages", LOGIN),
    ("GET", "api/screenshot", LOGIN),
    ("POST", "api/screenshot", LOGIN),
    ("GET", "mcp", LOGIN),
    ("POST", "mcp", LOGIN),
    ("DELETE", "mcp", LOGIN),
]


def key_of(shown):
    return parse_qs(urlsplit(shown["url"]).query)["key"][0]


@pytest.fixture(scope="module")
async def server(tmp_path_factory):
    args = ["--ServerApp.authorizer_class=header_authorizer.HeaderAuthorizer"]
    async with Server(tmp_path_factory.mktemp("access"), True, args, {"PYTHONPATH": str(FIXTURES)}) as server:
        server.other = await server.show("'other'")
        yield server


async def admitted(server, method, path, query, headers):
    url = f"{server.url}{path}?" + "&".join(f"{name}={value}" for name, value in query.items())
    if method == "WS":
        try:
            (await websocket_connect(HTTPRequest(url.replace("http", "ws", 1), headers=headers))).close()
        except HTTPClientError as error:
            return error.code != 403
        return True
    request = server.http.build_request(method, url, json=PING if method in ("POST", "PATCH") else None)
    for name in ("Authorization", "Cookie"):
        request.headers.pop(name, None)
    request.headers.update(headers)
    response = await server.http.send(request, stream=True)
    await response.aclose()
    assert response.status_code < 500
    return response.status_code != 403 and "/login" not in response.headers.get("Location", "")


def test_the_table_has_every_route():
    for pattern, handler, _ in routes():
        own = {verb.upper() for verb in ("get", "post", "put", "patch", "delete") if verb in vars(handler)}
        listed = {
            "GET" if verb == "WS" else verb
            for verb, path, _ in TABLE
            if re.fullmatch(pattern, path.format(environment="e"))
        }
        assert listed
        assert own <= listed, pattern


@pytest.mark.parametrize(("method", "path", "access"), TABLE)
async def test_route(server, method, path, access):
    shown = await server.show("'mine'")
    page = (await server.http.get(shown["url"])).text
    path = path.format(environment=re.search(r"assets/(\w+)/", page)[1])
    query = {"id": shown["id"], "run": re.search(r"run=(\w+)", page)[1]}
    keyed = {**query, "key": key_of(shown)}
    token = {"Authorization": f"Bearer {server.token}"}
    foreign = {"Origin": "https://elsewhere.example"}
    callers = {
        "no credentials": (query, {}, access == OPEN),
        "a wrong token": (query, {"Authorization": "token wrong"}, access == OPEN),
        "another snippet's key": ({**query, "key": key_of(server.other)}, {}, access == OPEN),
        "a link key through a proxy": (keyed, {"X-Forwarded-For": "127.0.0.1"}, access == OPEN),
        "a key from a foreign origin": (keyed, foreign, access == OPEN),
        "the token from a foreign origin": (query, {**token, **foreign}, path.startswith("assets")),
        "the token from a sandboxed page": (query, {**token, "Origin": "null"}, path.startswith("assets")),
        "an authorizer that says no": (query, {**token, "X-Deny": "1"}, access == OPEN),
        "a view key": (keyed, {}, access != LOGIN),
        "the token": (query, token, access != KEY),
    }
    for caller, (arguments, headers, expected) in callers.items():
        assert await admitted(server, method, path, arguments, headers) == expected, caller


async def test_health_is_bare_unless_the_authorizer_agrees(server):
    assert (await server.anonymous("GET", "api/health")).json() == {"status": "healthy"}
    assert (await server.http.get("api/health", headers={"X-Deny": "1"})).json() == {"status": "healthy"}
    assert {"version", "interpreter", "kernels", "browser"} <= (await server.health()).keys()


async def test_a_key_does_not_open_another_snippets_run(server):
    mine = await server.show("'mine'")
    others_run = re.search(r"run=(\w+)", (await server.http.get(server.other["url"])).text)[1]
    url = f"{server.url}view/ws?id={mine['id']}&key={key_of(mine)}&run={others_run}"
    with pytest.raises(HTTPClientError, match="404"):
        await websocket_connect(url.replace("http", "ws", 1))


async def test_only_a_keyed_page_may_be_framed_and_none_has_our_origin(server):
    keyed = await server.anonymous("GET", server.other["url"])
    plain = await server.http.get("view", params={"id": server.other["id"]})
    assert "frame-ancestors" not in keyed.headers["Content-Security-Policy"]
    assert "frame-ancestors 'self'" in plain.headers["Content-Security-Policy"]
    for response in (keyed, plain):
        assert "sandbox allow-scripts" in response.headers["Content-Security-Policy"]
        assert "allow-same-origin" not in response.headers["Content-Security-Policy"]


async def test_links_through_a_proxy_are_plain(server):
    response = await server.http.post("api/snippet", json={"code": "1"}, headers={"X-Forwarded-Proto": "https"})
    assert response.json()["url"] == f"https://localhost:{server.port}/nested/base/pls/view?id={response.json()['id']}"


@pytest.mark.parametrize("path", ["static/..%2F..%2F__init__.py", "static/%2Fetc%2Fhostname", "other/x.js"])
async def test_assets_stay_in_their_folders(server, path):
    environment = re.search(r"assets/(\w+)/", (await server.http.get(server.other["url"])).text)[1]
    assert (await server.anonymous("GET", f"assets/{environment}/{path}")).status_code == 404


async def test_the_token_reaches_no_snippet_page_or_log(server):
    shown = await server.show("import os, panel as pn\nprint(os.environ, pn.state.headers, pn.state.cookies)")
    moved = await server.http.get("view", params={"id": shown["id"], "token": server.token})
    assert moved.headers["Location"] == f"view?id={shown['id']}"
    await server.anonymous("GET", "api/snippet", params={"token": server.token, "id": "missing"})
    environment = await server.evaluate("import os\nprint(os.environ)")
    for text in (environment["stdout"], (await server.http.get(shown["url"])).text, server.log.read_text()):
        assert server.token not in text
    assert key_of(shown) not in server.log.read_text()


@pytest.mark.parametrize("path", ["api/contents", "api/kernels", "api/terminals", "files/a.txt", "proxy/1/a", "lab"])
async def test_pls_serve_has_none_of_jupyters_other_routes(bare, path):
    (bare.root / "a.txt").write_text("private")
    assert (await bare.http.get(path)).status_code == 404


@pytest.fixture(scope="module")
async def bare(tmp_path_factory):
    async with Server(tmp_path_factory.mktemp("bare"), spare_kernels=0) as server:
        yield server
