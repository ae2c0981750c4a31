"""What a vision tool looks at: a file, a PDF's page, an embed, the screen or the clipboard."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING
from urllib.parse import unquote

from toolcrib.core.context import Context
from toolcrib.errors import Refused, ToolError
from toolcrib.formats.documents import file_kind, opened
from toolcrib.formats.kinds import Kind
from toolcrib.formats.regions import region_in
from toolcrib.guard.reading import Entry
from toolcrib.text.wording import counted
from toolcrib.tools.desktop.capture import capture, clipboard_image

if TYPE_CHECKING:
    from PIL.Image import Image

_EMBED = re.compile(r"!?\[.*?\]\(<?(.+?)>?\)")


@dataclass(frozen=True)
class View:
    image: Image
    name: str
    origin: tuple[float, float] = (0, 0)
    """Where its top left corner lies, in the whole picture or on the screen."""
    scale: float = 1
    """Its pixels to one of those, which is 2 on a Retina screen."""

    def outer(self, x: float, y: float) -> tuple[int, int]:
        """A point of this view, as the whole picture or the mouse counts it."""
        return round(self.origin[0] + x / self.scale), round(self.origin[1] + y / self.scale)

    def part(self, region: str) -> View:
        size = round(self.image.width / self.scale), round(self.image.height / self.scale)
        left, top, right, bottom = (round(edge * self.scale) for edge in region_in(size, region))
        image = self.image.crop((left, top, right, bottom))
        return replace(self, image=image, origin=self.outer(left, top))


def look_at(context: Context, path: str, region: str = "", page: int = 1) -> View:
    word = path.strip().lower().removeprefix("the ")
    if word == "screen" or word.startswith("window:"):
        taken = capture(context, path.partition(":")[2])
        view = View(taken.image, f"the {word}", (taken.box.x, taken.box.y), taken.scale)
    elif word == "clipboard":
        view = View(clipboard_image(context), "the clipboard")
    else:
        view = file_view(context, located(context, path), page)
    return view.part(region) if region.strip() else view


def located(context: Context, path: str) -> Entry:
    """`path` may be the Markdown that file_embed gives."""
    embed = _EMBED.fullmatch(path.strip()) if len(path) < 5000 else None
    file = context.files.locate(unquote(embed[1]) if embed else path)
    if file.path.is_dir():
        raise ToolError(f"{file.name} is a folder. Name a file, or give it as folder_list.")
    return file


def file_view(context: Context, file: Entry, page: int) -> View:
    from toolcrib.formats.images import frame_count, frames, opened_image

    if context.files.hides(file):
        raise Refused(f"Refused: {file.name} holds credentials, which a picture can't mask.")
    is_pdf = file_kind(context.files, file) is Kind.PDF
    with opened(context.files, file) as stream:
        if is_pdf:
            from toolcrib.formats.pdf import page_picture

            image, count = page_picture(stream, page)
        else:
            with opened_image(stream) as source:
                count = frame_count(source)
                if not 1 <= page <= count:
                    raise ToolError(f"There is no page {page}: it has {counted(count, 'page')}.")
                image = next(islice(frames(source), page - 1, None))
    return View(image, file.name + f" (page {page} of {count})" * (count > 1))
