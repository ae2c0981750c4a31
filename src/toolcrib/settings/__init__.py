"""Settings: defaults, then the owner's file, then the environment, then flags.

Nothing is read from the current folder, because a workspace's files must not change settings.
"""

# ruff: noqa: RUF009  # _about returns a dataclass field.

import os
import tomllib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Annotated, Any, Literal, get_type_hints
from urllib.parse import urlsplit

import platformdirs
from msgspec import Meta

from toolcrib.errors import SetupError
from toolcrib.settings import studio
from toolcrib.text.lists import split_list
from toolcrib.text.wording import did_you_mean
from toolcrib.values import ValueType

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

# The LM Studio Agent Toolkit's variables. A TOOLCRIB_ variable wins over these.
_TOOLKIT_VARIABLES = {
    "FLASK_HOST": "host",
    "FLASK_PORT": "port",
    "MAX_CONTENT_LENGTH": "summary_part_characters",
    "REQUEST_TIMEOUT": "web_timeout",
    "SUMMARY_TEMPERATURE": "summary_temperature",
    "SUMMARY_MAX_TOKENS": "summary_max_tokens",
}


def home_folder() -> Path:
    named = os.environ.get("TOOLCRIB_HOME")
    home = Path(named).expanduser() if named else platformdirs.user_data_path("toolcrib", False)
    return home.resolve()


def settings_file(home: Path) -> Path:
    return home / "settings.toml"


def load_settings(**flags: Any) -> Settings:
    """The settings in force. Flags that are None or empty were not given."""
    home = home_folder()
    saved = _from_file(settings_file(home))
    given = _from_environment(os.environ)
    for name, value in flags.items():
        if value not in (None, ()):
            given[name] = convert_setting(name, value, "the command line")
    servers = {urlsplit(each["model_url"])[:2] for each in (saved, given) if "model_url" in each}
    if len(servers) > 1:
        saved.pop("model_api_key", None)  # It was saved for another server.
    roots = given.get("roots") or _default_roots(saved.get("roots", ()))
    absolute_roots = tuple(os.path.realpath(os.path.expanduser(root)) for root in roots)
    return Settings(home=home, **{**saved, **given, "roots": absolute_roots})


def require_setting(name: str, source: str) -> None:
    if name not in PURPOSES:
        hint = studio.advice(name) or did_you_mean(name, PURPOSES)
        raise SetupError(f"There is no setting {name!r} (in {source}).{hint}")


def convert_setting(name: str, value: Any, source: str) -> Any:
    if name in studio.COUNTERPARTS:
        _from_studio({name: value}, source)
        return value
    require_setting(name, source)
    value_type = ValueType.of(get_type_hints(Settings, include_extras=True)[name])
    if isinstance(value, str) and value_type.schema["type"] == "array":
        if name != "roots":
            value = split_list(value)
        elif value[:2] != '["':
            value = [item.strip() for item in value.split(os.pathsep) if item.strip()]
    try:
        return value_type.convert(value)
    except ValueError as error:
        raise SetupError(f"The setting {name} (in {source}) {error}.") from None


def _default_roots(saved: tuple[str, ...]) -> tuple[str, ...]:
    """Hosts often start a server in / or the home folder, which is far too much to hand over."""
    here, home = Path.cwd().resolve(), Path.home().resolve()
    if not home.is_relative_to(here) and here != here.parent:
        return (str(here),)
    if saved:
        return saved
    (home / "toolcrib").mkdir(exist_ok=True)
    return (str(home / "toolcrib"),)


def _from_file(path: Path) -> dict[str, Any]:
    try:
        saved = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except ValueError as error:
        raise SetupError(f"{path} is not valid TOML: {error}") from None
    theirs = {name: saved.pop(name) for name in studio.COUNTERPARTS if name in saved}
    ours = {name: convert_setting(name, value, str(path)) for name, value in saved.items()}
    return _merged([_from_studio(theirs, str(path)), ours])


def _from_studio(theirs: dict[str, Any], source: str) -> dict[str, Any]:
    return _merged(
        {name: convert_setting(name, value, f"{source}, as {their_name}")}
        for their_name, name, value in studio.translated(theirs, source)
    )


def _merged(parts: Iterable[dict[str, Any]]) -> dict[str, Any]:
    """A later value wins, but lists add up, so that no rule is lost."""
    merged: dict[str, Any] = {}
    for part in parts:
        for name, value in part.items():
            merged[name] = merged.get(name, ()) + value if isinstance(value, tuple) else value
    return merged


def _from_environment(environment: Mapping[str, str]) -> dict[str, Any]:
    values = _toolkit_model(environment)
    for variable, name in _TOOLKIT_VARIABLES.items():
        # These names are common, so a value of another form is another program's.
        with suppress(SetupError):
            if environment.get(variable):
                values[name] = convert_setting(name, environment[variable], variable)
    for name in PURPOSES:
        if environment.get(variable := f"TOOLCRIB_{name.upper()}"):
            values[name] = convert_setting(name, environment[variable], variable)
    return values


def _toolkit_model(environment: Mapping[str, str]) -> dict[str, Any]:
    if environment.get("LLM_PROVIDER") == "litellm":
        # Without a proxy's URL, the named model is missing, and asking it says so.
        url, model = environment.get("LITELLM_API_BASE"), environment.get("LITELLM_MODEL")
    else:
        url, model = environment.get("LM_STUDIO_URL"), environment.get("LM_STUDIO_MODEL")
        host, port = environment.get("LM_STUDIO_HOST"), environment.get("LM_STUDIO_PORT")
        if not url and (host or port):
            url = f"http://{host or 'localhost'}:{port or 1234}/v1"
    # "local-model" is that toolkit's word for whichever model is loaded.
    values = {"model_url": url, "model": None if model == "local-model" else model}
    return {name: value for name, value in values.items() if value}
