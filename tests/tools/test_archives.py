import gzip
import io
import os
import tarfile
import zipfile

import pytest

from toolcrib.formats import archives


def make_zip(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)


@pytest.mark.parametrize("ending", ["zip", "tar", "tgz", "tar.bz2", "tar.xz"])
def test_there_and_back_and_undone(crib, root, ending):
    (root / "src/empty").mkdir(parents=True)
    (root / "src/é.txt").write_text("hello")
    (root / "src/run.sh").write_text("true")
    (root / "src/run.sh").chmod(0o755)
    (root / "src/.env").write_text("KEY=canary")
    name = f"a.{ending}"
    assert "src/.env (credentials)" in crib.ok("archive_create", paths=["src"], to=name)
    assert "src/é.txt (5 B)" in crib.ok("archive_list", path=name)
    assert crib.ok("archive_read", path=name, member="é.txt") == "hello"
    assert "exist already" in crib.fails("archive_extract", path=name)
    crib.ok("archive_extract", path=name, to="out")
    assert sorted(os.listdir(root / "out/src")) == ["empty", "run.sh", "é.txt"]
    assert os.access(root / "out/src/run.sh", os.X_OK)
    crib.undo()
    assert not (root / "out").exists()


@pytest.mark.parametrize("ending", ["gz", "bz2", "xz"])
def test_single_files(crib, root, ending):
    (root / "a.log").write_text("hello")
    crib.ok("archive_create", paths="a.log", to=f"b.log.{ending}")
    assert crib.ok("archive_read", path=f"b.log.{ending}") == "hello"
    crib.ok("archive_extract", path=f"b.log.{ending}")
    assert (root / "b.log").read_text() == "hello"


@pytest.mark.parametrize("name", ["../x", "a/../../x", "..\\x", "{root}/x", "C:x"])
def test_escapes_extract_nothing(crib, root, name):
    make_zip(root / "a.zip", {"fine": "1", name.format(root=root): "2"})
    assert "outside the folder" in crib.fails("archive_extract", path="a.zip")
    assert os.listdir(root) == ["a.zip"]


def test_links_are_left_out(crib, root):
    with tarfile.open(root / "a.tar", "w") as tar:
        link = tarfile.TarInfo("up")
        link.type, link.linkname = tarfile.SYMTYPE, ".."
        tar.addfile(link)
        tar.addfile(tarfile.TarInfo("up/x"), io.BytesIO())
    assert "left out: up" in crib.ok("archive_extract", path="a.tar", to="out")
    assert not (root / "out/up").is_symlink()


def test_bombs_and_damage(crib, root, monkeypatch):
    monkeypatch.setattr(archives, "ALWAYS_UNPACKED_BYTES", 1000)
    make_zip(root / "a.zip", {"zeros": bytes(5_000_000)})
    (root / "b.gz").write_bytes(gzip.compress(bytes(5_000_000)))
    (root / "c.gz").write_bytes(gzip.compress(b"text" * 200)[:-6])
    for name, cause in {"a.zip": "bomb", "b.gz": "bomb", "c.gz": "damaged"}.items():
        assert cause in crib.fails("archive_extract", path=name)
    assert len(os.listdir(root)) == 3


def test_credentials_inside_stay_masked(crib, root):
    make_zip(root / "a.zip", {"app/.env": "KEY=canary"})
    assert crib.ok("archive_read", path="a.zip") == "KEY=[masked secret]"


@pytest.mark.parametrize("name", ["a.zip", "a.tar", "a.tar.gz", "a.tar.bz2", "a.tar.xz"])
def test_reading_an_archive_as_a_file_points_to_its_tools(crib, root, name):
    (root / "notes.txt").write_text("Notes")
    crib.ok("archive_create", paths=["notes.txt"], to=name)
    assert "archive_list shows its files" in crib.fails("file_read", path=name)
