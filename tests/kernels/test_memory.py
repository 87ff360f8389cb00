import pytest

from panel_live_server.kernels import memory


@pytest.mark.parametrize(("limit", "cache", "short"), [("1000", 0, True), ("1000", 300, False), ("max", 0, False)])
def test_the_limit_of_an_enclosing_cgroup_counts_and_its_cache_does_not(tmp_path, limit, cache, short):
    files = {
        "proc/self/cgroup": "0::/user.slice/jupyter\n",
        "sys/fs/cgroup/user.slice/memory.max": limit,
        "sys/fs/cgroup/user.slice/memory.current": "950",
        "sys/fs/cgroup/user.slice/memory.stat": f"anon 600\ninactive_file {cache}\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert memory.is_short(tmp_path) == short
