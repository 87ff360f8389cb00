import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from panel_live_server.cli import install, jsonc
from panel_live_server.cli.main import app

COMMENTED = (
    '\ufeff// mine\r\n{\r\n\t"inputs": [1,], /* "servers": {} */\r\n'
    '\t"servers": {\r\n\t\t"other": {"url": "http://a//b", "x": "}"}, // keep\r\n\t},\r\n}\r\n'
)
JSON = st.recursive(
    st.integers() | st.text(max_size=4),
    lambda parts: st.lists(parts) | st.dictionaries(st.text(max_size=2), parts),
    max_leaves=6,
)


def run(*args):
    return CliRunner().invoke(app, ["install", *map(str, args)])


def test_the_rest_of_the_file_is_kept_to_the_byte(tmp_path):
    path = tmp_path / "mcp.json"
    path.write_bytes(COMMENTED.encode())
    for command in ("first", "second"):
        assert run("vscode", "--config-path", path, "--command", command).exit_code == 0
    text = path.read_bytes().decode()
    before, opening, after = COMMENTED.partition('\t"servers": {')
    assert text.startswith(before + opening)
    assert text.endswith(after)
    assert jsonc.loads(text[1:])["servers"][install.ENTRY] == {"type": "stdio", "command": "second", "args": ["mcp"]}


@pytest.mark.parametrize("client", list(install.Client))
def test_each_client_gets_its_file_and_no_token(client, tmp_path, monkeypatch):
    for name in ("XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "APPDATA"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PANEL_LIVE_SERVER_TOKEN", "hush")
    assert run(client, "--url", "https://hub.example/user/a/?token=hush").exit_code == 0
    text = install.default_path(client).read_text()
    assert "hush" not in text
    assert next(iter(json.loads(text).values()))[install.ENTRY]["args"][-3:] == [
        "mcp",
        "--url",
        "https://hub.example/user/a/",
    ]
    assert all(install.default_path(client, platform).is_relative_to(tmp_path) for platform in ("darwin", "win32"))


@pytest.mark.parametrize("content", [b'{"mcpServers": ', b"[]", b'{"mcpServers": 1}', b"\xff\xfe{", b"{,} /"])
def test_a_file_that_cannot_be_read_is_left_alone(tmp_path, content):
    (tmp_path / "c.json").write_bytes(content)
    result = run("cursor", "--config-path", tmp_path / "c.json")
    assert (result.exit_code, "left as it is" in result.output) == (1, True)
    assert (tmp_path / "c.json").read_bytes() == content


@given(
    st.dictionaries(st.text(max_size=2), JSON),
    st.none() | st.dictionaries(st.sampled_from("ab"), JSON),
    st.sampled_from([None, 2]),
)
def test_only_the_entry_changes(content, section, indent):
    if section is not None:
        content["servers"] = section
    changed = jsonc.with_entry(json.dumps(content, indent=indent), "servers", "a", {"new": True})
    assert json.loads(changed) == {**content, "servers": {**(section or {}), "a": {"new": True}}}
