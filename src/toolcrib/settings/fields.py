"""Every setting, with its type, default and purpose."""

# ruff: noqa: RUF009  # _about returns a dataclass field.

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta

Mode = Literal["read-only", "ask", "workspace", "full"]
Style = Literal["normal", "caveman", "caveman_compress"]
Positive = Annotated[int, Meta(ge=1)]

# LM Studio, Ollama, and llama-server on its newer and older ports.
_LOCAL_MODEL_SERVERS = tuple(f"http://127.0.0.1:{port}" for port in (1234, 11434, 9931, 8080))


def _about(default: Any, purpose: str) -> Any:
    return field(default=default, metadata={"purpose": purpose})


@dataclass(frozen=True)
class Settings:
    home: Path
    roots: tuple[str, ...] = _about((), "Folders that tools may use.")
    mode: Mode = _about("workspace", "What tools may do without asking.")
    profile: str = _about("minimal", "Which tools are listed.")
    profiles: tuple[str, ...] = _about(
        (), "Your own profiles, each NAME=TOOL TOOL…; a tool may be a pattern or a profile."
    )
    tool_requests: bool = _about(True, "A model may add single tools to its conversation's list.")
    tool_inventory: bool = _about(False, "Tell a new conversation the name of every tool.")
    tool_aliases: bool = _about(False, "Answer to Agentic Studio's ax_* names.")
    style: Style = _about("normal", "The caveman styles ask the model for terse replies.")
    style_results: bool = _about(False, "In a caveman style, also shorten the prose in results.")
    allow_hosts: tuple[str, ...] = _about((), "Hosts fetched without asking, as HOST[:PORT].")
    result_tokens: Annotated[int, Meta(ge=200, le=1_000_000)] = _about(
        1000, "Size of one result; in the loop, per 4,096 tokens of context."
    )
    model: str = _about("", "A server's model name, a GGUF file or a hub repository.")
    model_url: str = _about("", "An OpenAI-compatible server, ending in /v1.")
    model_api_key: str = _about("", "The key for model_url. It is sent nowhere else.")
    model_servers: tuple[str, ...] = _about(_LOCAL_MODEL_SERVERS, "Where to look for a server.")
    model_folder: str = _about("", "Where downloaded models are kept; default the user's cache.")
    embedding_model: str = _about(
        "Xenova/all-MiniLM-L6-v2", "Finds tools by meaning: a repository, a full path, or none."
    )
    engine_minutes: Annotated[int, Meta(ge=0)] = _about(
        10, "How long the embedded engine stays loaded after its last use."
    )
    model_timeout: Positive = _about(180, "Seconds that a model may stay silent.")
    context_tokens: Annotated[int, Meta(ge=1024)] | None = _about(
        None, "The model's context; default what its server reports, else 4,096."
    )
    tool_calling: Literal["auto", "native", "guided"] = _about("auto", "How the model calls tools.")
    max_steps: Positive = _about(20, "Tool calls in one request.")
    summary_temperature: Annotated[float, Meta(ge=0, le=2)] = _about(0.0, "For summaries.")
    summary_max_tokens: Positive = _about(500, "The longest summary.")
    summary_part_characters: Annotated[int, Meta(ge=200)] | None = _about(
        None, "Text per model request in a summary; default what fits the context."
    )
    web_timeout: Positive = _about(20, "Seconds for one fetch, redirects included.")
    web_megabytes: Positive = _about(50, "The largest page, after decompression.")
    download_megabytes: Positive = _about(20_000, "The largest download or upload.")
    search_provider: Literal["auto", "keyless", "searxng", "brave", "firecrawl"] = _about(
        "auto", "Who answers web_search; auto takes the first that is set up."
    )
    services: tuple[str, ...] = _about(
        (), "Where services such as searxng, qbittorrent or seerr are, each NAME=URL."
    )
    browser: str = _about("", "A browser's program or endpoint; default Chrome or Chromium.")
    vision_model: str = _about("", "The model that answers questions about images.")
    vision_model_url: str = _about("", "Its server, if not model_url.")
    second_model: str = _about("", "The model that model_ask consults; auto takes any that runs.")
    second_model_url: str = _about("", "Its server, if not model_url.")
    window_approval_minutes: Positive = _about(10, "How long an approval covers one window.")
    databases: tuple[str, ...] = _about((), "Named databases for data_query, each NAME=URL.")
    query_timeout: Positive = _about(20, "Seconds for one SQL query.")
    sandbox: Literal["auto", "bubblewrap", "landlock", "seatbelt", "none"] = _about(
        "auto", "What confines commands. With none, each command is asked first."
    )
    sandbox_readable: tuple[str, ...] = _about((), "More folders that commands may read.")
    command_timeout: Positive = _about(600, "Seconds that a command may run, unless it says.")
    command_megabytes: Positive = _about(16, "Output kept from a command: its start and its end.")
    command_variables: tuple[str, ...] = _about(
        (), "Environment variables that commands get although they look secret."
    )
    allow_commands: tuple[str, ...] = _about((), "Command prefixes that run without asking.")
    ask_commands: tuple[str, ...] = _about((), "Command prefixes that are always asked first.")
    deny_commands: tuple[str, ...] = _about((), "Command prefixes that are refused.")
    other_commands: Literal["allow", "ask", "deny"] = _about(
        "allow", "For commands that no rule names; allow leaves them to the mode."
    )
    allow_tools: tuple[str, ...] = _about((), "Tools that act without asking; * is a wildcard.")
    ask_tools: tuple[str, ...] = _about((), "Tools that are always asked first.")
    deny_tools: tuple[str, ...] = _about((), "Tools that are refused.")
    dry_run: bool = _about(False, "Say what a command would be, and don't run it.")
    programs: tuple[str, ...] = _about((), "Where external programs are, each NAME=PATH.")
    snapshot_megabytes: Positive = _about(1000, "The largest root in which commands can be undone.")
    large_delete_files: Positive = _about(100, "Deleting more files than this is asked first.")
    journal_megabytes: Positive = _about(2000, "Space for undo; the oldest changes go first.")
    journal_days: Positive = _about(30, "How long a change can be undone.")
    host: str = _about("127.0.0.1", "The address that serve binds.")
    port: Annotated[int, Meta(ge=0, le=65535)] = _about(5100, "The port that serve binds.")
    token: str = _about("", "The server's API key; default one made on first run.")


PURPOSES: dict[str, str] = {
    setting.name: setting.metadata["purpose"] for setting in fields(Settings) if setting.metadata
}
SECRET_SETTINGS = ("model_api_key", "token", "databases")
