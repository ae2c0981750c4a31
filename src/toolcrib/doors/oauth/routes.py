"""The SDK's OAuth routes, and our consent page. All of them are open: they are how one signs in."""

from html import escape

from mcp.server.auth.routes import create_auth_routes, create_protected_resource_routes
from mcp.server.auth.settings import AuthSettings, ClientRegistrationOptions, RevocationOptions
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from toolcrib.doors.oauth.provider import Provider
from toolcrib.store.database import Database

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
}
_PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Sign in to toolcrib</title>
<body style="font: 1.1rem/1.5 system-ui; max-width: 34rem; margin: 4rem auto; padding: 0 1rem">
<h1>Sign in to toolcrib</h1>{}"""
_WAITING = """<p><b>{who}</b> wants to use the tools on your computer.</p>
<p>If you started this yourself, run this on that computer:</p>
<pre>toolcrib token allow {code}</pre>
<p>Add <code>--mode read-only</code> or <code>--root DIR</code> to give it less.
This page then goes on by itself.</p>"""


def oauth_routes(database: Database, url: str) -> list[Route]:
    """None where the URL is plain HTTP beyond this machine, which OAuth forbids."""
    provider = Provider(database, url)
    urls = AuthSettings.model_validate(
        {"issuer_url": url, "resource_server_url": f"{url}/mcp", "validate_token_resource": False}
    )
    assert urls.resource_server_url
    try:
        routes = create_auth_routes(
            provider,
            urls.issuer_url,
            client_registration_options=ClientRegistrationOptions(enabled=True),
            revocation_options=RevocationOptions(enabled=True),
        )
    except ValueError:
        return []

    async def consent(request: Request) -> Response:
        ticket = request.query_params.get("ticket", "")
        if (waiting := provider.waiting(ticket)) is None:
            text = "<p>This sign-in has ended. Start it again from your chat.</p>"
            return HTMLResponse(_PAGE.format(text), 404, _HEADERS)
        if way_back := provider.way_back(ticket):
            return RedirectResponse(way_back, 302, _HEADERS)
        text = _WAITING.format(who=escape(waiting.description), code=waiting.code)
        return HTMLResponse(_PAGE.format(text), headers={**_HEADERS, "Refresh": "3"})

    described = create_protected_resource_routes(urls.resource_server_url, [urls.issuer_url])
    return [*routes, *described, Route("/consent", consent)]
