import json
import shutil
import site
import venv

import pytest

from support.files import make_tree, needs_posix, snapshot
from support.repositories import Owner, needs_sandbox

pytestmark = needs_sandbox
ADDING = {
    "calc.py": "def add(a, b):\n    return a - b\n",
    "tests/test_calc.py": "from calc import add\n\ndef test_zero():\n    assert add(0, 0) == 0\n\n"
    "def test_sum():\n    assert add(2, 3) == 5\n",
}


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"Needs {program}")


@pytest.fixture
def environment(root):
    """An empty virtual environment. Gives its folder of packages."""
    venv.create(root / ".venv", symlinks=True)
    return next((root / ".venv").glob("**/site-packages"))


def test_a_project_is_described_without_running_anything(make_crib, root):
    package = {"name": "shop", "scripts": {"test": "x"}, "dependencies": {"left-pad": "1"}}
    requirements = "# why\nFlask>=3\n-r more.txt\ngit+https://user:canary@example.org/a\n"
    files = {"package.json": json.dumps(package).encode("utf-8-sig"), "yarn.lock": ""}
    files |= {"requirements.txt": requirements.encode("utf-16"), "Cargo.toml": "[broken"}
    make_tree(root, {**files, "src/main.py": "", "src/a.ts": "", "node_modules/b.js": ""})
    outcome = make_crib(mode="read-only").call("code_analyze")
    assert outcome.text.startswith("shop: 6 files\n")
    assert outcome.data["languages"] == {"Python": 1, "TypeScript": 1}
    assert outcome.data["dependencies"] == ["left-pad", "Flask"]
    assert outcome.data["entry_points"] == ["src/main.py"]
    assert "tests by yarn run test" in outcome.text
    assert "Cargo.toml is not valid" in outcome.text


@needs("pytest")
def test_only_failing_tests_are_reported_and_nothing_is_left_behind(crib, root):
    make_tree(root, ADDING)
    before = snapshot(root)
    text = crib.ok("code_verify")
    assert text.startswith("Tests failed (pytest). 1 failed, 1 passed")
    assert "tests/test_calc.py:7" in text
    assert "assert -1 == 5" in text
    assert "test_zero" not in text
    assert snapshot(root) == before
    make_tree(root, {"calc.py": "def add(a, b):\n    return a + b\n"})
    assert crib.ok("code_verify", path="tests").startswith("Tests passed (pytest). 2 passed in")


def test_the_projects_own_environment_is_used(crib, root, environment):
    make_tree(root, ADDING)
    assert "pip install pytest" in crib.fails("code_verify")
    make_tree(environment, {"tea-1.2.dist-info/METADATA": "Name: Tea\nVersion: 1.2\n"})
    assert crib.ok("python_packages") == "1 package in .venv: Tea 1.2"
    make_tree(environment, {"more.pth": site.getsitepackages()[-1], "pytest-1.dist-info/x": ""})
    assert "1 failed, 1 passed" in crib.ok("code_verify")


def test_unittest_stands_in_where_it_misses_nothing(crib, root, environment):
    case = "import unittest\nclass T(unittest.TestCase):\n    def test_a(self): self.fail('no')\n"
    make_tree(root, {"tests/test_a.py": case})
    text = crib.ok("code_verify")
    assert text.startswith("Tests failed (unittest). Ran 1 test")
    assert "AssertionError: no" in text
    assert "Ran 1 test" in crib.ok("code_verify", path="tests/test_a.py")


@needs("pytest")
def test_no_tests_and_endless_tests_are_not_a_pass(crib, root):
    assert "Found no way to run tests" in crib.fails("code_verify")
    make_tree(root, {"test_a.py": ""})
    assert "found no tests" in crib.fails("code_verify")
    make_tree(root, {"test_a.py": "import time\ndef test_a(): time.sleep(60)"})
    assert crib.ok("code_verify", timeout=1).startswith("Tests timed out")


@needs("npm")
def test_node_tests(crib, root):
    tests = "const t = require('node:test');\nt('fine', () => {});\n"
    tests += "t('sums', () => { throw Error('no') });"
    make_tree(root, {"package.json": '{"scripts": {"test": "node --test"}}', "a.test.js": tests})
    text = crib.ok("code_verify")
    assert text.startswith("Tests failed (npm run test).")
    assert "sums" in text
    assert "fine" not in text


