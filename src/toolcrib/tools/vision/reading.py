"""Reading the text in a picture."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.tools.vision.sources import View, look_at

if TYPE_CHECKING:
    from toolcrib.formats.ocr import Piece


@tool(
    Effect.READS,
    keywords="ocr read text words image picture photo screenshot scan scanned receipt transcribe",
    examples=[
        ("What does the text in receipt.jpg say?", {"path": "receipt.jpg"}),
        ("Read what is on my screen", {"path": "screen"}),
    ],
    verbatim=True,
)
def vision_ocr(
    context: Context, path: str, positions: bool = False, *, region: str = "", page: int = 1
) -> Result:
    """Read the text in a picture. path: a file, screen or clipboard.

    It runs on this machine, and needs no model.

    Args:
        path: A picture, a PDF, an embed from file_embed, screen, window:TITLE or clipboard.
        positions: Give the centre of each piece of text.
        region: Only this part: x,y,width,height, or words such as top left.
        page: The page of a PDF or TIFF, or the frame of an animation.
    """
    from toolcrib.formats.ocr import recognise, rows_as_text

    view = look_at(context, path, region, page)
    rows = recognise(view.image)
    pieces = [placed(view, piece) for row in rows for piece in row]
    plain = masked(context, rows_as_text(rows))
    if plain != rows_as_text(rows):
        # A key that runs over several lines can't be masked piece by piece.
        return Result(plain, {"text": plain, "pieces": []})
    lines = [f"{piece['x']},{piece['y']} {piece['text']}" for piece in pieces]
    text = "\n".join(lines) if positions else plain
    if not text:
        text = f"No text was found in {view.name}."
    elif view.name.endswith(")"):
        text = f"[{view.name}]\n{text}"
    return Result(text, {"text": plain, "pieces": pieces})


def placed(view: View, piece: Piece) -> dict[str, Any]:
    (left, top), (right, bottom) = (view.outer(*corner) for corner in piece.box.corners)
    x, y = view.outer(*piece.box.centre)
    box = [left, top, right - left, bottom - top]
    return {
        "text": piece.text,
        "x": x,
        "y": y,
        "box": box,
        "confidence": round(piece.confidence, 2),
    }


def masked(context: Context, text: str) -> str:
    from toolcrib.guard.credentials import mask_private_keys

    return mask_private_keys(context.files.redactor.text(text))
