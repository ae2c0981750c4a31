"""Which key a request carries, and where."""

import re
from dataclasses import dataclass

from toolcrib.core.context import Context
from toolcrib.errors import ToolError
from toolcrib.guard.env_files import secret_name
from toolcrib.guard.secrets import MASK, SECRET_REFERENCE, reference_to
from toolcrib.guard.web_urls import host_and_port, parse_url
from toolcrib.text.wording import listed
from toolcrib.tools.api.operations import BEARER, Api, KeyPlace

_USUAL_PLACES = [
    BEARER,
    KeyPlace("header", "X-API-Key"),
    KeyPlace("header", "Authorization", "ApiKey "),
]
_KEY_NAME = re.compile(r"key|token|(?:^|_)pat(?:_|$)")
_OTHER_NAME = re.compile(r"webhook|publishable|public|_(?:id|ur[il]|host|user|name|region)$")


@dataclass(frozen=True)
class Keys:
    given: str = ""
    offered: str = ""
    """From a system message, which names a service but no host."""
    allows_http: bool = False
    """The caller named a plain http address, so no spec has chosen that for the key."""

    @property
    def typed(self) -> list[str]:
        """Values that the guard doesn't know, and so doesn't mask."""
        return [
            key for key in (self.given, self.offered) if key and not SECRET_REFERENCE.search(key)
        ]

    def for_host(self, context: Context, base: str) -> str:
        """A value, a reference that the guard fills in for a bound host only, or nothing."""
        if MASK in self.given:
            raise ToolError(f"{MASK} is not a key. Leave key out, or give {reference_to('NAME')}.")
        names = context.web.secrets_for(base)
        if secret_name(self.given) in names:
            return reference_to(secret_name(self.given))
        key = self.given or _stored(names) or self.offered
        if key in self.typed and base.startswith("http:") and not self.allows_http:
            raise ToolError(
                f"The docs name {base}, where anyone on the way could read the key. "
                "Give the address that you mean as endpoint."
            )
        if key and key == self.offered:
            host = host_and_port(parse_url(base))
            summary = f"Send the key from the system message to {host}"
            context.require_outside(f"system message's key to {host}", summary)
        return key


def places_for(api: Api, key: str) -> list[KeyPlace]:
    """Where to try the key, in order."""
    if not api.key_places:
        return _USUAL_PLACES
    first = api.key_places[0]
    if ":" in key and not SECRET_REFERENCE.search(key) and KeyPlace("basic") in api.key_places:
        first = KeyPlace("basic")
    # Many specs name the Authorization header and leave out the word before the key.
    return [first, BEARER] if first == KeyPlace("header", "Authorization") else [first]


def _stored(names: list[str]) -> str:
    names = [name for name in names if not _OTHER_NAME.search(name)]
    names = [name for name in names if _KEY_NAME.search(name)] or names
    references = list(map(reference_to, names))
    if len(references) > 1:
        raise ToolError(f"Several keys suit this host. Give one as key: {listed(references)}.")
    return "".join(references)
