"""Asking a second model."""

from __future__ import annotations

from contextlib import closing
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ModelError, Refused, ToolError
from toolcrib.settings import Settings

if TYPE_CHECKING:
    from toolcrib.models.info import ModelInfo


@tool(
    Effect.FETCHES,
    keywords="consult opinion delegate secondary",
    examples=[
        ("Get a second opinion: is SQLite enough for this?", {"question": "Is SQLite enough?"})
    ],
    verbatim=True,
)
def model_ask(
    context: Context,
    question: str,
    background: str = "",
    *,
    role: str = "",
    max_tokens: Annotated[int, Meta(ge=1, le=16_000)] = 800,
) -> Result:
    """Ask a second model. It has no tools, and sees nothing but what you send.

    Args:
        question: The question or task.
        background: What it needs to know.
        role: Who it should answer as, such as code reviewer.
        max_tokens: The longest answer.
    """
    from toolcrib.models.client import ModelClient

    settings = context.settings
    if not (settings.second_model or settings.second_model_url):
        raise Refused(
            "No second model is set up. The owner names one with "
            "`toolcrib config set second_model NAME`."
        )
    parts = (role and f"Answer in this role: {role}.", background, question)
    message = {"role": "user", "content": context.redacted("\n\n".join(filter(None, parts)))}
    request = {"messages": [message], "max_tokens": max_tokens}
    try:
        model = _second_model(settings)
        with closing(ModelClient(model, settings.model_timeout)) as client:
            reply = client.complete(request, lambda text: None)
    except ModelError as error:
        # The model that called this tool is still there, and can go on without it.
        raise ToolError(str(error)) from None
    answer = reply.text.rpartition("</think>")[2].strip()
    if not answer:
        raise ToolError(f"{model.name} gave no answer within {max_tokens} tokens.")
    text = answer + " [Cut off at max_tokens.]" * reply.cut_off
    return Result(text, {"answer": answer, "model": model.name})


def _second_model(settings: Settings) -> ModelInfo:
    from toolcrib.models import discovery

    name = "" if settings.second_model == "auto" else settings.second_model
    if url := settings.second_model_url or settings.model_url:
        is_chat_server = discovery.api_url(url) == discovery.api_url(settings.model_url)
        return discovery.model_at(url, settings.model_api_key if is_chat_server else "", name)
    running = [model for url in settings.model_servers for model in discovery.local_models(url)]
    if found := discovery.choose(running, name):
        return found
    raise ModelError(
        f"No running server has the second model {settings.second_model!r}. The owner can load "
        "it, or set second_model_url."
    )


TOOLS = (model_ask,)
