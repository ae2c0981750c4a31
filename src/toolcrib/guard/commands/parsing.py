"""Reads a shell line into the programs that it runs, as far as that can be known beforehand."""

from __future__ import annotations

import os
import re
import shlex
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from toolcrib.errors import ToolError

if TYPE_CHECKING:
    from tree_sitter import Language, Node

Words = tuple[str | None, ...]
"""A program and its arguments. None is a word that only the shell can work out."""

_PLAIN_NODES = """
    program list pipeline command command_name word number string string_content raw_string
    concatenation comment redirected_statement file_descriptor
"""
_PLAIN = frozenset(_PLAIN_NODES.split())
_HARMLESS_REDIRECT = re.compile(r"\d?>&\d|[\d&]?>\s*/dev/null|<\s*/dev/null")
_LITERAL_NODES = ("word", "number", "string", "string_content", "raw_string", "concatenation")
_SHELLS = frozenset({"sh", "bash", "dash", "zsh", "ksh", "ash", "fish"})
_TAKE_A_LINE = _SHELLS | {"eval", "trap", "watch", "su", "env", "cmd", "powershell", "pwsh"}
_WRAPPER_NAMES = """
    env sudo doas nohup time timeout nice ionice xargs command builtin exec stdbuf setsid watch
    busybox find flock chrt taskset parallel npx uvx coproc strace
"""
_WRAPPERS = frozenset(_WRAPPER_NAMES.split())
_RENAME_PROGRAMS = frozenset({"alias", "hash"})
MAX_CHARACTERS = 400_000
_MAX_DEPTH = 5
_MAX_WRAPPED_WORDS = 200


@dataclass
class ParsedLine:
    commands: list[Words] = field(default_factory=list)
    """Each command as written, those in substitutions too."""
    wrapped: list[Words] = field(default_factory=list)
    """Whatever programs such as `env`, `xargs` or `sh -c` might be running."""
    is_plain: bool = True
    """Only literal words, joined by `;`, `&&`, `||` or `|`: no variables, no redirection."""
    is_opaque: bool = False
    """It may run a program whose name can't be read from the line."""


def program_name(word: str | None) -> str:
    name = re.split(r"[\\/]", word or "")[-1].casefold()
    return re.sub(r"\.(exe|cmd|bat|com)$", "", name)


@lru_cache(maxsize=16)
def parse(line: str, depth: int = 0) -> ParsedLine:
    from tree_sitter import Parser

    if len(line) > MAX_CHARACTERS:
        raise ToolError(f"A command or its input is at most {MAX_CHARACTERS:,} characters.")
    # The shell drops a backslash and the line end after it, even inside a word.
    top = Parser(_bash()).parse(line.replace("\\\n", "").encode()).root_node
    parsed = ParsedLine(is_opaque=top.has_error or depth > _MAX_DEPTH)
    # The grammar is that of a POSIX shell, and cmd.exe has escapes of its own.
    parsed.is_opaque |= os.name == "nt" and bool(re.search(r"[\^%!']", line))
    waiting = [top] if depth <= _MAX_DEPTH else []
    while waiting:
        node = waiting.pop()
        if node.type == "file_redirect" and _HARMLESS_REDIRECT.fullmatch(_source(node)):
            continue
        parsed.is_plain &= node.type in _PLAIN
        if node.type == "command":
            _add_command(parsed, _words(node), depth)
        waiting += reversed(node.named_children)
    parsed.is_plain &= not parsed.is_opaque and all(None not in each for each in parsed.commands)
    return parsed


def _words(command: Node) -> Words:
    name = command.child_by_field_name("name")
    nodes = [*(name.named_children if name else ()), *command.children_by_field_name("argument")]
    # In `git >log push`, the grammar hands the last word to the redirection.
    if command.parent and command.parent.type == "redirected_statement":
        for redirect in command.parent.children_by_field_name("redirect"):
            nodes += redirect.children_by_field_name("destination")[1:]
    return tuple(map(_literal, nodes))


def _add_command(parsed: ParsedLine, words: Words, depth: int) -> None:
    if not words:
        return
    parsed.commands.append(words)
    name = program_name(words[0])
    parsed.is_opaque |= words[0] is None or name in _RENAME_PROGRAMS
    candidates = [words]
    if name in _WRAPPERS and (name != "find" or re.search(r"'-(exec|ok)", str(words))):
        parsed.is_opaque |= None in words or len(words) > _MAX_WRAPPED_WORDS
        candidates += [words[at:] for at in range(1, min(len(words), _MAX_WRAPPED_WORDS))]
        parsed.wrapped += candidates[1:]
    for program, *arguments in candidates:
        if program_name(program) not in _TAKE_A_LINE:
            continue
        texts = [word for word in arguments if word and not word.startswith("-")]
        reads_its_input = program_name(program) in _SHELLS and (not texts or "-s" in arguments)
        parsed.is_opaque |= None in arguments or reads_its_input
        for text in [" ".join(texts)] if program == "eval" else texts:
            inner = parse(text, depth + 1)
            parsed.wrapped += inner.commands + inner.wrapped
            parsed.is_opaque |= inner.is_opaque


def _literal(node: Node) -> str | None:
    for part in (node, *node.named_children):
        inner = (each.type for each in (part, *part.named_children))
        if not all(kind in _LITERAL_NODES for kind in inner):
            return None
        if part.type == "word" and re.search(r"[*?\[]|^~", _source(part)):
            return None
    source = _source(node)
    if node.type == "concatenation" and re.search(r"\{.*(,|\.\.).*\}", source):
        return None
    try:
        return " ".join(shlex.split(source))
    except ValueError:
        return None


def _source(node: Node) -> str:
    return (node.text or b"").decode()


@cache
def _bash() -> Language:
    import tree_sitter_bash
    from tree_sitter import Language

    return Language(tree_sitter_bash.language())
