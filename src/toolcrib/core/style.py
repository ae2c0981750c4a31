"""The caveman styles: terse replies, and shorter prose in results."""

import re

from toolcrib.core.results import Outcome
from toolcrib.settings import Style

_EXACT = "Keep code, paths, names, numbers and quotations exact."
INSTRUCTIONS: dict[Style, str] = {
    "normal": "",
    "caveman": f"Reply tersely: no articles, filler or pleasantries. {_EXACT}",
    "caveman_compress": f"Reply in the fewest words that carry the facts, as fragments. {_EXACT}",
}
REMINDER = f"Stay terse. {_EXACT}"

_FILLER = r"the|an|a(?! few| little)|really|basically|actually|simply|essentially"
_DROPPED = {"caveman": _FILLER, "caveman_compress": rf"{_FILLER}|very|quite|is|are"}
_SENTENCE = re.compile(r"(?:[-*] |\d+\. )?[A-Z][^={}<>|\\\t]*[.!?]")
# Quotations, code spans, brackets and whatever lies between two paths, which may have spaces.
_KEPT = r"""`+[^`]*`+|"[^"]*"|“[^”]*”|‘[^’]*’|(?<!\w)'[^']*'|\[[^\]]*\]|\([^)]*\)|/.*[/.]\w"""  # noqa: RUF001


def is_discovery(tool: str) -> bool:
    return tool.startswith(("tool_", "skill_", "style_"))


def is_prose(outcome: Outcome) -> bool:
    """Only results that are known to be prose. A file's content never is."""
    if outcome.tool == "web_fetch":
        return bool(outcome.data.get("title")) and outcome.arguments.get("view") != "source"
    return outcome.ok and outcome.tool in ("web_search", "text_summarize", "model_ask")


def shortened(text: str, style: Style) -> str:
    """Drops small words from lines that are plain sentences, outside fenced code."""
    droppable = re.compile(rf"({_KEPT})|(?<=[\w,] )(?:{_DROPPED[style]}) (?=\w)")
    lines, fence = [], ""
    for line in text.split("\n"):
        if fence:
            fence = "" if line.strip().startswith(fence) else fence
        elif opening := re.match(r"\s*(`{3,}|~{3,})", line):
            fence = opening[1]
        elif len(line) < 5000 and _SENTENCE.fullmatch(line):
            line = droppable.sub(lambda match: match[1] or "", line)
        lines.append(line)
    return "\n".join(lines)
