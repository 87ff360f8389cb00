"""Start a template process. `pls serve` does so before it imports Jupyter, so that both load side by side."""

import atexit
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from . import specs


def private_folder() -> Path:
    folder = Path(tempfile.mkdtemp(prefix="pls-"))
    # JupyterHub stops a server without stopping its extensions. Kernels end with it by themselves.
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


@dataclass(frozen=True)
class TemplateProcess:
    process: "subprocess.Popen[bytes]"
    folder: Path
    log: Path

    @classmethod
    def start(cls, python: str, env: dict[str, str], folder: Path) -> "TemplateProcess":
        log = folder / "template.log"
        with log.open("wb") as errors:
            process = subprocess.Popen(
                [python, str(specs.BOOT_FILE), str(folder)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                cwd=folder,
                env=env,
                bufsize=0,
                start_new_session=True,
            )
        return cls(process, folder, log)
