import base64
import io
import random
import tarfile

import pytest

from support.documents import docx_of, zip_of
from support.files import make_tree
from support.processes import run_cli

KEY = "-----BEGIN PRIVATE KEY-----\n" + "Y2FuYXJ5" * 8 + "\n-----END PRIVATE KEY-----\n"


def parts_of(crib, field, **how):
    parts, at = [], 0
    while not parts or at < parts[-1]["size"]:
        parts.append(crib.call("file_read", path="a", byte_offset=at, **how).data)
        at += parts[-1]["byte_length"]
    assert len(parts) > 1
    return "".join(part[field] for part in parts)


def test_parts_of_base64_join_to_the_file(crib, root):
    data = random.Random(1).randbytes(5000)
    make_tree(root, {"a": data})
    assert base64.b64decode(parts_of(crib, "base64", view="base64")) == data


def test_parts_of_text_break_between_characters(crib, root):
    text = "a天気é\r\n" * 900
    make_tree(root, {"a": text})
    assert parts_of(crib, "text", byte_length=99_999) == text


def test_a_range_is_those_bytes(crib, root):
    make_tree(root, {"a": "0123456789"})
    assert crib.ok("file_read", path="a", byte_offset=2, byte_length=3) == "234"
    assert crib.ok("file_read", path="a", byte_offset=-2, view="base64") == "ODk="
    assert "10 bytes" in crib.fails("file_read", path="a", byte_offset=11)
    assert "byte_offset" in crib.fails("file_read", path="a", view="base64", offset=3)


@pytest.mark.parametrize(
    ("name", "content"),
    [(".env", "KEY=canary"), ("a.txt", KEY), ("b.txt", KEY.encode("utf-16")), ("c", "x canary-7")],
)
@pytest.mark.parametrize(
    "how", [{"view": "base64"}, {"byte_offset": -6, "byte_length": 2}, {"encoding": "cp037"}]
)
def test_bytes_are_no_way_round_a_mask(make_crib, root, name, content, how):
    make_tree(root, {name: content})
    assert make_crib(model_api_key="canary-7").call("file_read", path=name, **how).refused


def test_nor_are_the_bytes_of_a_document_or_archive(crib, root):
    make_tree(root, {"a.docx": docx_of(KEY), "a.zip": zip_of({"app/.env": "KEY=canary"})})
    with tarfile.open(root / "a.tgz", "w:gz") as archive:
        archive.addfile(tarfile.TarInfo(".ssh/id_rsa"), io.BytesIO())
    for name in ("a.docx", "a.zip", "a.tgz"):
        assert crib.call("file_read", path=name, view="base64").refused


def test_a_cached_document_is_still_masked(crib, root):
    make_tree(root, {"a.docx": docx_of("Filler text. " * 3000, KEY)})
    for _ in range(2):
        text = crib.ok("file_read", path="a.docx", offset=-3)
        assert "[masked secret]" in text
        assert "Y2FuYXJ5" not in text


def test_the_owner_can_reveal_the_bytes(crib, root):
    make_tree(root, {".env": "KEY=canary"})
    run_cli("approve", "--reveal", ".env")
    assert base64.b64decode(crib.ok("file_read", path=".env", view="base64")) == b"KEY=canary"
