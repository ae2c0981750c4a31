import base64
import html
import json
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.files import make_tree
from support.keyrings import save_secret
from toolcrib.guard.secrets import MASK, Redactor

secrets = st.text("abcXYZ019 +/=&%_-.\"'<\\é€😀", min_size=8, max_size=60).map("k3{}z".format)
ESCAPES = [
    str,
    quote,
    quote_plus,
    html.escape,
    lambda text: quote(quote(text, safe=""), safe=""),
    lambda text: json.dumps(text)[1:-1],
    lambda text: json.dumps(text, ensure_ascii=False)[1:-1].replace("/", "\\/"),
    lambda text: text.encode().hex(),
]
BASE64 = [
    base64.b64encode,
    base64.urlsafe_b64encode,
    base64.encodebytes,
    lambda raw: quote(base64.b64encode(raw), safe="").encode(),
]


@given(secrets, st.sampled_from(ESCAPES))
def test_an_escaped_secret_is_masked_whole(secret, escape):
    assert Redactor([secret]).text(f"<{escape(secret)}>") == f"<{MASK}>"


@given(secrets, st.integers(0, 80), st.sampled_from(BASE64))
def test_base64_is_masked_at_any_offset_and_across_lines(secret, offset, encode):
    encoded = encode(bytes(offset) + secret.encode() + bytes(5)).decode()
    masked = Redactor([secret]).text(encoded)
    assert masked.count(MASK) == 1
    assert masked.count("\n") == encoded.count("\n")
    # Zero bytes encode as A, and one character at each end is shared with them.
    rest = masked.replace(MASK, "").replace("%3D", "").replace("%2B", "+").replace("%2F", "/")
    assert len([character for character in rest if character not in "A=\n"]) <= 2


@given(st.binary())
def test_other_bytes_pass_unchanged(content):
    assert Redactor(["canary-7"]).raw(content) == content


def test_a_secret_that_holds_another_leaves_no_remainder():
    assert Redactor(["canary-7", "canary-7-and-more"]).text("canary-7-and-more") == MASK


def test_a_secret_saved_while_running_is_masked_and_never_spilled(crib, root):
    make_tree(root, {"log.txt": "sent canary-0042\n"})
    assert "canary" in crib.ok("file_read", path="log.txt")
    save_secret("pay", "canary-0042")
    assert "canary" not in crib.ok("file_read", path="log.txt")
    assert crib.runtime.spills.keep("sent canary-0042").read_text() == f"sent {MASK}"


def test_env_keys_are_masked_in_other_files_and_plain_settings_are_not(make_crib, root):
    env = "NODE_ENV=production\nAPI_KEY=canary-0042\nDB=mysql://me:canary-43@db\nTOKEN=your-token"
    env += "\nAPI_KEY=a-later-value-1"
    make_tree(root, {".env": env, "log.txt": "production canary-0042 canary-43 your-token"})
    assert make_crib().ok("file_read", path="log.txt") == f"production {MASK} {MASK} your-token"


def test_deleting_the_env_file_unmasks_nothing(make_crib, root):
    make_tree(root, {".env": "API_KEY=canary-0042", "log.txt": "canary-0042"})
    crib = make_crib()
    (root / ".env").unlink()
    assert crib.ok("file_read", path="log.txt") == MASK


@pytest.mark.parametrize(
    ("url", "text", "expected"),
    [
        ("postgresql://me:p%40ss-w0rd@db/x", "p@ss-w0rd p%40ss-w0rd", f"{MASK} {MASK}"),
        ("mysql://db/x?user=me&password=hunter2", "it is hunter2", f"it is {MASK}"),
        ("postgres://me:postgres@db/x", "postgres://me:postgres@db/x", f"postgres{MASK}db/x"),
    ],
)
def test_database_passwords_are_secrets(make_crib, root, url, text, expected):
    make_tree(root, {"notes.txt": text})
    assert make_crib(databases=(f"shop={url}",)).ok("file_read", path="notes.txt") == expected


def test_a_log_still_says_which_secret_was_named():
    line = "Authorization: Bearer {{secret:pay_key}}"
    assert Redactor([]).for_log(line) == line
