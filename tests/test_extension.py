import asyncio
import subprocess
import sys

import pytest
from traitlets import TraitError

from panel_live_server.settings import Settings

from .harness import PLS, Server, make_certificate


def test_start_up_imports_nothing_slow():
    code = "import sys, panel_live_server.extension; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not loaded & {"panel", "pandas", "numpy", "fastmcp", "pydantic", "playwright", "PIL", "IPython"}


async def test_jupyter_never_loads_the_plotting_stack_or_lists_our_kernels(lab):
    await lab.show("import pandas\npandas.DataFrame({'a': [1]})")
    assert not [each.path for each in lab.process.memory_maps() if "/pandas/" in each.path]
    assert not [each for each in (await lab.http.get(f"{lab.base}api/kernels")).json() if not each["connections"]]


async def test_a_broken_database_and_no_browser_do_not_stop_jupyter(serve, tmp_path):
    (tmp_path / "broken.db").write_bytes(b"junk" * 1000)
    server = await serve(lab=True, db_path=tmp_path / "broken.db", browser_path="/nowhere")
    assert (await server.http.get(f"{server.base}api/status")).is_success
    refused = await server.http.post("api/snippet", json={"code": "1"})
    assert refused.status_code == 503
    assert "broken.db" in refused.json()["message"]
    assert (await server.evaluate("1 + 1"))["result"] == "2"


def test_settings_come_from_the_environment_unless_configured(monkeypatch, tmp_path):
    (tmp_path / "jupyter_server_config.py").write_text("c.PanelLiveServer.max_kernels = 5")
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(tmp_path))
    monkeypatch.setenv("DISPLAY_DB_PATH", str(tmp_path / "old.db"))
    for name, value in {"MAX_KERNELS": "9", "RUN_TIMEOUT": "2.5", "BLOCKED_IMPORTS": "a, b"}.items():
        monkeypatch.setenv(f"PANEL_LIVE_SERVER_{name}", value)
    settings = Settings.load()
    assert (settings.max_kernels, settings.run_timeout, settings.blocked_imports) == (5, 2.5, ["a", "b"])
    assert settings.database == tmp_path / "old.db"
    monkeypatch.setenv("PANEL_LIVE_SERVER_PORT", "many")
    with pytest.raises(TraitError, match="PANEL_LIVE_SERVER_PORT='many'"):
        Settings.load()


@pytest.mark.slow
async def test_a_jupyter_with_tls_and_no_token_serves_its_pages_and_the_command_line(tmp_path):
    await asyncio.to_thread(make_certificate, tmp_path)
    args = [f"--certfile={tmp_path / 'cert.pem'}", f"--keyfile={tmp_path / 'key.pem'}", "--IdentityProvider.token="]
    server = Server(tmp_path, lab=True, args=args, browser_path="/nowhere")
    server.url = server.url.replace("http", "https", 1)
    async with server:
        command = [*PLS, "show", "--name", "Over TLS"]
        done = await asyncio.to_thread(
            subprocess.run, command, input="1", env=server.env, capture_output=True, text=True
        )
        assert done.stdout.startswith(server.url), done.stderr
        assert "Over TLS" in (await server.http.get("feed")).text
