"""Questions about a picture."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Any

from msgspec import Meta

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ModelError, ToolError
from toolcrib.tools.vision.sources import look_at

if TYPE_CHECKING:
    from PIL.Image import Image

LONGEST_SIDE = 1568
"""Models shrink anything larger themselves, or refuse it."""


@tool(
    Effect.READS,
    keywords="describe look see recognize identify what image picture photo screenshot chart",
    examples=[
        ("Which animal is in pet.jpg?", {"path": "pet.jpg", "question": "Which animal is this?"})
    ],
    verbatim=True,
)
def vision_ask(
    context: Context,
    path: str,
    question: str = "Describe this picture.",
    *,
    region: str = "",
    page: int = 1,
    max_tokens: Annotated[int, Meta(ge=1, le=4096)] = 500,
) -> Result:
    """Ask the vision model about a picture. path: a file, screen or clipboard.

    Args:
        path: A picture, a PDF, an embed from file_embed, screen, window:TITLE or clipboard.
        question: What to find out.
        region: Only this part: x,y,width,height, or words such as top left.
        page: The page of a PDF or TIFF, or the frame of an animation.
        max_tokens: The longest answer.
    """
    text = answer(context, look_at(context, path, region, page).image, question, max_tokens)
    return Result(text, {"answer": text})


def answer(context: Context, image: Image, question: str, max_tokens: int, **options: Any) -> str:
    from toolcrib.formats.images import for_a_model
    from toolcrib.models.vision import ask_about

    picture = for_a_model(image, LONGEST_SIDE)
    try:
        reply = ask_about(context.settings, picture, question, max_tokens=max_tokens, **options)
    except ModelError as error:
        # The model that called this tool is still there, and can try another way.
        raise ToolError(str(error)) from None
    text = reply.text.rpartition("</think>")[2].strip()
    if not text:
        raise ToolError(f"The vision model gave no answer within {max_tokens} tokens.")
    return text + " [Cut off at max_tokens.]" * reply.cut_off
