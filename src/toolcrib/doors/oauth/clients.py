"""A registered client, where the SDK is stricter than real clients can bear."""

from mcp.shared.auth import OAuthClientInformationFull
from pydantic import AnyUrl

_LOOPBACK = ("127.0.0.1", "[::1]", "localhost")


class Client(OAuthClientInformationFull):
    def validate_scope(self, requested_scope: str | None) -> list[str] | None:
        """Clients ask for scopes that they never registered. None grants anything here."""
        return requested_scope.split() if requested_scope else None

    def validate_redirect_uri(self, redirect_uri: AnyUrl | None) -> AnyUrl:
        """A desktop program listens on whichever port is free (RFC 8252, section 7.3)."""
        if redirect_uri and redirect_uri.host in _LOOPBACK:
            registered = map(_without_port, self.redirect_uris or [])
            if _without_port(redirect_uri) in registered:
                return redirect_uri
        return super().validate_redirect_uri(redirect_uri)


def _without_port(url: AnyUrl) -> tuple[str | None, ...]:
    return url.scheme, url.username, url.host, url.path, url.query, url.fragment
