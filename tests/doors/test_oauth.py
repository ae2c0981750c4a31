import asyncio
import re
from urllib.parse import parse_qs, urlsplit

import httpx2
from mcp import Client
from mcp.client.auth import OAuthClientProvider
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import AuthorizationCodeResult, OAuthClientMetadata

from support.processes import cli_json, run_cli

CALLBACK = "https://chat.example/callback"


class Connector:
    """The SDK's OAuth client, with an owner who reads the consent page and allows it."""

    def __init__(self, server, *limits):
        self.url, self.limits = server.url, limits
        self.tokens = self.client_info = self.query = None

    async def get_tokens(self):
        return self.tokens

    async def set_tokens(self, tokens):
        self.tokens = tokens

    async def get_client_info(self):
        return self.client_info

    async def set_client_info(self, client_info):
        self.client_info = client_info

    async def open_browser(self, url):
        with httpx2.Client(trust_env=False) as browser:
            consent_url = browser.get(url).headers["location"]
            page = browser.get(consent_url).text
            assert "&lt;b&gt;Chat at chat.example" in page
            assert browser.get(consent_url).status_code == 200
            run_cli("token", "allow", re.search(r"token allow (\w+)", page)[1], *self.limits)
            self.query = parse_qs(urlsplit(browser.get(consent_url).headers["location"]).query)
            assert browser.get(consent_url).status_code == 404

    async def read_callback(self):
        return AuthorizationCodeResult(code=self.query["code"][0], state=self.query["state"][0])

    async def call(self, tool, **arguments):
        metadata = OAuthClientMetadata(client_name="<b>Chat", redirect_uris=[CALLBACK])
        mcp_url = f"{self.url}/mcp"
        auth = OAuthClientProvider(mcp_url, metadata, self, self.open_browser, self.read_callback)
        async with (
            httpx2.AsyncClient(auth=auth, trust_env=False) as http,
            Client(streamable_http_client(mcp_url, http_client=http)) as client,
        ):
            return await client.call_tool(tool, arguments)

    def refresh(self, refresh_token):
        form = self.client_info.model_dump(include={"client_id", "client_secret"})
        form |= {"grant_type": "refresh_token", "refresh_token": refresh_token}
        return httpx2.post(f"{self.url}/token", data=form, trust_env=False)


def test_a_connector_gets_what_the_owner_allowed_until_revoked(serve):
    connector = Connector(serve(), "--mode", "read-only")
    result = asyncio.run(connector.call("file_write", path="a.txt", content="x"))
    assert "read-only" in result.content[0].text
    renewed = connector.refresh(connector.tokens.refresh_token).json()
    assert connector.refresh(connector.tokens.refresh_token).status_code == 400
    [token] = cli_json("token", "list")
    run_cli("token", "revoke", token["id"])
    assert connector.refresh(renewed["refresh_token"]).status_code == 400


def test_a_code_that_no_page_showed_allows_nothing():
    done = run_cli("token", "allow", "BCDFGHJK")
    assert (done.returncode, cli_json("token", "list")) == (1, [])
