"""Hands a picture to a host that can show it. The text beside it is all that other hosts need."""

import re
from contextlib import suppress
from urllib.parse import quote

from toolcrib.core.context import Context
from toolcrib.core.results import Image, Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import SetupError
from toolcrib.formats.documents import file_kind, file_text
from toolcrib.formats.kinds import Kind
from toolcrib.guard.reading import Entry
from toolcrib.text.decoding import NotText
from toolcrib.text.tokens import leading_lines
from toolcrib.text.wording import byte_size
from toolcrib.tools.vision.asking import LONGEST_SIDE, answer
from toolcrib.tools.vision.reading import masked
from toolcrib.tools.vision.sources import file_view, located, look_at

MOST_PICTURES = 8
_ZOOMED_SIDE = 1024
_GREATEST_ZOOM = 6
_ANSWER_TOKENS = 500
_FRAME_TOKENS = 80


@tool(
    Effect.READS,
    keywords="show display view attach render inline chat image picture photo",
    examples=[("Show me chart.png", {"path": "chart.png"})],
    verbatim=True,
)
def file_embed(
    context: Context, path: str, *, page: int = 1, selected: list[str] | None = None
) -> Result:
    """Show a picture, or another file, in the chat.

    A picture or a PDF's page comes as an image where the host takes them, text as a code block,
    and anything else as a link.

    Args:
        path: The file.
        page: The page of a PDF or TIFF, or the frame of an animation.
    """
    from toolcrib.formats.images import for_a_model

    files = [located(context, name) for name in selected or [path]]
    lines: list[str] = []
    images: list[Image] = []
    for file in files:
        label = re.sub(r"[\[\]\\]", r"\\\g<0>", file.path.name)
        link, size = f"[{label}]({quote(file.name)})", byte_size(file.path.stat().st_size)
        kind = file_kind(context.files, file)
        if kind not in (Kind.IMAGE, Kind.PDF):
            budget = context.budget // len(files) - _FRAME_TOKENS
            lines.append(f"{link} {size}{_code_block(context, file, budget)}")
        elif len(images) == MOST_PICTURES:
            lines.append(f"{link} {size} (not shown: a call shows {MOST_PICTURES} pictures)")
        else:
            view = file_view(context, file, page)
            images.append(Image(*for_a_model(view.image, LONGEST_SIDE)))
            shape = f"{view.image.width}x{view.image.height}{view.name.removeprefix(file.name)}"
            lines.append(f"{'!' * (kind is Kind.IMAGE)}{link} {shape}, {size}")
    data = {"files": [{"path": file.name, "size": file.path.stat().st_size} for file in files]}
    return Result("\n".join(lines), data, images=tuple(images))


def _code_block(context: Context, file: Entry, budget: int) -> str:
    try:
        blocks = file_text(context.files, file)
        text = next(blocks, "") + next(blocks, "")
    except NotText:
        return ""
    start = leading_lines(text, max(budget, 1))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", start))])
    rest = "\n[Only its start. file_read gives the rest.]" * (start != text)
    return f"\n{fence}\n{start.rstrip()}\n{fence}{rest}"


@tool(
    Effect.READS,
    keywords="magnify enlarge focus closer detail small region area image screenshot screen",
    examples=[("Zoom in on the top left of map.png", {"path": "map.png", "region": "top left"})],
)
def vision_zoom(
    context: Context, path: str, region: str = "centre", question: str = "", *, page: int = 1
) -> Result:
    """Enlarge part of a picture and read it. region: x,y,width,height or words like top left.

    Args:
        path: A picture, a PDF, an embed from file_embed, screen, window:TITLE or clipboard.
        region: The part: x,y,width,height, or words such as top left.
        question: Ask the vision model this about the part, in place of reading its text.
        page: The page of a PDF or TIFF, or the frame of an animation.
    """
    from PIL.Image import Resampling

    from toolcrib.formats.images import flattened, for_a_model
    from toolcrib.formats.ocr import recognise, rows_as_text

    view = look_at(context, path, region, page)
    zoom = min(max(_ZOOMED_SIDE // max(view.image.size), 1), _GREATEST_ZOOM)
    size = view.image.width * zoom, view.image.height * zoom
    enlarged = flattened(view.image).resize(size, Resampling.LANCZOS)
    (left, top), (right, bottom) = view.outer(0, 0), view.outer(*view.image.size)
    box = [left, top, right - left, bottom - top]
    lines = [f"{view.name} at {','.join(map(str, box))}, shown at {zoom}x."]
    if question:
        lines.append(answer(context, enlarged, question, _ANSWER_TOKENS))
    else:
        # Without OCR the picture is still worth having.
        with suppress(SetupError):
            lines.append(masked(context, rows_as_text(recognise(view.image))) or "It has no text.")
    image = Image(*for_a_model(enlarged, LONGEST_SIDE))
    return Result("\n".join(lines), {"box": box, "zoom": zoom}, images=(image,))
