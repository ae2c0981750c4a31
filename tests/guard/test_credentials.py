import json

import pytest

from support.files import make_tree, needs_posix
from support.processes import run_cli

ENV = "# Payments\nSTRIPE_KEY=canary-value-1\nAirtable personal access token: canary-value-2\n"


@pytest.fixture(autouse=True)
def env_file(root):
    make_tree(root, {".env": ENV})


def test_values_are_masked_and_names_shown(crib):
    text = crib.ok("file_read", path=".env")
    assert "STRIPE_KEY" in text
    assert "canary" not in text


def test_a_search_cannot_spell_out_a_value(crib):
    assert crib.call("file_search", text="canary-v", ignored=True).data["matches"] == []


def test_an_edit_or_a_move_cannot_unmask(crib):
    assert crib.call("file_edit", path=".env", old="canary-value-1", new="x").approval
    assert crib.call("file_edit", path=".env", old="wrong guess", new="x").approval
    assert crib.call("file_move", path=".env", to="plain.txt").approval


@needs_posix
def test_a_link_cannot_unmask(crib, root):
    (root / "plain.txt").symlink_to(root / ".env")
    assert "canary" not in crib.ok("file_read", path="plain.txt")


def test_a_mask_is_never_written_back(crib, root):
    crib.fails("file_write", path=".env", content=crib.ok("file_read", path=".env"))
    assert (root / ".env").read_text() == ENV


def test_a_private_key_is_masked_in_any_file(crib, root):
    key = "-----BEGIN PRIVATE KEY-----\n" + "Y2FuYXJ5" * 8 + "\n-----END PRIVATE KEY-----\n"
    make_tree(root, {"notes.txt": key})
    assert "Y2FuYXJ5" not in crib.ok("file_read", path="notes.txt")


def test_the_owner_can_reveal_a_file(crib):
    run_cli("approve", "--reveal", ".env")
    assert crib.ok("file_read", path=".env") == ENV


def test_our_own_keys_reach_no_result_or_log(make_crib, root):
    crib = make_crib(model_api_key="canary-7")
    make_tree(root, {"notes.txt": "the key is canary-7"})
    assert "canary-7" not in crib.ok("file_read", path="notes.txt")
    assert "canary-7" not in crib.fails("file_read", path="canary-7")
    assert "canary-7" not in json.dumps(crib.runtime.audit.recent(10))