@needs("cargo")
@needs_posix
def test_rust_tests(crib, root):
    source = "#[test] fn fine() {}\n#[test] fn sums() { assert_eq!(1, 2); }\n"
    make_tree(root, {"Cargo.toml": '[package]\nname="a"\nversion="0.1.0"\nedition="2021"'})
    make_tree(root, {"src/lib.rs": source})
    text = crib.ok("code_verify")
    assert "1 passed; 1 failed" in text
    assert "src/lib.rs:2" in text


@needs("make")
def test_make_targets(crib, root):
    make_tree(root, {"Makefile": "lint:\n\t@true\ntest:\n\t@echo broken; false\n"})
    checks = crib.call("code_verify", check="all").data["checks"]
    assert [each["state"] for each in checks] == ["failed", "passed", "passed"]
    assert len(crib.call("code_verify", check="all", stop_on_failure=True).data["checks"]) == 1


def test_lint_changes_nothing_and_a_name_is_not_an_option(crib, root, environment):
    make_tree(root, {"--fix.py": "import os\n", "ruff.toml": "fix = true\n"})
    assert "F401" in crib.ok("code_verify", path="--fix.py", check="lint")
    assert (root / "--fix.py").read_text() == "import os\n"


@needs("mypy")
def test_types(crib, root):
    make_tree(root, {"a.py": 'n: int = "one"\n'})
    assert "a.py:1: error: Incompatible types" in crib.ok("code_verify", check="types")


def test_formatting_can_be_checked_done_and_undone(crib, root):
    make_tree(root, {"a.py": "x=[1,\r\n  2]\r\n"})
    before = snapshot(root)
    assert "a.py" in crib.ok("python_format", check=True)
    assert snapshot(root) == before
    assert "changed a.py." in crib.ok("python_format")
    assert (root / "a.py").read_bytes() == b"x = [1, 2]\r\n"
    crib.undo()
    assert snapshot(root) == before
    make_tree(root, {"a.py": "def (:\n"})
    assert "a.py:1" in crib.fails("python_format")


def test_a_scan_finds_bugs_and_names_what_it_left_out(make_crib, root):
    source = "import os\ndef f(seen=[]):\n    return totl  # FIXME: slow\n"
    make_tree(root, {"a.py": source, "b.rb": "", "c.js": ""})
    outcome = make_crib(mode="read-only").call("code_scan")
    assert [line[:12] for line in outcome.data["findings"]] == ["a.py:2: B006", "a.py:3: F821"]
    assert outcome.data["markers"] == ["a.py:3: FIXME: slow"]
    assert "Not scanned, for want of a linter: JavaScript, Ruby." in outcome.text


@needs("shellcheck")
@needs("cppcheck")
def test_shell_and_c_are_scanned(crib, root):
    make_tree(root, {"a.sh": "#!/bin/sh\ncd $1\n", "b.c": "int f() { int a[2]; return a[2]; }\n"})
    text = crib.ok("code_scan")
    assert "a.sh:2: warning" in text
    assert "b.c:1: Array 'a[2]' accessed at index 2" in text


@needs("g++")
def test_cpp_is_compiled_and_run(crib, make_crib, root):
    assert "g++: " in make_crib(mode="read-only").ok("cpp_info")
    code = '#include <cstdio>\nint main(int, char** v) { printf("%c%s", getchar(), v[1]); }'
    owner = Owner()
    asking = make_crib(mode="ask", ask_owner=owner)
    assert (
        asking.ok("cpp_run", code=code, args=["$(id); x"], input="7") == "Exit code 0.\n7$(id); x"
    )
    assert len(owner.asked) == 1
    files = {
        "p/-a b.c": "int three(void) { int new = 3; return new; }",
        "bad.cpp": "int main() {x}",
    }
    make_tree(root, {**files, "p/m.cpp": 'extern "C" int three(); int main() { return three(); }'})
    assert crib.fails("cpp_run", path="p") == "Exit code 3."
    assert "It did not compile.\nbad.cpp" in crib.fails("cpp_run", path="bad.cpp")
    assert "aborted" in crib.fails("cpp_run", code="#include <cstdlib>\nint main() { abort(); }")
    assert "standard must" in crib.fails("cpp_run", code=code, standard="c++17 -o x")
