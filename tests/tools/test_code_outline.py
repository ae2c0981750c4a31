import pytest

from support.files import make_tree

# Each sample, then its outline.
SAMPLES = {
    "a.py": (
        'class Shop(Base):\n    """def fake(): pass"""\n    @property\n    async def total(\n'
        "        self,  # the shop\n        tax: float = 0,\n    ) -> int:\n"
        "        # adds up\n        return 1\n\ndef main(): pass",
        "1-9 class Shop(Base)\n  4-9 async def total(self, tax: float = 0) -> int\n11 def main()",
    ),
    "a.js": (
        "export const add = (a, b) => a + b;\nclass Cart extends Box {\n  total() { return 1 }\n"
        "  click = () => {}\n}\nexports.run = function (x) {}\nconst n = 3;\n"
        "export default function () {}\n",
        "1 add = (a, b) =>\n2-5 class Cart extends Box\n  3 total()\n  4 click = () =>\n"
        "6 exports.run = function (x)\n8 export default function ()",
    ),
    "a.ts": (
        "interface Shape {\n  area(): number;\n}\ntype Id = string | number;\n"
        "enum Colour { Red }\n@Component({})\nclass Page<T> {\n"
        "  private load(id: Id): void {}\n}\n",
        "1-3 interface Shape\n  2 area(): number\n4 type Id = string | number\n5 enum Colour\n"
        "6-9 class Page<T>\n  8 private load(id: Id): void",
    ),
    "a.tsx": ("export function App() {\n  return <p>hi</p>;\n}\n", "1-3 function App()"),
    "a.go": (
        "package a\ntype Shop struct {\n\tn int\n}\nfunc (s *Shop) Total() int { return 1 }\n",
        "2-4 Shop struct\n5 func (s *Shop) Total() int",
    ),
    "a.rs": (
        "#[derive(Debug)]\npub struct Shop { n: u8 }\nimpl Shop {\n"
        "    pub fn total(&self) -> u8 { 1 }\n}\n",
        "2 pub struct Shop\n3-5 impl Shop\n  4 pub fn total(&self) -> u8",
    ),
    "A.java": (
        "public class Shop {\n  Shop() {}\n  @Override\n"
        "  public int total(int tax) { return 1; }\n}",
        "1-5 public class Shop\n  2 Shop()\n  3-4 public int total(int tax)",
    ),
    "a.kt": (
        "class Shop(val n: Int) {\n    fun total(): Int = n\n}\n",
        "1-3 class Shop(val n: Int)\n  2 fun total(): Int",
    ),
    "a.swift": (
        "struct Shop {\n  init() {}\n  func total() -> Int { 1 }\n}\n",
        "1-4 struct Shop\n  2 init()\n  3 func total() -> Int",
    ),
    "a.c": (
        "struct shop { int n; };\nchar *name(void);\nstatic int\ntotal(struct shop *s)\n{\n"
        "  return 1;\n}\n",
        "1 struct shop\n2 char *name(void)\n3-7 static int total(struct shop *s)",
    ),
    "a.cpp": (
        "namespace n {\nclass Shop : public Base {\n  int total() const;\n};\n}\n"
        "int main() {\n  Lock guard(mutex);\n}\n",
        "1-5 namespace n\n  2-4 class Shop : public Base\n    3 int total() const\n6-8 int main()",
    ),
    "A.cs": (
        "class Shop {\n  public int N { get; set; }\n  [Test]\n  int Total() => 1;\n}\n",
        "1-5 class Shop\n  2 public int N\n  3-4 int Total()",
    ),
    "a.rb": (
        "module M\n  class Shop < Base\n    def self.total(tax)\n      1\n    end\n  end\nend\n",
        "1-7 module M\n  2-6 class Shop < Base\n    3-5 def self.total(tax)",
    ),
    "a.php": (
        "<?php\nclass Shop {\n  public function total(): int { return 1; }\n}\n",
        "2-4 class Shop\n  3 public function total(): int",
    ),
    "deploy": ("#!/usr/bin/env bash\nbuild() {\n  make\n}\n", "2-4 build()"),
    "a.md": ("# One\n```\n# code\n```\n## Two\ntext\n", "1-6 # One\n  5-6 ## Two"),
    "a.json": ('{"a": {\n"b": {"c": 1}},\n"d": [1]}', '1-2 "a"\n  2 "b"\n3 "d"'),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_each_language_is_outlined(crib, root, name):
    source, expected = SAMPLES[name]
    make_tree(root, {name: source})
    heading, _, outline = crib.ok("code_outline", path=name).partition("\n")
    assert outline == expected
    assert "parse" not in heading


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_how_a_file_was_saved_makes_no_difference(crib, root, encoding, line_end):
    source = "def größe():\n    pass\ndef süß():\n    pass\n".replace("\n", line_end)
    make_tree(root, {"A.PY": source.encode(encoding)})
    assert crib.ok("code_outline", path="A.PY").endswith("\n1-2 def größe()\n3-4 def süß()")


def test_broken_code_is_outlined_with_a_warning(crib, root):
    make_tree(root, {"a.py": "def good():\n    pass\n\ndef bad(:\n    pass\n"})
    text = crib.ok("code_outline", path="a.py")
    assert "1-2 def good()" in text
    assert "line 4 did not parse" in text


def test_a_folder_leaves_out_what_is_ignored_or_not_code(crib, root):
    files = {"a.py": "def a(): pass", "out/b.py": "def b(): pass", "c.py": b"\0\1\2\xff" * 9}
    make_tree(root, {**files, ".gitignore": "out", "README.md": "# Title"})
    assert crib.ok("code_outline", path=".") == "a.py: 1 definition\n1 def a()"


def test_a_long_outline_drops_inner_levels_first(crib, root):
    methods = "".join(f"    def method_{number}(self): pass\n" for number in range(300))
    make_tree(root, {"a.py": f"class A:\n{methods}class B: pass\n"})
    text = crib.ok("code_outline", path="a.py")
    assert "depth=2 shows them" in text
    assert text.endswith("1-301 class A\n302 class B")
    assert len(crib.call("code_outline", path="a.py", depth=2).data["symbols"]) == 302


def test_what_cannot_be_outlined_is_named(crib, root):
    make_tree(root, {"a.txt": "words", "big.py": "#" * 10_000_001, "deep.js": "[" * 50_000})
    assert "file_read" in crib.fails("code_outline", path="a.txt")
    assert "up to 10 MB" in crib.fails("code_outline", path="big.py")
    assert "did not parse" in crib.ok("code_outline", path="deep.js")
