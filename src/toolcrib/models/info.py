"""What is known about a model before it is asked anything."""

from dataclasses import dataclass, field

ASSUMED_CONTEXT_TOKENS = 4096
LM_STUDIO = "LM Studio"


@dataclass(frozen=True)
class ModelInfo:
    """None means that the server doesn't say."""

    server: str
    url: str
    name: str
    context_tokens: int | None = None
    native_tools: bool | None = None
    vision: bool | None = None
    can_skip_thinking: bool = False
    remote: bool = False
    """The server passes prompts on to a cloud, so this model is used only when named."""
    api_key: str = field(default="", repr=False)

    def __str__(self) -> str:
        context = f"{self.context_tokens or ASSUMED_CONTEXT_TOKENS:,} tokens of context"
        return f"{self.name} on {self.server}, {context}{'' if self.context_tokens else ' assumed'}"
