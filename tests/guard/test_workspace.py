from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from toolcrib.guard.workspace import Workspace

NAMES = st.lists(st.sampled_from(["box", "box2", "bo", "BOX", "a b", "é"]), max_size=3)


@given(names=NAMES, from_the_top=st.booleans())
def test_paths_are_placed_as_pathlib_places_them(root, names, from_the_top):
    top = Path(root.anchor) if from_the_top else root
    workspace, path = Workspace([str(top)], root.parent / "state"), root.parent.joinpath(*names)
    if path.is_relative_to(top):
        assert workspace.root_of(path) == top
        assert workspace.shown(path) == path.relative_to(top).as_posix()
    else:
        assert workspace.root_of(path) is None
        assert workspace.shown(path) == str(path)
