"""Ruff, with none of the user's own configuration."""

import json
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass

from ruff.__main__ import find_ruff_bin

_TARGET = f"--target-version=py3{sys.version_info.minor}"


@dataclass(frozen=True)
class Finding:
    rule: str
    line: int
    message: str


def check(text: str, rules: Iterable[str]) -> list[Finding]:
    select = f"--select={','.join(rules)}"
    builtins = "--config=builtins=['display','get_ipython']"
    done = _run(text, "check", select, builtins, "--ignore-noqa", "--exit-zero", "--output-format=json")
    if done.returncode:
        raise ChildProcessError(done.stderr.strip())
    return [Finding(each["code"], each["location"]["row"], each["message"]) for each in json.loads(done.stdout)]


def formatted(code: str) -> str:
    """The code as a person would like to read it, or unchanged if it is not plain Python."""
    done = _run(code, "format")
    return code if done.returncode else done.stdout


def _run(text: str, command: str, *options: str) -> subprocess.CompletedProcess[str]:
    argv = [find_ruff_bin(), command, "--isolated", "--no-cache", _TARGET, *options, "-"]
    return subprocess.run(argv, input=text, capture_output=True, encoding="utf-8", check=False)
