import asyncio
import contextlib
import os
import shutil
import socket
import subprocess

import httpx
import pytest
from fastmcp import Client
from playwright.async_api import expect

from .. import pictures
from ..harness import FIXTURES, PLS, SLIDER, call, eventually, free_port, make_certificate, stdio_client

NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {{}}
http {{
  access_log off;
  client_body_temp_path t1; proxy_temp_path t2; fastcgi_temp_path t3; uwsgi_temp_path t4; scgi_temp_path t5;
  server {{
    listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
    location / {{
      {rules}
      proxy_pass http://127.0.0.1:{upstream};
      proxy_http_version 1.1;
      proxy_set_header Upgrade $http_upgrade;
      proxy_set_header Connection upgrade;
      proxy_set_header X-Forwarded-Proto https;
      proxy_set_header X-Forwarded-For $remote_addr;
    }}
  }}
}}
"""
KEEPS_HOST = "proxy_set_header Host $http_host;"
# As a Codespace's port does: it has a login of its own, and makes every request look local.
LIKE_CODESPACES = """
      if ($cookie_tunnel != yes) {{ return 401; }}
      proxy_set_header Host localhost:{upstream};
      proxy_set_header Origin http://localhost:{upstream};
      proxy_set_header X-Forwarded-Host $http_host;
"""


@contextlib.asynccontextmanager
async def nginx(folder, upstream, rules):
    program = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    if program is None:
        pytest.skip("nginx is not installed.")
    port = free_port()
    (folder / "nginx.conf").write_text(
        NGINX.format(port=port, upstream=upstream, rules=rules.format(upstream=upstream))
    )
    await asyncio.to_thread(make_certificate, folder)
    process = await asyncio.create_subprocess_exec(program, "-p", folder, "-c", "nginx.conf", "-e", "stderr")

    def listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    try:
        await eventually(listening)
        yield port
    finally:
        process.terminate()
        await process.wait()


async def check_slider(frame):
    await frame.get_by_role("slider").press("ArrowRight")
    await expect(frame.get_by_text("square=9")).to_be_visible()


@pytest.mark.parametrize("rules", [KEEPS_HOST, LIKE_CODESPACES], ids=["nginx", "codespaces"])
async def test_behind_another_host_and_scheme(serve, browser, tmp_path, rules):
    server = await serve(browser_path="/nowhere")
    async with (
        nginx(tmp_path, server.port, rules) as port,
        await browser.new_context(ignore_https_errors=True) as context,
    ):
        public = f"public.localhost:{port}"  # Chromium resolves any such name to loopback.
        headers = {"Host": public, "Authorization": f"token {server.token}", "Cookie": "tunnel=yes"}
        async with httpx.AsyncClient(verify=False, trust_env=False, timeout=60) as http:
            shown = (
                await http.post(f"https://127.0.0.1:{port}/api/snippet", json={"code": SLIDER}, headers=headers)
            ).json()
        assert shown["url"] == f"https://{public}/view?id={shown['id']}"
        await context.add_cookies([{"name": "tunnel", "value": "yes", "url": f"https://{public}"}])
        page = await context.new_page()
        await page.goto(f"{shown['url']}&token={server.token}")
        await check_slider(page if rules == KEEPS_HOST else page.frame_locator("iframe"))


@pytest.mark.slow
async def test_pls_serve_through_jupyter_server_proxy(lab, serve, page):
    server = await serve(browser_path="/nowhere")
    prefix = f"{lab.base}proxy/{server.port}/"
    await page.goto(f"{lab.base}api/status?token={lab.token}")
    await page.goto(f"{prefix}?token={server.token}")
    assert page.url == f"{prefix}feed"

    async def show(code):
        response = await page.request.post(
            f"{prefix}api/snippet", data={"code": code}, headers={"Authorization": f"token {server.token}"}
        )
        url = (await response.json())["url"]
        assert url.startswith(f"{prefix}view?id=")
        await page.goto(url)

    async def drawn():
        return pictures.count(await page.screenshot()) > 5000

    async with stdio_client(
        {**lab.env, "PANEL_LIVE_SERVER_TOKEN": server.token}, server.root, "--url", prefix
    ) as client:
        assert (await call(client, "evaluate", code="import os\nos.environ.get('JUPYTER_RUNTIME_DIR')")).text.endswith(
            f"{server.home}/runtime'"
        )

    await show(SLIDER)
    await check_slider(page.frame_locator("iframe"))
    assert await page.frames[1].evaluate("origin") == "null"
    for kind in ("tabulator", "material"):
        await show((FIXTURES / "kinds" / f"{kind}_app.py").read_text())
        await eventually(drawn)


async def test_a_connector_opens_mcp_alone_until_it_is_revoked(serve):
    server = await serve(external_url="https://tunnel.example", browser_path="/nowhere")

    async def pls(*args):
        done = await asyncio.to_thread(
            subprocess.run, [*PLS, "connector", *args], env=server.env, capture_output=True, text=True
        )
        return done.stdout.strip()

    path = (await pls("make", "claude.ai")).removeprefix("https://tunnel.example/")
    async with Client(server.url + path) as client:
        shown = (await call(client, "show", code="1")).json
    assert shown["url"] == f"https://tunnel.example/view?id={shown['id']}"
    assert (await server.anonymous("GET", path.replace("mcp", "api/snippets"))).status_code == 403
    id, _, name = (await pls("list")).split()
    assert (name, await pls("revoke", id)) == ("claude.ai", "Revoked.")
    assert (await server.anonymous("POST", path)).status_code == 403
    assert path.partition("=")[2] not in server.log.read_text()
