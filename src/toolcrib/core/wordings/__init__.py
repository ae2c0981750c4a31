"""Requests as people word them. `[file_write/append]` heads those for one use of a tool."""

import re
from functools import cache
from importlib.resources import files

from toolcrib.text.urls import find_urls

KINDS_OF_FILE = {
    "spreadsheet": "csv tsv xlsx xls ods parquet sqlite db",
    "zip archive": "zip tar gz tgz bz2 xz",
    "image": "png jpg jpeg gif webp bmp tif tiff heic",
    "video": "mp4 mkv mov avi webm",
    "audio": "mp3 wav flac m4a ogg",
}
_KIND_BY_ENDING = {
    ending: kind for kind, endings in KINDS_OF_FILE.items() for ending in endings.split()
}
QUOTED = re.compile(
    r"""(?<!\w)(?:"([^"]*)"|'(.*?)'|`([^`]*)`|\u201c(.*?)\u201d|\u2018(.*?)\u2019)(?!\w)""",
    re.DOTALL,
)
_FILE_NAME = re.compile(r"(?<![\w.@/~-])[\w/~.-]*\w\.([A-Za-z][A-Za-z0-9]{0,7})(?![\w@])")
_FOLDER_NAME = re.compile(r"(?<![\w./-])[\w./-]*\w/(?![\w.])")


@cache
def wordings() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for file in sorted(files(__name__).iterdir(), key=lambda file: file.name):
        if file.name.endswith(".txt"):
            for section in file.read_text(encoding="utf-8").split("\n[")[1:]:
                use, _, lines = section.partition("]\n")
                found[use] = lines.strip().splitlines()
    return found


def generalised(request: str) -> str:
    """With kinds in place of names, since a name's meaning says nothing about what is wanted."""
    for url in find_urls(request):
        request = request.replace(url, "the URL")
    request = _FILE_NAME.sub(lambda name: f"the {kind_of_file(name[0])}", request)
    request = _FOLDER_NAME.sub("the folder", request)
    request = QUOTED.sub(
        lambda quote: quote[0][1:-1] if quote[0][1:5] == "the " else "this text", request
    )
    return re.sub(r"\b(?:the|my|our)(?: file| folder)? the\b", "the", request.lower()).strip(" .?!")


def kind_of_file(name: str) -> str:
    return _KIND_BY_ENDING.get(name.rpartition(".")[2].lower(), "file")
