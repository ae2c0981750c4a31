"""Command lines and settings of other programs often hold passwords."""

import re

from toolcrib.core.context import Context
from toolcrib.guard.secrets import MASK

_AFTER_A_FLAG = re.compile(
    r"""(?P<flag>
        (?<!\S)--?[\w.-]{0,40}(?:pass(?:word|wd|phrase)?|pwd|token|secret|key|auth)[=\s]
        | (?<!\S)(?:-u|--user)[=\s][^\s:]{1,100}:
        | \b(?:mysql|mariadb|sshpass)\b.{0,200}?\s-p\s?
        | \bAuthorization:\s?\w+\s
    )(?!-|\[masked)(?:'[^']*'|"[^"]*"|\S+)""",
    re.IGNORECASE | re.VERBOSE,
)


def masked(context: Context, text: str) -> str:
    context.files.conversation.read_private_data = True
    return context.files.redactor.for_log(_AFTER_A_FLAG.sub(rf"\g<flag>{MASK}", text))
