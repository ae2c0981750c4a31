"""Where to click: by a target's text where it has one, or else by the vision model's word."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import msgspec

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import SetupError, ToolError
from toolcrib.tools.vision.asking import answer
from toolcrib.tools.vision.reading import placed
from toolcrib.tools.vision.sources import View, look_at

if TYPE_CHECKING:
    from toolcrib.formats.ocr import Piece

_MOST_MATCHES = 8
_LEAST_LIKENESS = 88
_AROUND_A_LABEL = re.compile(
    r"^(the|a|an) | (button|link|tab|menu|menu item|label|field|box|checkbox|option|heading)$"
)
# Some models count pixels and others thousandths. On a square of this side they are the same.
_GRID = 1000


class _Spot(msgspec.Struct):
    visible: bool
    x: float
    y: float


@tool(
    Effect.READS,
    keywords="locate where target position coordinates click button icon label on screen",
    examples=[("Where is the Save button on the screen?", {"target": "Save"})],
    verbatim=True,
)
def vision_find(context: Context, target: str, path: str = "screen", *, region: str = "") -> Result:
    """Find something on the screen or in a picture, and say where to click.

    Text is found by OCR. Anything else is put to the vision model, whose answer is an estimate.

    Args:
        target: Its text, or a description such as "the red bell icon".
        path: A picture, an embed from file_embed, screen, window:TITLE or clipboard.
        region: Only this part: x,y,width,height, or words such as top left.
    """
    if not 0 < len(target.strip()) <= 300:
        raise ToolError("target is the text to find, or a description of up to 300 characters.")
    view = look_at(context, path, region)
    try:
        matches, lack = _by_text(view, target), f"No text in {view.name} reads {target!r}."
    except SetupError as no_ocr:
        matches, lack = [], str(no_ocr)
    if not matches:
        try:
            return _by_model(context, view, target)
        except ToolError as error:
            raise ToolError(f"{lack} {error}") from None
    lines = [_line(match) for match in matches[:_MOST_MATCHES]]
    if len(matches) > 1:
        lines.insert(0, f"{len(matches)} matches, the best first:")
    best = {"x": matches[0]["x"], "y": matches[0]["y"]}
    return Result("\n".join(lines), {**best, "by": "text", "matches": matches[:_MOST_MATCHES]})


def _line(match: dict[str, Any]) -> str:
    within = f" (in {match['line']!r})" * (match["line"] != match["text"])
    return f"{match['text']!r} is at x={match['x']}, y={match['y']}{within}"


def _by_text(view: View, target: str) -> list[dict[str, Any]]:
    from toolcrib.formats.ocr import recognise

    pieces = [piece for row in recognise(view.image) for piece in row]
    for wanted in dict.fromkeys([target, _AROUND_A_LABEL.sub("", target.strip().lower())]):
        found = []
        for piece in pieces:
            scored = ((_likeness(wanted, run.text), run) for run in _runs(piece, len(wanted)))
            likeness, run = max(scored, key=lambda pair: pair[0])
            if likeness >= _LEAST_LIKENESS:
                # "Save" by itself goes before the one in "Don't Save".
                rank = -likeness, len(piece.text) - len(run.text)
                found.append((rank, {**placed(view, run), "line": piece.text}))
        if found:
            return [match for _, match in sorted(found, key=lambda pair: pair[0])]
    return []


def _runs(piece: Piece, most_words: int) -> Iterator[Piece]:
    """The piece, and each run of its words."""
    from toolcrib.formats.ocr import Box

    yield piece
    for start in range(len(piece.words)):
        for end in range(start + 1, min(start + most_words, len(piece.words)) + 1):
            words = piece.words[start:end]
            box = Box.around([*words[0].box.corners, *words[-1].box.corners])
            yield replace(piece, text=" ".join(word.text for word in words), box=box)


def _likeness(wanted: str, seen: str) -> float:
    from rapidfuzz.fuzz import ratio

    # A letter may have been misread, but "Row 12" must never pass for "Row 13".
    if re.findall(r"\d", wanted) != re.findall(r"\d", seen):
        return 0
    return ratio(*(re.sub(r"[\W_]", "", text.casefold()) or text for text in (wanted, seen)))


def _by_model(context: Context, view: View, target: str) -> Result:
    from PIL import ImageOps

    from toolcrib.formats.images import flattened

    square = ImageOps.pad(flattened(view.image), (_GRID, _GRID), color="grey", centering=(0, 0))
    question = (
        f"Find this in the picture: {target}\nReply with JSON: visible (true or false), and x and "
        f"y of its centre, from 0 to {_GRID}, counted from the top left."
    )
    schema = msgspec.json.schema(_Spot)["$defs"]["_Spot"]
    shape = {"type": "json_schema", "json_schema": {"name": "spot", "schema": schema}}
    reply = answer(context, square, question, 1000, response_format=shape)
    try:
        spot = msgspec.json.decode(reply[reply.find("{") : reply.rfind("}") + 1], type=_Spot)
    except msgspec.MsgspecError:
        raise ToolError(f"The vision model gave no position, but said: {reply[:200]}") from None
    x, y = (at * max(view.image.size) / _GRID for at in (spot.x, spot.y))
    if not (spot.visible and 0 <= x < view.image.width and 0 <= y < view.image.height):
        raise ToolError("The vision model does not see it either.")
    x, y = view.outer(x, y)
    text = f"{target!r} is at about x={x}, y={y}, by the vision model. vision_zoom can confirm it."
    return Result(text, {"x": x, "y": y, "by": "model", "matches": []})
