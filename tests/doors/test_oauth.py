import asyncio
import base64
import hashlib
import re
from urllib.parse import parse_qs, urlsplit

import httpx2
from mcp import Client
from mcp.client.auth import OAuthClientProvider
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import AuthorizationCodeResult, OAuthClientMetadata

from support.processes import cli_json, run_cli
from support.site import LOCALLY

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
        with httpx2.Client(**LOCALLY) as browser:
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
            httpx2.AsyncClient(auth=auth, **LOCALLY) as http,
            Client(streamable_http_client(mcp_url, http_client=http)) as client,
        ):
            return await client.call_tool(tool, arguments)

    def refresh(self, refresh_token):
        form = self.client_info.model_dump(include={"client_id", "client_secret"})
        form |= {"grant_type": "refresh_token", "refresh_token": refresh_token}
        return httpx2.post(f"{self.url}/token", data=form, **LOCALLY)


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


def test_a_desktop_program_may_change_its_port_and_name_any_scope(serve):
    challenge = base64.urlsafe_b64encode(hashlib.sha256(b"v" * 43).digest()).decode().rstrip("=")
    known = {"redirect_uris": ["http://127.0.0.1:5/back"], "token_endpoint_auth_method": "none"}
    with httpx2.Client(base_url=serve().url, **LOCALLY) as http:
        form = {"client_id": http.post("/register", json=known).json()["client_id"]}
        form |= {"response_type": "code", "code_challenge": challenge, "scope": "offline_access"}
        for other in ("http://127.0.0.1:6/else", "http://chat.example:5/back"):
            assert http.get("/authorize", params=form | {"redirect_uri": other}).status_code == 400
        form["redirect_uri"] = "http://127.0.0.1:6/back"
        consent_url = http.get("/authorize", params=form).headers["location"]
        run_cli("token", "allow", re.search(r"token allow (\w+)", http.get(consent_url).text)[1])
        [code] = parse_qs(urlsplit(http.get(consent_url).headers["location"]).query)["code"]
        grant = {"grant_type": "authorization_code", "code": code, "code_verifier": "v" * 43}
        refresh_token = http.post("/token", data=form | grant).json()["refresh_token"]
        grant = {"grant_type": "refresh_token", "refresh_token": refresh_token}
        assert http.post("/token", data=form | grant).status_code == 200
