import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.files import make_tree, needs_posix, snapshot
from support.processes import run_cli
from toolcrib.errors import ToolError

NAMES = st.sampled_from(["a.txt", "b.txt", "d", "d/c.txt", "d/e/f.txt", "new/g.txt"])
TEXTS = st.sampled_from(["one\n", "two\r\n", "é", ""])
CALLS = st.one_of(
    st.tuples(
        st.just("file_write"),
        st.fixed_dictionaries({"path": NAMES, "content": TEXTS, "append": st.booleans()}),
    ),
    st.tuples(
        st.just("file_edit"), st.fixed_dictionaries({"path": NAMES, "old": TEXTS, "new": TEXTS})
    ),
    st.tuples(st.just("file_move"), st.fixed_dictionaries({"path": NAMES, "to": NAMES})),
    st.tuples(st.just("file_delete"), st.fixed_dictionaries({"path": NAMES})),
)


@given(st.lists(CALLS, max_size=8))
def test_any_changes_undo_and_redo_exactly(crib, root, calls):
    for entry in root.iterdir():
        shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
    make_tree(root, {"a.txt": "one\n", "d/c.txt": "two\r\n"})
    states, changes = [snapshot(root)], []
    for tool, arguments in calls:
        if change := crib.call(tool, **arguments).change:
            changes.append(change)
            states.append(snapshot(root))
        assert snapshot(root) == states[-1]
    undos = []
    for change, state in zip(reversed(changes), reversed(states[:-1]), strict=True):
        undos.append(crib.undo(change).undo_id)
        assert snapshot(root) == state
    for undo, state in zip(reversed(undos), states[1:], strict=True):
        crib.undo(undo)
        assert snapshot(root) == state


def test_undo_never_destroys_later_work(crib, root):
    make_tree(root, {"a.txt": "first"})
    crib.ok("file_write", path="a.txt", content="model")
    (root / "a.txt").write_text("user")
    with pytest.raises(ToolError, match="has changed since"):
        crib.undo()
    assert (root / "a.txt").read_text() == "user"
    crib.undo(force=True)
    assert (root / "a.txt").read_text() == "first"
    assert (root / "a.yours.txt").read_text() == "user"


def test_undo_keeps_to_its_own_root(crib, make_crib, root):
    (other := root.parent / "other").mkdir()
    crib.ok("file_write", path="mine.txt", content="x")
    make_crib(roots=(str(other),)).ok("file_write", path="theirs.txt", content="x")
    crib.undo()
    assert (os.listdir(root), os.listdir(other)) == ([], ["theirs.txt"])
    with pytest.raises(ToolError, match="nothing to undo"):
        crib.undo()


def test_the_journal_stays_within_its_size(make_crib, root, tmp_path):
    crib = make_crib(journal_megabytes=1)
    for number in range(12):
        crib.ok("file_write", path=f"{number}.txt", content=f"{number:02} " * 100_000)
    assert sum(blob.stat().st_size for blob in (tmp_path / "state/blobs").iterdir()) <= 1_000_000
    crib.undo()
    assert not (root / "11.txt").exists()


def test_several_processes_lose_no_change(root):
    def add(number):
        return run_cli("call", "file_write", "path=a.txt", f"content={number}", "append=true")

    with ThreadPoolExecutor(4) as pool:
        assert [done.returncode for done in pool.map(add, range(12))] == [0] * 12
    assert sorted(map(int, (root / "a.txt").read_text().split())) == list(range(12))


@needs_posix
@pytest.mark.parametrize("steps_done", [1, 2, 3])
def test_an_undo_that_was_killed_can_be_repeated(make_crib, root, steps_done):
    make_tree(root, {"a.txt": "first", "b.txt": "bee"})
    before, crib = snapshot(root), make_crib()
    crib.session = replace(crib.session, run="one request")
    crib.ok("file_edit", path="a.txt", old="first", new="second")
    crib.ok("file_edit", path="a.txt", old="second", new="third")
    crib.ok("file_move", path="b.txt", to="c.txt")
    crib.ok("file_write", path="b.txt", content="new")
    assert subprocess.run([sys.executable, "-c", KILLED_UNDO, str(steps_done)]).returncode == -9
    assert snapshot(root) != before
    crib.undo()
    assert snapshot(root) == before


KILLED_UNDO = """
import os, sys
from toolcrib.doors.cli.main import main
from toolcrib.guard.recording import Recording

left, run = int(sys.argv.pop()), Recording.run
def run_until_killed(self, steps):
    global left
    run(self, steps)
    if not (left := left - 1):
        os.kill(os.getpid(), 9)
Recording.run = run_until_killed
sys.argv.append("undo")
main()
"""
