"""The kind of file that a request speaks of, as in "all the PDFs"."""

import re

from toolcrib.agent.guided.grounding import Grounding
from toolcrib.core.wordings import KINDS_OF_FILE

_PICTURES = KINDS_OF_FILE["image"]
_ENDINGS_BY_NAME = {
    "markdown": "md", "text": "txt", "python": "py", "javascript": "js", "typescript": "ts",
    "word": "docx doc", "excel": "xlsx xls", "powerpoint": "pptx ppt", "shell": "sh",
    "yaml": "yaml yml", "jpeg": "jpg jpeg", "temp": "tmp temp", "temporary": "tmp temp",
    "spreadsheet": "xlsx xls ods csv", "image": _PICTURES, "picture": _PICTURES, "photo": _PICTURES,
    "video": KINDS_OF_FILE["video"], "audio": KINDS_OF_FILE["audio"],
}  # fmt: skip
_ENDINGS = (
    "pdf csv tsv txt md log tmp bak json toml ini xml html py js png jpg gif mp3 mp4 zip docx xlsx"
)
_GLOB = re.compile(r"(?<!\S)[\"'`]?([\w./-]*\*[\w.*-]*?)[\"'`]?[.,?!]?(?!\S)")
_DOTTED = re.compile(r"(?<![\w./])\.([A-Za-z]\w{0,7})\b")
_NOUN = r"\s+(?:files?|documents?|docs?|scripts?|images?|photos?|pictures?|ones)\b"


def type_pattern(ground: Grounding) -> str:
    """A glob, or "" where the request speaks of no kind."""
    text = " ".join(ground.without_phrase_of(*ground.certain))
    if (glob := _GLOB.search(text)) and re.search(r"\w", glob[1]):
        return glob[1]
    if dotted := _DOTTED.search(text):
        return f"*.{dotted[1]}"
    for name, endings in ({each: each for each in _ENDINGS.split()} | _ENDINGS_BY_NAME).items():
        plural = "" if name in ("word", "text", "shell") else r"|'?s\b"
        if re.search(rf"\b{name}(?:{_NOUN}{plural})", text, re.IGNORECASE):
            return f"*.{{{endings.replace(' ', ',')}}}" if " " in endings else f"*.{endings}"
    return ""


def is_kind(word: str) -> bool:
    return word.removesuffix("s") in _ENDINGS_BY_NAME
