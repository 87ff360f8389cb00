import pytest
from tornado.httputil import HTTPHeaders, HTTPServerRequest, RequestStartLine

from panel_live_server.web.links import Links

HUB = {"JUPYTERHUB_SERVICE_PREFIX": "/user/a/"}


def request(**headers):
    named = {"Host": "localhost:1", **{name.replace("_", "-"): value for name, value in headers.items()}}
    return HTTPServerRequest(start_line=RequestStartLine("GET", "/", "HTTP/1.1"), headers=HTTPHeaders(named))


@pytest.mark.parametrize(
    ("external", "prefix", "env", "headers", "expected"),
    [
        ("", "/pls/", {}, {}, "http://localhost:1/pls/"),
        ("https://t.example", "/b/pls/", {}, {"Host": "forged"}, "https://t.example/b/pls/"),
        ("https://t.example/b", "/b/pls/", {}, {}, "https://t.example/b/pls/"),
        ("https://t.example/x/b/pls/", "/b/pls/", {}, {}, "https://t.example/x/b/pls/"),
        ("https://t.example/x", "/", {}, {}, "https://t.example/x/"),
        (
            "",
            "/",
            {},
            {"X_Forwarded_Prefix": "/proxy/1", "X_Forwarded_Proto": "https,http"},
            "https://localhost:1/proxy/1/",
        ),
        ("", "/", {}, {"X_Forwarded_Prefix": "@else.example", "X_Forwarded_Host": "a/b"}, "http://localhost:1/"),
        ("", "/pls/", {"CODESPACE_NAME": "box"}, {}, "https://box-1.app.github.dev/pls/"),
        (
            "",
            "/user/a/pls/",
            {**HUB, "JUPYTERHUB_PUBLIC_URL": "https://h.example/user/a/"},
            {},
            "https://h.example/user/a/pls/",
        ),
        ("", "/", {**HUB, "JUPYTERHUB_HOST": "https://h.example"}, {}, "https://h.example/user/a/proxy/1/"),
        ("", "/user/a/pls/", HUB, {}, "/user/a/pls/"),
    ],
)
def test_public_url(monkeypatch, external, prefix, env, headers, expected):
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    assert Links(external, prefix, 1).public_url(request(**headers)) == expected
