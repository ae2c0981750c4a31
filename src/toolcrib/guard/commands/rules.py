"""The owner's allow, ask and deny rules for commands. The strictest match wins."""

import os
import shlex
from collections.abc import Sequence

from toolcrib.errors import Refused
from toolcrib.guard.commands.command import Access, Command
from toolcrib.guard.commands.parsing import ParsedLine, Words, parse, program_name
from toolcrib.guard.commands.reach import access_by_name, prefix_of, significant_commands
from toolcrib.settings import Settings


def reason_to_ask(line: ParsedLine, settings: Settings, *, is_fixed: bool) -> str | None:
    """Raises if a rule refuses the line. `is_fixed` is for toolcrib's own reading programs."""
    everything = line.commands + line.wrapped
    if rule := _matching(settings.deny_commands, everything):
        raise Refused(
            f"Refused: the owner's rules deny `{rule}`. Nothing was run; don't try another way."
        )
    is_other = not is_fixed and not is_allowed(line, settings)
    if is_other and settings.other_commands == "deny":
        allowed = ", ".join(settings.allow_commands) or "none"
        raise Refused(
            f"Refused: the owner allows only these commands, with plain arguments: {allowed}."
        )
    if rule := _matching(settings.ask_commands, everything):
        return f"the owner's rules ask about `{rule}`"
    if is_other and settings.other_commands == "ask":
        return "no rule allows it"
    restrictions = [_rule_words(rule) for rule in settings.deny_commands + settings.ask_commands]
    with_arguments = {program_name(rule[0]) for rule in restrictions if len(rule) > 1}
    unsure = any(None in words and program_name(words[0]) in with_arguments for words in everything)
    if restrictions and (line.is_opaque or unsure):
        return "the owner's rules can't tell what it would run"
    return None


def is_allowed(line: ParsedLine, settings: Settings) -> bool:
    """Whether each command starts with an allowed prefix. `./git` is not `git`."""
    rules = [_rule_words(rule) for rule in settings.allow_commands]
    return (line.is_plain and bool(line.commands)) and all(
        any(words[: len(rule)] == rule for rule in rules) for words in line.commands
    )


def allows_leaving(command: Command, access: Access, settings: Settings) -> bool:
    """Only a rule that itself names such a command lets it out: `git push` does, `git` does not."""
    line = parse(command.line)
    significant = significant_commands(line)
    if not line.is_plain or len(significant) != 1 or command.stdin:
        return False
    for rule in map(_rule_words, settings.allow_commands):
        if significant[0][: len(rule)] != rule or access_by_name(parse(shlex.join(rule))) != access:
            continue
        # An option such as --receive-pack would run any program at all on the real machine.
        if access == "network" or len(rule) == 1 or significant[0] == rule:
            return True
        if prefix_of(command) == shlex.join(rule):
            return True
    return False


def _matching(rules: Sequence[str], commands: Sequence[Words]) -> str | None:
    for rule in rules:
        program, *wanted = _rule_words(rule)
        for words in commands:
            # Other words may come between, as in `git -C app push`.
            rest = iter(words[1:])
            if program_name(words[0]) == program_name(program) and all(w in rest for w in wanted):
                return rule
    return None


def _rule_words(rule: str) -> tuple[str, ...]:
    if os.path.isabs(rule) and os.path.isfile(rule):
        return (rule,)
    try:
        words = shlex.split(rule.removesuffix("*").removesuffix(":").replace("\\", "\\\\"))
    except ValueError:
        words = rule.split()
    return tuple(words) or (rule,)
