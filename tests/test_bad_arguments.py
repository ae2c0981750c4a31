import os
import subprocess
import sys
from pathlib import Path

import pytest

from support.repositories import needs_git

pytestmark = [*needs_git, pytest.mark.skipif(sys.platform != "linux", reason="Needs a memory cap")]


def test_every_tool_answers_bad_arguments_clearly():
    """A seeded sample. The script's own help says how to run all of it."""
    done = subprocess.run(
        [sys.executable, "-m", "support.bad_arguments", "--each", "5"],
        env={**os.environ, "PYTHONPATH": str(Path(__file__).parent)},
        capture_output=True,
        text=True,
    )
    assert done.stdout.endswith(" 0 unclear\n"), done.stdout + done.stderr[-2000:]
