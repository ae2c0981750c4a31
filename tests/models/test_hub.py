import pytest

from support.processes import run_cli

COMMIT = "0" * 40


@pytest.fixture
def hub(site, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_ENDPOINT", site.url)
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
    return site


def test_a_repository_gives_its_best_file_once_and_says_the_size(hub):
    files = [{"rfilename": f"m-{kind}.gguf"} for kind in ("F16", "Q4_K_M", "Q8_0")]
    hub.page("/api/models/some/model", {"id": "some/model", "siblings": files})
    headers = {"ETag": '"abc"', "X-Repo-Commit": COMMIT}
    for revision in ("main", COMMIT):
        hub.page(f"/some/model/resolve/{revision}/m-Q4_K_M.gguf", b"x" * 5000, headers=headers)
    first, second = (run_cli("ask", "Hello", "--model", "some/model") for _ in range(2))
    assert "Downloading some/model (5 KB)" in first.stderr
    assert "Downloading" not in second.stderr
    assert "m-Q4_K_M.gguf is not a GGUF" in second.stderr


def test_a_refused_default_falls_back_but_a_named_model_does_not(hub):
    assert "Taking HuggingFaceTB/SmolLM2-1.7B-Instruct instead" in run_cli("ask", "Hello").stderr
    named = run_cli("ask", "Hello", "--model", "some/model")
    assert named.returncode == 1
    assert "refused some/model" in named.stderr
    assert "instead" not in named.stderr


def test_a_name_that_the_hub_forbids_is_told_in_a_line(hub):
    assert "not a name that the model hub" in run_cli("ask", "Hello", "--model", "a/b--c").stderr
