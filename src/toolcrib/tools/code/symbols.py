"""Finds the definitions in source text with tree-sitter. Loaded on first use."""

import re
from dataclasses import dataclass
from functools import cache
from importlib import import_module

import tree_sitter
from tree_sitter import Node

from toolcrib.tools.code.languages import Language

MAX_NESTING = 200
_LONGEST_SIGNATURE = 160
_BODY_TYPES = ("_body", "field_declaration_list", "{")
_DECORATIONS = frozenset(
    {"annotation", "marker_annotation", "attribute", "attribute_list", "decorator", "comment"}
)


@dataclass(frozen=True)
class Symbol:
    line: int
    last_line: int
    depth: int
    signature: str

    def __str__(self) -> str:
        lines = f"{self.line}-{self.last_line}" if self.last_line > self.line else self.line
        return f"{'  ' * self.depth}{lines} {self.signature}"


@dataclass(frozen=True)
class Outline:
    symbols: list[Symbol]
    unparsed_line: int | None
    """Where the grammar first lost its way, if it did."""


def outline_of(text: str, language: Language) -> Outline:
    # Some grammars take a last line without its line feed for an error.
    source = text.encode(errors="replace").removesuffix(b"\n") + b"\n"
    grammar, query = _load(language)
    root = tree_sitter.Parser(grammar).parse(source).root_node
    cursor = tree_sitter.QueryCursor(query)
    cursor.set_max_start_depth(MAX_NESTING)
    captures = cursor.captures(root)
    prototypes = [node for node in captures.get("prototype", []) if not _is_local(node)]
    nodes = {*captures.get("symbol", []), *prototypes}
    symbols = []
    open_ends: list[int] = []
    for node in sorted(nodes, key=lambda node: (node.start_byte, -node.end_byte)):
        while open_ends and open_ends[-1] <= node.start_byte:
            open_ends.pop()
        last_row, last_column = node.end_point
        last_line = last_row + (last_column > 0)
        signature = _signature(node, source)
        symbols.append(Symbol(node.start_point[0] + 1, last_line, len(open_ends), signature))
        open_ends.append(node.end_byte)
    return Outline(symbols, _first_error_line(root) if root.has_error else None)


@cache
def _load(language: Language) -> tuple[tree_sitter.Language, tree_sitter.Query]:
    module, function = language.grammar.split(".")
    grammar = tree_sitter.Language(getattr(import_module(f"tree_sitter_{module}"), function)())
    return grammar, tree_sitter.Query(grammar, language.query)


def _is_local(node: Node) -> bool:
    """In a function, `Lock guard(mutex);` is a variable, though it reads like a prototype."""
    return node.parent is not None and node.parent.type == "compound_statement"


def _signature(node: Node, source: bytes) -> str:
    """The definition as it is written, up to its body, on one line."""
    start, body = _start_after_decorations(node), _body_start(node)
    end = min(body or node.end_byte, start + 10 * _LONGEST_SIGNATURE)
    text = source[start:end].decode(errors="ignore").strip()
    if body is None and not text.endswith(";"):
        text = text.partition("\n")[0]
    text = re.sub(r"\s(#|//) .*", "", text) if node.type != "section" else text
    text = re.sub(r"(?<=\() |,? (?=\))", "", " ".join(text.split())).rstrip(" :;={\\")
    return text if len(text) <= _LONGEST_SIGNATURE else text[:_LONGEST_SIGNATURE] + "…"


def _start_after_decorations(node: Node) -> int:
    for child in node.children:
        for part in child.children if child.type == "modifiers" else [child]:
            if part.type not in _DECORATIONS:
                return part.start_byte
    return node.start_byte


def _body_start(node: Node) -> int | None:
    if body := node.child_by_field_name("body") or node.child_by_field_name("accessors"):
        return body.start_byte
    if body := next((each for each in node.children if each.type.endswith(_BODY_TYPES)), None):
        return body.start_byte
    # In `const add = (a, b) => …`, the body belongs to the value.
    if value := node.child_by_field_name("value") or node.child_by_field_name("right"):
        if inner := value.child_by_field_name("body"):
            return inner.start_byte
        return None if "type" in node.type else value.start_byte
    return None


def _first_error_line(node: Node) -> int:
    while not node.is_error and (worse := [each for each in node.children if each.has_error]):
        node = worse[0]
    return node.start_point[0] + 1
