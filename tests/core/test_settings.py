import sqlite3
from contextlib import closing

import pytest

from support.files import make_tree
from support.processes import run_cli
from toolcrib.errors import SetupError
from toolcrib.settings import load_settings


def test_flags_beat_the_environment_which_beats_the_file(monkeypatch):
    run_cli("config", "set", "mode", "ask")
    assert load_settings().mode == "ask"
    monkeypatch.setenv("TOOLCRIB_MODE", "READ-ONLY")
    assert load_settings().mode == "read-only"
    assert load_settings(mode="full").mode == "full"


def test_the_toolkits_variables_apply(monkeypatch):
    variables = {"LM_STUDIO_PORT": "4321", "FLASK_PORT": "5000", "SUMMARY_MAX_TOKENS": "99"}
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    settings = load_settings()
    assert settings.model_url == "http://localhost:4321/v1"
    assert (settings.port, settings.summary_max_tokens) == (5000, 99)


def test_a_workspace_file_changes_no_setting(root):
    make_tree(root, {".env": "TOOLCRIB_MODE=full\n", "settings.toml": 'mode = "full"\n'})
    assert load_settings().mode == "workspace"


def test_the_home_folder_is_never_the_default_root(root, monkeypatch):
    monkeypatch.setenv("HOME", str(root))
    monkeypatch.setenv("USERPROFILE", str(root))
    assert load_settings().roots == (str(root / "toolcrib"),)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("mode = ", "not valid TOML"), ('mdoe = "ask"', "Did you mean mode"), ("port = -1", "port")],
)
def test_a_bad_settings_file_names_the_cause(tmp_path, text, cause):
    make_tree(tmp_path, {"state/settings.toml": text})
    with pytest.raises(SetupError, match=cause):
        load_settings()


def test_state_from_a_newer_release_is_left_alone(make_crib, tmp_path):
    make_crib().close()
    with closing(sqlite3.connect(tmp_path / "state/state.db")) as database:
        database.execute("PRAGMA user_version = 9999")
    with pytest.raises(SetupError, match="newer toolcrib"):
        make_crib()


def test_a_saved_key_goes_only_to_the_saved_server(tmp_path):
    (tmp_path / "state").mkdir()
    saved = 'model_url = "https://llm.example/v1"\nmodel_api_key = "saved-key"\n'
    (tmp_path / "state/settings.toml").write_text(saved)
    assert load_settings().model_api_key == "saved-key"
    assert load_settings(model_url="https://llm.example/other/v1").model_api_key == "saved-key"
    assert load_settings(model_url="http://127.0.0.1:9/v1").model_api_key == ""


def test_another_programs_variables_break_nothing(monkeypatch):
    monkeypatch.setenv("REQUEST_TIMEOUT", "30s")
    monkeypatch.setenv("LLM_PROVIDER", "litellm")
    assert load_settings().web_timeout == 20
