import asyncio
import json
import subprocess
import sys
import sysconfig
from pathlib import Path

import psutil
import pytest

from ..harness import CHART, Server, counting, eventually, is_running

WHO = "import os\nos.getpid(), os.getppid()"
LOOPS = {
    "plain": "n = 0\nwhile True:\n    n += 1",
    "deaf": "import time\nwhile True:\n    try:\n        time.sleep(99)\n    except BaseException: pass",
    "waiting": "import asyncio\nawait asyncio.sleep(1000)",
}


@pytest.fixture(scope="module", params=["forked", "ordinary"])
async def server(request, tmp_path_factory):
    settings = {"fork_kernels": request.param == "forked", "run_timeout": 8, "browser_path": "/nowhere"}
    async with Server(tmp_path_factory.mktemp("pool"), **settings) as server:
        server.forks = request.param == "forked" and sys.platform == "linux"
        yield server


async def pids(server, **fields):
    return json.loads((await server.evaluate(WHO, **fields))["result"].replace("(", "[").replace(")", "]"))


async def test_each_run_has_a_real_ipykernel_of_its_own(server):
    code = "import numpy, random\ntype(get_ipython().kernel).__mro__[-7:], numpy.random.rand(), random.random()"
    first, second = [(await server.evaluate(code))["result"] for _ in range(2)]
    assert "ipykernel" in first
    assert first.split(", ")[-1] != second.split(", ")[-1]
    assert first.split(", ")[-2] != second.split(", ")[-2]
    assert ((await pids(server))[1] != server.process.pid) == server.forks


async def test_a_library_that_another_imported_is_ready_the_next_time(lab):
    await lab.show(
        CHART.replace('hvplot.bar(x="fruit", y="sold", color="#ff0000")', "hvplot.scatter(y='sold', rasterize=True)")
    )
    threads = "import sys, numba.np.ufunc.parallel as threads\n'datashader' in sys.modules, threads._is_initialized"

    async def preloaded():
        return (await lab.evaluate(threads))["result"] == "(True, False)"

    await eventually(lambda: sys.platform != "linux" or preloaded(), timeout=90, pause=1)


async def test_a_chart_builds(server):
    assert "bokeh.min.js" in (await server.http.get((await server.show(CHART))["url"])).text


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import sys\nsys.exit(3)", "SystemExit: 3"),
        ("import os\nos._exit(7)", "code 7"),
        ("import os, signal\nos.kill(os.getpid(), signal.SIGSEGV)", "SIGSEGV"),
        ("input()", "no terminal"),
    ],
)
async def test_a_kernel_that_ends_names_the_cause(server, code, cause):
    assert cause in (await server.http.post("api/snippet", json={"code": code})).json()["error_message"]


async def test_a_timeout_interrupts_then_kills(serve, tmp_path):
    server = await serve(run_timeout=1)
    for name, loop in LOOPS.items():
        code = f"import os\nopen({str(tmp_path / name)!r}, 'w').write(str(os.getpid()))\n{loop}"
        message = (await server.http.post("api/snippet", json={"code": code})).json()["error_message"]
        assert message.startswith("[timeout]")
        assert ('"<snippet>", line' in message) == (name != "deaf")
        await eventually(lambda name=name: not is_running(int((tmp_path / name).read_text())))


async def test_unwatched_kernels_stop_and_come_back_with_the_same_seed(serve, tmp_path):
    server = await serve(idle_timeout=0.5, browser_path="/nowhere")
    shown = await server.show(f"import random\nprint(random.random(), file=open({str(tmp_path / 'n')!r}, 'a'))\n1")

    async def stopped():
        return (await server.health())["kernels"]["live"] == 0

    await eventually(stopped)
    await asyncio.gather(*(server.http.get(shown["url"]) for _ in range(3)))
    await eventually(lambda: len((tmp_path / "n").read_text().split()) == 2)
    await server.http.post("api/snippet/rerun", params={"id": shown["id"]})
    first, again, rerun = (tmp_path / "n").read_text().split()
    assert first == again != rerun


async def test_a_kernelspec_brings_its_own_packages_and_new_ones_are_picked_up(serve, tmp_path):
    """The other environment sees our libraries as plain folders, so this package itself is absent from it."""
    await asyncio.to_thread(subprocess.run, [sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"])
    site = next((tmp_path / "env").glob("lib/*/site-packages"))
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    (site / "only_here.py").write_text("VERSION = 1")
    spec = tmp_path / "data" / "kernels" / "other" / "kernel.json"
    spec.parent.mkdir(parents=True)
    argv = [str(tmp_path / "env/bin/python"), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    spec.write_text(json.dumps({"argv": argv, "language": "python", "display_name": "Other"}))
    server = await serve(browser_path="/nowhere")

    shown = await server.show("import only_here\nonly_here.VERSION", kernel="other")
    assert (await server.evaluate("only_here.VERSION", snippet_id=shown["id"]))["result"] == "1"
    assert (await server.http.post("api/snippet", json={"code": "import only_here"})).json()["layer"] == "packages"

    template = (await pids(server, kernel="other"))[1]
    (site / "only_here-2.dist-info").mkdir()
    assert (await pids(server, kernel="other"))[1] != template or sys.platform != "linux"


@pytest.mark.parametrize("ending", ["terminate", "kill"])
@pytest.mark.slow
async def test_nothing_outlives_the_server(serve, ending):
    server = await serve()
    folder = (await server.evaluate("get_ipython().kernel.parent.connection_file"))["result"].strip("'")
    # After steps a kernel is being stopped and another is at work, just as the server ends.
    steps = {"code": "import time\ntime.sleep(0.5)\n1", "do": [{"wait": 1}]}
    (await server.http.post("api/screenshot", json=steps)).raise_for_status()
    family = server.process.children(recursive=True)
    getattr(server.process, ending)()
    await eventually(lambda: not any(is_running(each.pid) for each in family))
    assert not Path(folder).parents[1].exists()


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks.")
@pytest.mark.slow
async def test_kernels_outlive_their_template(serve, tmp_path):
    server = await serve(browser_path="/nowhere")
    shown = await server.show(counting(tmp_path / "runs") + "1")
    psutil.Process((await pids(server))[1]).kill()
    for _ in range(4):
        assert (await server.evaluate("1"))["result"] == "1"
    assert (await server.http.get(shown["url"])).is_success
    assert (tmp_path / "runs").read_text() == "x"
