import subprocess

import pytest

from panel_live_server.cli.files import read_code

from ..harness import PLS, free_port, isolated_env

TEXT = "# Größe\nprint('café – 5 €')\n"  # noqa: RUF001


def pls(env, *args, **options):
    return subprocess.run([*PLS, *args], env=env, capture_output=True, text=True, check=False, **options)


@pytest.mark.parametrize("encoding", ["cp1251", "shift_jis", "utf-8"])
def test_a_file_may_declare_its_encoding(encoding):
    text = f"#!/usr/bin/env python\n# -*- coding: {encoding} -*-\n'Продажи'"
    assert read_code(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_however_it_was_saved(encoding):
    assert [read_code(text.encode(encoding)) for text in (TEXT, '"°C"')] == [TEXT, '"°C"']


async def test_show_prints_a_link_and_runs_in_the_callers_folder(lab, tmp_path):
    (tmp_path / "data.txt").write_text("near")
    (tmp_path / "my app.py").write_text("open('data.txt').read()")
    url = pls(lab.env, "show", "my app.py", cwd=tmp_path).stdout.strip()
    assert "<title>my app</title>" in (await lab.anonymous("GET", url)).text
    failed = pls(lab.env, "show", input="1 / 0")
    assert failed.returncode == 1
    assert "ZeroDivisionError" in failed.stderr


def test_status_of_a_running_server(lab):
    done = pls(lab.env, "status")
    assert done.returncode == 0
    assert f"Running at {lab.url}" in done.stdout
    assert lab.token not in done.stdout


@pytest.mark.parametrize(
    ("args", "code", "text"),
    [
        (["status"], 1, "No server is running"),
        (["show", "absent.py"], 1, "absent.py"),
        (["show"], 1, "pls serve"),
        (["mcp", "--prompts", "absent.json"], 1, "absent.json cannot be read"),
        (["list", "packages", "HVPL"], 0, "hvplot  "),
        (["install-browser"], 0, "Screenshots will use /"),
        (["--version"], 0, "jupyter-panel-live-server 0."),
    ],
)
def test_without_a_server(tmp_path, args, code, text):
    done = pls(isolated_env(tmp_path, port=free_port()), *args, input="1")
    assert done.returncode == code
    assert text in done.stdout + done.stderr
    assert "Traceback" not in done.stderr
