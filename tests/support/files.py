"""Making and comparing files."""

import os

import pytest

needs_posix = pytest.mark.skipif(os.name == "nt", reason="Needs links or permission bits")


def make_tree(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content.encode() if isinstance(content, str) else content)


def snapshot(root):
    """Every name below `root`, with its bytes and permissions."""
    return {path.relative_to(root).as_posix(): _state(path) for path in root.rglob("*")}


def _state(path):
    if path.is_symlink():
        return os.readlink(path)
    return "folder" if path.is_dir() else (path.read_bytes(), path.stat().st_mode)


def pdf_of(*pages):
    from fpdf import FPDF

    document = FPDF()
    document.set_font("helvetica")
    for text in pages:
        document.add_page()
        document.multi_cell(0, 6, text)
    return bytes(document.output())
