import json

import pytest

from toolcrib.doors.bridge import reading, writing

BAD = [True, -1, 10**30, 1.5, [], {"a": 1}, " ", "\0", "\ud800", "nan", "a" * 300, "a/" * 1500]
USUAL = {"repository": "box", "path": "a.txt", "total_size": 1, "chunk_size": 1, "chunk_index": 0}
USUAL |= {"session_id": "0" * 16, "content": "a"}


@pytest.mark.parametrize("family", [reading, writing], ids=["reading", "writing"])
def test_a_bad_field_is_never_the_servers_fault(bridge, root, family):
    (root / "a.txt").write_text("a")
    headers = {"Content-Type": "application/json"}
    for endpoint in family.ENDPOINTS:
        for fields in ({**USUAL, name: value} for name in USUAL for value in BAD):
            reply = bridge.http.post(endpoint.path, content=json.dumps(fields), headers=headers)
            assert reply.status_code < 500, (endpoint.path, reply.text)
            assert "The tool failed (" not in reply.text
