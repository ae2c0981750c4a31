import shutil

import pytest

from support.sandboxes import sandbox  # noqa: F401

REPEAT = {"name": "repeat", "description": "Repeat a text."}
PYTHON = "def run(text: str, times: int = 2):\n    return text * times"


@pytest.mark.usefixtures("sandbox")
@pytest.mark.parametrize("language", ["python", "javascript"])
def test_the_template_is_a_tool_that_outlasts_the_process(make_crib, language):
    if language == "javascript" and not shutil.which("node"):
        pytest.skip("Needs node")
    crib = make_crib()
    code = crib.ok("dynamic_create", name="repeat", language=language).partition("\n")[2]
    assert "repeat(text, times?)" in crib.ok(
        "dynamic_create", **REPEAT, code=code, language=language
    )
    text = "'\"é{x}`"
    assert make_crib().ok("dynamic_call", name="repeat", text=text, times="3").strip() == text * 3
    assert "text must be given" in crib.fails("dynamic_call", name="repeat")


@pytest.mark.usefixtures("sandbox")
def test_it_is_confined_and_its_changes_are_undone(crib, root):
    code = "def run(path: str):\n    open(path, 'w').write('x')"
    crib.ok("dynamic_create", name="mark", description="Mark a file.", code=code)
    crib.call("dynamic_call", name="mark", path=str(root.parent / "outside.txt"))
    assert not (root.parent / "outside.txt").exists()
    crib.ok("dynamic_call", name="mark", path="inside.txt")
    assert (root / "inside.txt").exists()
    crib.undo()
    assert not (root / "inside.txt").exists()


@pytest.mark.parametrize(
    ("wrong", "said"),
    [
        ({"code": "def run(:"}, "Line 1 is not valid Python"),
        ({"code": "def other(): pass"}, "must define run"),
        ({"code": "let a;\nfunction run({a) {", "language": "javascript"}, "Line 2"),
        ({"code": "function run(a, b) {}", "language": "javascript"}, "named parameters"),
        ({"name": "../escape"}, "A name is"),
        ({"name": "read_file"}, "file_read already"),
        ({"description": " "}, "Give a description"),
    ],
)
def test_what_could_not_work_is_not_saved(crib, wrong, said):
    assert said in crib.fails("dynamic_create", **{**REPEAT, "code": PYTHON, **wrong})
    assert "none" in crib.ok("dynamic_list")


@pytest.mark.usefixtures("sandbox")
def test_agentic_studio_s_form_takes_one_object(crib):
    code = "def run(args):\n    return {'sum': args['a'] + args.get('b', 0)}"
    crib.ok("as_dynamic_tool", action="create", **REPEAT, python_code=code)
    reply = crib.ok("as_dynamic_tool", action="call", name="repeat", args_json='{"a": 1, "b": 2}')
    assert reply == '{"sum": 3}'


def test_checking_runs_nothing(crib, root):
    assert "text, times" in crib.ok("dynamic_check", code=f"open('ran', 'w')\n{PYTHON}")
    arrow = "const run = async ({ a, b = 1 } = {}) => a + b"
    assert "a, b" in crib.ok("dynamic_check", code=arrow, language="javascript")
    assert not (root / "ran").exists()


def test_a_replaced_or_deleted_tool_comes_back(crib):
    crib.ok("dynamic_create", **REPEAT, code=PYTHON)
    crib.ok("dynamic_create", **REPEAT, code="def run(): pass")
    crib.ok("dynamic_delete", name="repeat", restore=True)
    crib.ok("dynamic_delete", name="repeat")
    assert "no custom tool" in crib.fails("dynamic_call", name="repeat")
    crib.ok("dynamic_delete", name="repeat", restore=True)
    assert PYTHON in crib.ok("dynamic_list", name="repeat")


def test_undo_takes_back_a_deletion_a_replacement_and_a_creation(crib):
    crib.ok("dynamic_create", **REPEAT, code=PYTHON)
    crib.ok("dynamic_create", **REPEAT, code="def run(): pass")
    crib.ok("dynamic_delete", name="repeat")
    for code in ("def run(): pass", PYTHON):
        crib.ok("file_undo")
        assert code in crib.ok("dynamic_list", name="repeat")
    crib.ok("file_undo")
    assert "none" in crib.ok("dynamic_list")


def test_other_workspaces_and_read_only_mode(make_crib, tmp_path):
    make_crib().ok("dynamic_create", **REPEAT, code=PYTHON)
    (tmp_path / "other").mkdir()
    assert "none" in make_crib(roots=[str(tmp_path / "other")]).ok("dynamic_list")
    assert "read-only" in make_crib(mode="read-only").fails("dynamic_delete", name="repeat")
