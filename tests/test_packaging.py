"""The project as others install it, outside the checkout."""

import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[1]


@pytest.mark.skipif(not shutil.which("uv"), reason="Needs uv")
def test_the_wheel_holds_every_source_file(tmp_path):
    subprocess.run(["uv", "build", "--quiet", "--wheel", "-o", tmp_path, PROJECT], check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        packed = set(wheel.namelist())
    files = (path for path in (PROJECT / "src").rglob("*") if path.is_file())
    names = {path.relative_to(PROJECT / "src").as_posix() for path in files}
    assert {name for name in names if "__pycache__" not in name} <= packed
