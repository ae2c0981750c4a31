"""Git hooks that a project keeps outside .git."""

import pytest

from support.files import make_tree
from support.repositories import git
from support.sandboxes import sandbox  # noqa: F401

pytestmark = pytest.mark.usefixtures("sandbox")
HOOK = "app/scripts/pre-commit"


@pytest.mark.parametrize("how", ["setting", "link"])
def test_changing_one_is_asked(crib, root, how):
    make_tree(root, {HOOK: "true"})
    git(root / "app", "init")
    if how == "setting":
        git(root / "app", "config", "core.hooksPath", "scripts")
    else:
        (root / "app/.git/hooks").mkdir(exist_ok=True)
        (root / "app/.git/hooks/pre-commit").symlink_to("../../scripts/pre-commit")
    assert crib.call("file_write", path=HOOK, content="planted").approval
    assert crib.call("shell_run", command=f"echo planted > {HOOK}").approval
    assert (root / HOOK).read_text() == "true"
    crib.ok("file_write", path="app/other.txt", content="fine")
