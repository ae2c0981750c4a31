"""The clipboard's text and images."""

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.guard.credentials import mask_private_keys
from toolcrib.text.wording import counted
from toolcrib.tools.desktop.capture import clipboard_image, consent, require_clipboard
from toolcrib.tools.desktop.screen import picture_file, save_picture

MAX_PASTED = 1_000_000
MAX_PIXELS = 50_000_000


@tool(
    Effect.READS,
    keywords="copied paste pasteboard contents",
    examples=[("What is on my clipboard?", {})],
    verbatim=True,
)
def clipboard_read(context: Context) -> Result:
    """Show the text on the clipboard."""
    require_clipboard()
    from toolcrib.guard.desktop import clipboard

    consent(context).once("read the clipboard", "Read the clipboard")
    if text := mask_private_keys(clipboard.read_text() or ""):
        return Result(text, {"text": text})
    if image := clipboard.read_image():
        text = f"The clipboard holds a {image.width}x{image.height} image. clipboard_save saves it."
        return Result(text, {"text": "", "width": image.width, "height": image.height})
    return Result("The clipboard holds no text or image.", {"text": ""})


@tool(
    Effect.CHANGES,
    keywords="copied image picture screenshot paste file",
    examples=[("Save the image that I copied as chart.png", {"to": "chart.png"})],
    verbatim=True,
)
def clipboard_save(context: Context, to: str = "") -> Result:
    """Save the image on the clipboard as a file.

    Args:
        to: The file to write; by default a new one in screenshots/.
    """
    file = picture_file(context, to, "screenshots/clipboard")
    image = clipboard_image(context)
    saved = save_picture(context, file, image)
    data = {"path": file.name, "width": image.width, "height": image.height}
    return Result(f"Saved {file.name}, {image.width}x{image.height}.", data, images=(saved,))


@tool(
    Effect.ACTS,
    keywords="copy put set pasteboard clear",
    examples=[("Copy the words good morning to my clipboard", {"text": "good morning"})],
    verbatim=True,
)
def clipboard_write(
    context: Context, text: str = "", image: str = "", *, clear: bool = False
) -> Result:
    """Put text, or an image file, on the clipboard.

    Args:
        text: What to copy.
        image: A picture's path, in place of text.
        clear: Empty the clipboard.
    """
    require_clipboard()
    from toolcrib.guard.desktop import clipboard

    if image and not (text or clear):
        return _copy_image(context, image)
    if bool(text) == clear or image or len(text) > MAX_PASTED:
        raise ToolError(f"Give either text, of at most {MAX_PASTED:,} characters, or an image.")
    context.require_outside("write the clipboard", "Replace the clipboard with this text", text)
    clipboard.write_text(text)
    return Result(f"Copied {counted(len(text), 'character')} to the clipboard.")


def _copy_image(context: Context, name: str) -> Result:
    from PIL import Image, ImageOps

    from toolcrib.guard.desktop import clipboard

    file = context.files.locate(name)
    with context.files.open(file) as stream:
        try:
            opened = Image.open(stream)
            if opened.width * opened.height > MAX_PIXELS:
                raise ToolError(f"{file.name} has more than {MAX_PIXELS:,} pixels.")
            picture = ImageOps.exif_transpose(opened)
        except (OSError, Image.DecompressionBombError):
            raise ToolError(f"{file.name} is not an image that can be read.") from None
    context.require_outside("write the clipboard", f"Replace the clipboard with {file.name}")
    clipboard.write_image(picture)
    return Result(f"Copied {file.name}, {picture.width}x{picture.height}, to the clipboard.")
