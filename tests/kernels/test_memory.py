from panel_live_server.kernels import memory


def test_a_containers_limit_counts_and_its_cache_does_not(tmp_path):
    for name, text in {"max": "1000", "current": "900", "stat": "anon 600\ninactive_file 300\n"}.items():
        (tmp_path / f"memory.{name}").write_text(text)
    assert memory.available(tmp_path) == 400
    (tmp_path / "memory.max").write_text("max\n")
    assert memory.available(tmp_path) > 1000
