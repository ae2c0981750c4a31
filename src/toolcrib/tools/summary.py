"""Summarising a whole document, however long, with a model of any context size."""

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.formats.documents import file_kind, text_as
from toolcrib.formats.pages import page_text
from toolcrib.text.tokens import count_tokens, shorten, split_to_fit
from toolcrib.text.urls import find_urls

MAX_CHARACTERS = 5_000_000
_INSTRUCTION_TOKENS = 200
_SYSTEM = "You summarise text faithfully and briefly. Use only what the text says."


@tool(
    Effect.FETCHES,
    keywords="summary summarise overview gist digest tldr condense analyze key points",
    examples=[("Summarise report.pdf", {"source": "report.pdf"})],
    verbatim=True,
)
def text_summarize(context: Context, source: str, focus: str = "") -> Result:
    """Summarise a whole file or web page.

    Each part is summarised, then the summaries, so all of it counts. Needs toolcrib's own model:
    it works in `toolcrib ask` and the chat API.

    Args:
        source: A path or a URL.
        focus: What to dwell on, or what form the summary should take.
    """
    model, settings = context.model, context.settings
    text = _source_text(context, source)
    longest = min(settings.summary_max_tokens, model.context_tokens // 6, context.budget * 2 // 3)
    room = model.context_tokens - longest - _INSTRUCTION_TOKENS
    wish = f" ({shorten(focus, 80)})" if focus else ""

    def summarise(part: str, instruction: str) -> str:
        return model.write(
            _SYSTEM,
            f"{part}\n\n{instruction}{wish}.",
            max_tokens=longest,
            temperature=settings.summary_temperature,
        )

    parts = split_to_fit(text, room, settings.summary_part_characters)
    part_count = len(parts)
    while len(parts) > 1:
        notes = []
        for number, part in enumerate(parts, 1):
            model.report(f"Summarising part {number} of {len(parts)}")
            note = summarise(part, "Summarise the text above in a few sentences")
            # At least two notes fit a request, so each round leaves fewer parts.
            notes.append(shorten(" ".join(note.split()), room // 2 - count_tokens("\n")))
        parts = split_to_fit("\n".join(notes), room)
    summary = summarise(parts[0], "Summarise the text above")
    return Result(summary, {"source": source, "parts": part_count})


def _source_text(context: Context, source: str) -> str:
    if find_urls(source):
        blocks = iter(page_text(context, source)[:1])
    else:
        file = context.files.locate(source)
        blocks = text_as(context.files, file, file_kind(context.files, file), None)
    text = ""
    for block in blocks:
        text += block
        if len(text) > MAX_CHARACTERS:
            raise ToolError(
                f"{source} has more than {MAX_CHARACTERS:,} characters, too many to summarise. "
                "Ask a question about it instead."
            )
    if not text.strip():
        raise ToolError(f"{source} has no text to summarise.")
    return text


TOOLS = (text_summarize,)
