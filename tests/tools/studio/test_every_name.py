"""All 99 of Agentic Studio's names, each called in a workspace and on servers of the test's own."""

import os
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from importlib.util import find_spec

import pytest

from support.files import make_tree
from support.pictures import lettered, scan_of
from support.repositories import home, repo  # noqa: F401
from toolcrib.guard.approvals import Answer
from toolcrib.tools.studio.names import ENTRIES, SHORTCUTS
from toolcrib.tools.studio.table import routes_of

UNSUPPORTED = "Unsupported here"
_WAYS_TO_A_DESKTOP = ("DISPLAY", "WAYLAND_DISPLAY", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR")
_FILES = {
    "notes.txt": "alpha\nbeta\n",
    "twins/1.txt": "same",
    "twins/2.txt": "same",
    "sales.csv": "city,total\nOslo,3\nLima,5\n",
    "app.json": '{"port": 80}',
    "py/test_a.py": "def test_a() -> None:\n    assert 1 + 1 == 2\n",
    "py/pyproject.toml": '[project]\nname = "a"\nversion = "1"\n',
    "a.cpp": '#include <cstdio>\nint main() { std::printf("%d", 6 * 7); }\n',
}
_WINDOW = {"window_id": "1"}
_NEEDS = {
    "ffmpeg": ("as_media_", "as_mkv_", "as_download_video"),
    "mkvmerge": ("as_mkv_",),
    "exiftool": ("as_metadata_",),
    "g++": ("as_cpp_",),
    "deno": ("as_deno_",),
}


def calls(site):
    """Each name, its arguments, and words that its result must hold."""
    page = site.page("/page", "<title>Tides</title><p>High water comes at noon.</p>")
    film = f"{site.url}/film.mkv"
    return [
        ("as_set_tool_profile", {"profile": "web"}, "web_search("),
        ("as_request_tool", {"tool_name": "git_log"}, "git_log("),
        ("as_tool_catalog", {}, "minimal: "),
        ("as_tool_help", {"tool_name": "as_archive"}, "action=extract runs archive_extract"),
        ("as_skill", {"action": "read", "name": "caveman"}, "Answer first"),
        ("as_skill_recommend", {"query": "review code"}, "review"),
        ("as_file_embed", {"path": "sign.png"}, "sign.png"),
        ("as_caveman_status", {"action": "normal"}, "now normal"),
        ("as_file_read", {"path": "notes.txt", "offset": 6, "length": 4}, "beta"),
        ("as_file_write", {"path": "new.txt", "text": "one"}, "new.txt"),
        ("as_file_patch", {"path": "new.txt", "old_text": "one", "new_text": "two"}, "+two"),
        ("as_file_list", {"directory": "twins"}, "2.txt"),
        ("as_file_tree", {}, "1.txt"),
        ("as_file_search", {"extensions": ["csv"]}, "sales.csv"),
        ("as_file_search_text", {"query": "beta"}, "notes.txt"),
        ("as_file_exists", {"path": "notes.txt"}, "notes.txt"),
        ("as_file_create", {"action": "directory", "path": "inbox"}, "inbox"),
        ("as_file_copy_move", {"source": "notes.txt", "destination": "inbox/n.txt"}, "inbox/n.txt"),
        ("as_file_delete", {"path": "new.txt"}, "new.txt"),
        ("as_file_restore", {"trash_name": "new.txt"}, "new.txt"),
        ("as_file_undo", {}, "new.txt"),
        ("as_file_operations_log", {}, "new.txt"),
        ("as_file_compare", {"left_directory": "twins", "right_directory": "inbox"}, "n.txt"),
        ("as_file_metadata", {"path": "notes.txt", "detail": "full"}, "rw"),
        ("as_file_hash", {"path": "twins/1.txt", "algorithm": "md5"}, "51037a4a"),
        (
            "as_file_rename",
            {"directory": "inbox", "rules_json": '{"type":"replace","search":"n","replace":"m"}'},
            "m.txt",
        ),
        ("as_file_organize", {"source_directory": "inbox"}, "n.txt"),
        ("as_file_find_duplicates", {"directory": "twins"}, "2.txt"),
        (
            "as_file_resolve_duplicates",
            {"files_json": '["twins/1.txt", "twins/2.txt"]', "keep_path": "twins/2.txt"},
            "twins/1.txt",
        ),
        ("as_file_watch", {"action": "create", "watch_id": "w", "directory": "inbox"}, "1 file"),
        ("as_file_fuzzy_find", {"query": "ntoes"}, "notes.txt"),
        ("as_file_link", {"target": "notes.txt", "link_path": "link.txt"}, "link.txt"),
        ("as_file_set_times", {"path": "app.json", "modified_iso": "2020-01-02T03:04:05Z"}, "2020"),
        ("as_web_search", {"query": "tides"}, "Tide table"),
        ("as_web_image_search", {"query": "tides"}, "tide.png"),
        (
            "as_multi_website_search",
            {"website": "site", "site": "tides.test", "query": "tides"},
            "Tide table",
        ),
        ("as_deno_run_script", {"script_ts": "const n: number = 6; console.log(n * 7)"}, "42"),
        ("as_web_extract", {"action": "visit", "url": page}, "noon"),
        ("as_download_video", {"url": film, "output_directory": "videos"}, "videos/film"),
        ("as_torrent_controller", {"action": "seerr_search", "search_query": "Tides"}, "Tides"),
        ("as_web_download", {"url": site.page("/d.txt", "d", content_type="text/plain")}, "d.txt"),
        ("as_http_request", {"url": page, "method": "POST", "body": "a=1"}, "200"),
        ("as_http_wait", {"url": page, "contains_text": "noon"}, "is ready"),
        ("as_structured_data", {"action": "read", "path": "app.json"}, "80"),
        ("as_tabular_data", {"action": "read", "path": "sales.csv"}, "Lima,5"),
        (
            "as_database_query",
            {"driver": "sqlite", "database_path": "shop.db", "query": "SELECT * FROM t"},
            "lamp",
        ),
        ("as_archive", {"action": "list", "archive_path": "a.zip"}, "inside.txt"),
        ("as_pdf_extract_text", {"pdf_path": "a.pdf"}, "Stamped"),
        ("as_date_math", {"operation": "add", "date": "2026-01-30", "amount": 3}, "2026-02-02"),
        ("as_math", {"expression": "sin(30) * 4"}, "2"),
        ("as_unit_conversion", {"amount": 2, "from_unit": "km", "to_unit": "m"}, "2000"),
        ("as_run_shell_command", {"command": "ls", "directory": "twins"}, "2.txt"),
        ("as_git_controller", {"action": "log"}, "Start"),
        ("as_code_outline", {"path": "py/test_a.py"}, "test_a"),
        ("as_dynamic_tool", {"action": "scaffold", "name": "adder"}, "def run"),
        ("as_project_analyze", {"directory": "py"}, "Python"),
        ("as_project_verify", {"directory": "py"}, "pass"),
        ("as_project_bug_scan", {"directory": "py"}, "ruff"),
        ("as_python_format", {"paths": "py"}, "unchanged"),
        ("as_python_lint", {"paths": "py", "linter": "ruff"}, "pass"),
        ("as_python_typecheck", {"paths": "py", "tool_name": "mypy"}, "pass"),
        ("as_python_run_tests", {"paths": "py"}, "pass"),
        ("as_python_pip_list", {}, "pytest"),
        ("as_cpp_get_info", {}, "g++"),
        ("as_cpp_compile_and_run", {"source": "a.cpp"}, "42"),
        ("as_media_probe", {"path": "a.mkv"}, "audio"),
        ("as_media_transform", {"input_path": "a.mkv", "output_path": "a.wav"}, "a.wav"),
        ("as_image_identify", {"path": "sign.png"}, "480"),
        (
            "as_image_convert",
            {"input_path": "sign.png", "output_path": "s.jpg", "arguments": "-resize 50%"},
            "240",
        ),
        ("as_mkv_info", {"path": "a.mkv"}, "audio"),
        (
            "as_mkv_extract",
            {"path": "a.mkv", "targets_json": '[{"id": 0, "output_path": "t.flac"}]'},
            "t.flac",
        ),
        ("as_mkv_edit", {"path": "a.mkv", "arguments": "--set title=Tides"}, "a.mkv"),
        ("as_metadata_write", {"path": "s.jpg", "tags_json": '{"Artist": "Ann"}'}, "s.jpg"),
        ("as_vision_ocr", {"path": "sign.png"}, "Harbour"),
        ("as_vision_recognize", {"path": "sign.png", "question": "What?"}, "A sign"),
        ("as_vision_target", {"path": "sign.png", "target": "Harbour"}, "Harbour"),
        ("as_vision_focus", {"path": "sign.png"}, "A sign"),
        ("as_process_controller", {"action": "details", "pid": os.getpid()}, str(os.getpid())),
        ("as_port_list", {"port": site.host.partition(":")[2]}, f"(process {os.getpid()})"),
        ("as_port_wait", {"port": site.host.partition(":")[2]}, "open"),
        ("as_sleep", {"seconds": 0.01}, "Waited"),
        ("as_system_info", {"fields": "username"}, "user"),
        ("as_environ_controller", {"action": "get", "name": "HOME"}, os.environ["HOME"]),
        ("as_service_controller", {"action": "stop", "service_name": "stand-in"}, "stand-in"),
        (
            "as_task_controller",
            {"action": "create", "task_name": "t", "command_line": "true"},
            "9:00",
        ),
        ("as_registry_controller", {"key_path": "HKCU\\Software"}, UNSUPPORTED),
        ("as_window_controller", {}, UNSUPPORTED),
        ("as_input_controller", {"text": "hello"}, UNSUPPORTED),
        ("as_clipboard_controller", {}, UNSUPPORTED),
        ("as_screenshot_capture", {}, UNSUPPORTED),
        (
            "as_memory_controller",
            {"action": "upsert", "title": "Cat", "content": "Tom"},
            "Cat: Tom",
        ),
        ("as_todo_controller", {"action": "upsert", "text": "Buy milk"}, "Buy milk"),
        ("as_agent_task", {"action": "create", "title": "Move house"}, "Move house"),
        ("consult_secondary_agent", {"task": "What is this?"}, "A sign"),
        ("as_input_autohotkey", {"script": "Send 'a'"}, UNSUPPORTED),
        ("as_input_key_event", {"key": "a"}, UNSUPPORTED),
        ("as_window_list_controls", _WINDOW, UNSUPPORTED),
        ("as_window_invoke_control", {**_WINDOW, "name": "OK"}, UNSUPPORTED),
        ("as_window_send_message", {**_WINDOW, "message": "BM_CLICK"}, UNSUPPORTED),
    ]


@pytest.fixture
def stand_ins(tmp_path, monkeypatch):
    """No desktop, and scripts in place of the programs that manage services and schedules."""
    for name in _WAYS_TO_A_DESKTOP:
        monkeypatch.delenv(name, raising=False)
    programs = {name: tmp_path / name for name in ("crontab", "systemctl")}
    for program in programs.values():
        program.write_text('#!/bin/sh\n[ "$1" = - ] && cat > "$0.saved"\nexit 0\n')
        program.chmod(0o700)
    return [f"{name}={program}" for name, program in programs.items()]


@pytest.fixture
def workspace(repo, site):  # noqa: F811

    make_tree(repo, {**_FILES, "a.pdf": scan_of("", stamp="Stamped " * 30)})
    lettered({(240, 100): "Harbour"}).save(repo / "sign.png")
    with zipfile.ZipFile(repo / "a.zip", "w") as archive:
        archive.writestr("inside.txt", "x")
    with closing(sqlite3.connect(repo / "shop.db")) as database:
        database.execute("CREATE TABLE t AS SELECT 'lamp' AS name")
    if shutil.which("ffmpeg"):
        line = "ffmpeg -v error -f lavfi -i sine=d=1:r=8000 -c:a flac a.mkv"
        subprocess.run(line.split(), cwd=repo, check=True)
        site.page("/film.mkv", (repo / "a.mkv").read_bytes(), content_type="video/x-matroska")
    hit = {
        "title": "Tide table",
        "url": "http://tides.test/",
        "img_src": "http://tides.test/tide.png",
    }
    site.page("/search", {"results": [hit]})
    site.page("/api/v1/search", {"results": [{"id": 1, "mediaType": "movie", "title": "Tides"}]})


def can_run(name):
    lacking = [names for program, names in _NEEDS.items() if not shutil.which(program)]
    lacking += [("as_vision_ocr", "as_vision_target")] * (not find_spec("rapidocr"))
    return not any(map(name.startswith, lacking))


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere the desktop can't be taken away")
def test_each_name_reaches_a_working_tool_or_says_that_it_is_unsupported(
    make_crib, workspace, stand_ins, site, model, tmp_path
):
    make_tree(tmp_path, {"state/.env": "seerr_api_key=made-up-for-this-test"})
    model.script("A sign.")
    crib = make_crib(
        mode="full",
        ask_owner=lambda need: Answer.ONCE if "seerr_api_key" in need.summary else Answer.NO,
        programs=stand_ins,
        services=[f"searxng={site.url}", f"seerr={site.url}"],
        search_provider="searxng",
        second_model="auto",
        allow_hosts=[site.host],
    )
    walk = calls(site)
    assert sorted(name for name, _, _ in walk) == sorted(ENTRIES)
    assert (len(walk), len(SHORTCUTS)) == (99, 22)
    faults = {}
    for name, arguments, words in walk:
        if can_run(name):
            outcome = crib.call(name, **arguments)
            if words not in outcome.text or outcome.ok == (words == UNSUPPORTED):
                faults[name] = outcome.text
    assert not faults, "\n".join(f"{name}: {text[:400]}" for name, text in faults.items())


def test_every_action_leads_to_arguments_that_its_tool_has(crib):
    for name, entry in ENTRIES.items():
        for way, route in routes_of(entry.route):
            tool = crib.runtime.catalogue.get(route.tool)
            ours = {*route.made, *route.constants} - {"file_list"}
            assert ours <= tool.parameters.keys(), (name, way)
            required = {each.name for each in tool.parameters.values() if each.required}
            assert required - ours <= ({"path"} if "file_list" in route.made else set()), (
                name,
                way,
            )
            for key, value in route.constants.items():
                assert tool.parameters[key].type.convert(value) == value, (name, way)
