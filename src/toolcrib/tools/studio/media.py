"""The names for pictures, sound, video and vision."""

import re
from typing import Any

from toolcrib.errors import ToolError
from toolcrib.tools.studio.table import Arguments, By, Entry, Made, To, first
from toolcrib.tools.studio.values import as_folder, as_list, one

_PICTURE_SOURCES = "path embed_markdown embed_markdown_list[] use_clipboard_image? BATCH"
_VISION_HINTS = "fast model_id max_tokens clipboard_output_path"
_CONVERSION = "input_path output_path output_directory output_extension arguments overwrite=true"
_MAGICK_FLAGS: dict[str, Arguments] = {
    "-strip": {"strip": True},
    "-flip": {"flip": "vertical"},
    "-flop": {"flip": "horizontal"},
    "-auto-orient": {},
}
# ImageMagick's options that take a value, with a group for each of our arguments.
_MAGICK_VALUES = (
    r"-(?:resize|thumbnail) (?P<percent>[\d.]+)%",
    r"-(?:resize|thumbnail) (?P<width>\d+)?(?:x(?P<height>\d+)?)?",
    r"-quality (?P<quality>\d+)",
    r"-rotate (?P<rotate>-?[\d.]+)",
    r"-colorspace (?P<grey>[Gg]ray)",
)


def _with_magick_options(given: Arguments) -> Arguments:
    spread = dict(given)
    words = iter(spread.pop("arguments", "").replace('"', "").replace("'", "").split())
    for word in words:
        if word in _MAGICK_FLAGS:
            spread |= _MAGICK_FLAGS[word]
            continue
        option = f"{word} {next(words, '')}"
        if not (match := first(*(re.fullmatch(form, option) for form in _MAGICK_VALUES))):
            raise ToolError(f"ImageMagick's {option[:60]} is not known here. Use image_convert.")
        spread |= {name: value for name, value in match.groupdict().items() if value}
    return spread


def _output(path: str | None, folder: str | None, extension: str | None) -> str:
    name = f"*.{extension.lstrip('.')}" if extension else ""
    return path or (as_folder(folder) + name if folder else name.removeprefix("*."))


def _picture(clipboard: bool | None, *sources: Any) -> Any:
    return "clipboard" if clipboard else first(*sources)


def _vision(signature: str, tool: str, copied: str = "", hints: str = "", **rest: Any) -> Entry:
    route = To(
        tool,
        f"file_list=embed_markdown_list|file_list {copied}",
        path=Made("use_clipboard_image path embed_markdown", _picture),
        **rest,
    )
    return Entry(f"{_PICTURE_SOURCES} {signature}", route, f"{_VISION_HINTS} {hints}")


def _targets(key: str, targets: Any) -> list[Any]:
    return [target[key] for target in as_list(targets) if key in target]


def _extraction(part: str) -> To:
    return To(
        "mkv_extract",
        "path simple=simple_chapters",
        part=part,
        ids=Made("targets_json", lambda targets: _targets("id", targets)),
        to=Made("output_path targets_json", _extracted_to),
    )


def _extracted_to(path: str | None, targets: Any) -> str | None:
    if len(paths := _targets("output_path", targets)) > 1:
        raise ValueError("give one output_path at a time")
    return path or next(iter(paths), None)


_OUTPUT = Made("output_path output_directory output_extension", _output)

ENTRIES = {
    "as_media_probe": Entry("path BATCH", To("media_probe", "path")),
    "as_media_transform": Entry(
        f"{_CONVERSION} BATCH",
        To("media_convert", "path=input_path options=arguments overwrite", to=_OUTPUT),
    ),
    "as_image_identify": Entry("path BATCH", To("image_info", "path"), hints="verbose"),
    "as_image_convert": Entry(
        f"{_CONVERSION} BATCH",
        To(
            "image_convert",
            "path=input_path overwrite width height percent quality rotate flip strip",
            grey=Made("grey", bool),
            to=_OUTPUT,
        ),
        prepare=_with_magick_options,
    ),
    "as_mkv_info": Entry("path BATCH", To("mkv_info", "path")),
    "as_mkv_extract": Entry(
        "path targets_json* output_path simple_chapters=false BATCH",
        By(
            "action",
            **{
                part: _extraction(part.removesuffix("_v2"))
                for part in (
                    "tracks",
                    "attachments",
                    "chapters",
                    "cuesheet",
                    "tags",
                    "timestamps_v2",
                )
            },
        ),
    ),
    "as_mkv_edit": Entry("path arguments BATCH", To("mkv_edit", "path options=arguments")),
    "as_metadata_write": Entry(
        "path tags_json* BATCH", To("metadata_write", "path tags=tags_json")
    ),
    "as_vision_ocr": _vision("", "vision_ocr", hints="goal"),
    "as_vision_recognize": _vision("question", "vision_ask", "question"),
    "as_vision_focus": _vision(
        "question",
        "vision_ask",
        "question",
        question="Describe the details of this picture: its text, numbers and parts.",
    ),
    "as_vision_target": _vision(
        "target targets_json* question", "vision_find", target=one("target targets_json question")
    ),
}
