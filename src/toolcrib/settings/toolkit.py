"""The LM Studio Agent Toolkit's environment variables. A TOOLCRIB_ variable wins over these."""

from collections.abc import Mapping
from typing import Any

VARIABLES = {
    "FLASK_HOST": "host",
    "FLASK_PORT": "port",
    "MAX_CONTENT_LENGTH": "summary_part_characters",
    "REQUEST_TIMEOUT": "web_timeout",
    "SUMMARY_TEMPERATURE": "summary_temperature",
    "SUMMARY_MAX_TOKENS": "summary_max_tokens",
}


def model_settings(environment: Mapping[str, str]) -> dict[str, Any]:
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
