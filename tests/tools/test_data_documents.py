import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from toolcrib.formats.structured import json_text
from toolcrib.formats.structured.keys import merge_changes

FILES = {
    "a.json": '{\n\t// é\n\t"server": {"port": 80, "url": "http://x"},\n\t"v":   "1.9", /* v */\n}',
    "a.yaml": "---\n# é\nserver:\n    port: 80  # p\n    on:   [ a,b ]\n"
    "v: '1.9'\nz: ~\nl:\n  - x\n",
    "a.toml": '# é\nv   = "1.9"\n\n[server]\nport = 80  # p\n',
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_only_the_value_changes(crib, root, name, encoding):
    text = FILES[name].replace("\n", "\r\n")
    (root / name).write_bytes(text.encode(encoding))
    crib.ok("data_set", path=name, key="server.port", value=81)
    crib.ok("data_set", path=name, key="v", value="2.0")
    assert (root / name).read_bytes() == text.replace("80", "81").replace("1.9", "2.0").encode(
        encoding
    )
    assert crib.call("data_get", path=name, key="/server/port").data["value"] == 81


@pytest.mark.parametrize("name", FILES)
def test_merge_patch(crib, root, name):
    (root / name).write_text(FILES[name], encoding="utf-8")
    before = crib.call("data_get", path=name).data["value"]
    crib.ok("data_patch", path=name, patch={"v": None, "server": {"tls": {"a": ["no"]}}})
    del before["v"]
    before["server"]["tls"] = {"a": ["no"]}
    assert crib.call("data_get", path=name).data["value"] == before
    assert " é\n" in (root / name).read_text(encoding="utf-8")


def merged(value, patch):
    if not isinstance(patch, dict):
        return patch
    value = value if isinstance(value, dict) else {}
    both = value | {name: merged(value.get(name), item) for name, item in patch.items()}
    return {name: item for name, item in both.items() if patch.get(name, 0) is not None}


names = st.sampled_from(["a", "b", "//", '",}'])
values = st.recursive(
    st.none() | st.integers() | names,
    lambda it: st.lists(it) | st.dictionaries(names, it),
    max_leaves=6,
)
objects = st.dictionaries(names, values)


@given(objects, objects, st.sampled_from([None, 2]))
def test_json_edits_agree_with_the_standard(value, patch, indent):
    text = json.dumps(value, indent=indent)
    for change in merge_changes(value, patch):
        text = json_text.edit(text, change)
    assert json.loads(text) == merged(value, patch)


def test_wrong_keys_and_aliases(crib, root):
    (root / "a.yaml").write_text("base: &b\n  port: 1\ncopy: *b\n")
    assert "Did you mean port?" in crib.fails("data_get", path="a.yaml", key="base.prot")
    assert "alias of base" in crib.fails("data_set", path="a.yaml", key="copy.port", value="2")


def test_credentials_stay_masked(crib, root):
    (root / "secrets.json").write_text('{"key": "canary"}')
    assert "canary" not in crib.ok("data_get", path="secrets.json", key="key")
    assert crib.call("data_set", path="secrets.json", key="key", value="x").approval


def test_validation(crib, root, site):
    (root / "a.yaml").write_text("port: eighty\n")
    (root / "b.json").write_text('{\n"a": }')
    schema = {"properties": {"port": {"type": "integer"}}}
    assert "port: 'eighty' is not" in crib.ok("data_validate", path="a.yaml", schema=schema)
    assert "line 2" in crib.fails("data_validate", path="b.json")
    assert "not in it" in crib.fails("data_validate", path="a.yaml", schema={"$ref": site.url})


def test_converting_a_document_keeps_its_shape_and_its_text(crib, root):
    document = {"server": {"port": 80, "on": "no"}, "version": "1.10", "hosts": [{"name": "é"}]}
    (root / "a.json").write_text(json.dumps(document))
    for source, to in [("a.json", "b.yaml"), ("b.yaml", "c.toml"), ("c.toml", "d.json")]:
        crib.ok("data_export", source=source, to=to)
    assert json.loads((root / "d.json").read_bytes()) == document
    assert "server.port" in crib.fails("data_get", path="b.yaml", key="port")
    (root / "a.json").write_text('{"proxy": null}')
    assert "no null" in crib.fails("data_export", source="a.json", to="e.toml")
