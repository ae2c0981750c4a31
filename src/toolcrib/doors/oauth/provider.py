"""What the SDK's OAuth routes leave to us: storage, and the owner's consent."""

import secrets
import time
from dataclasses import dataclass

from mcp.server.auth.provider import (
    AccessToken,
    AuthorizationCode,
    AuthorizationParams,
    AuthorizeError,
    OAuthAuthorizationServerProvider,
    RefreshToken,
    RegistrationError,
    TokenError,
    construct_redirect_uri,
)
from mcp.shared.auth import OAuthClientInformationFull, OAuthToken

from toolcrib.doors.oauth.clients import Client
from toolcrib.guard.sign_ins import WAIT_SECONDS, Consent, SignIns
from toolcrib.guard.tokens import Token, Tokens
from toolcrib.store.database import Database
from toolcrib.text.display import one_line

ACCESS_SECONDS = 3600
MAX_UNUSED_CLIENTS = 500
MAX_WAITING = 500
_LARGEST_CLIENT = 10_000
_CODE_SECONDS = 120


@dataclass(frozen=True)
class Waiting:
    code: str
    """What the owner types."""
    description: str
    client: OAuthClientInformationFull
    params: AuthorizationParams
    until: float


class ConsentedCode(AuthorizationCode):
    consent: Consent


class Provider(OAuthAuthorizationServerProvider[ConsentedCode, RefreshToken, AccessToken]):
    def __init__(self, database: Database, url: str) -> None:
        self._database = database
        self._url = url
        self._tokens = Tokens(database)
        self._sign_ins = SignIns(database)
        self._waiting: dict[str, Waiting] = {}
        self._codes: dict[str, ConsentedCode] = {}

    async def get_client(self, client_id: str) -> OAuthClientInformationFull | None:
        sql = "SELECT details FROM oauth_clients WHERE id = ?"
        details = self._database.value(sql, (client_id,))
        return Client.model_validate_json(details) if details else None

    async def register_client(self, client_info: OAuthClientInformationFull) -> None:
        details = client_info.model_dump_json(exclude_none=True)
        if len(details) > _LARGEST_CLIENT:
            raise RegistrationError("invalid_client_metadata", "The metadata is too large.")
        number = self._database.value(
            "INSERT INTO oauth_clients (id, details) VALUES (?, ?) RETURNING number",
            (client_info.client_id, details),
        )
        # Anyone can register, so those whom the owner never let in make way.
        self._database.run(
            "DELETE FROM oauth_clients WHERE number <= ? "
            "AND id NOT IN (SELECT client FROM tokens WHERE client IS NOT NULL)",
            (number - MAX_UNUSED_CLIENTS,),
        )

    async def authorize(
        self, client: OAuthClientInformationFull, params: AuthorizationParams
    ) -> str:
        if params.resource and params.resource.rstrip("/") not in (self._url, f"{self._url}/mcp"):
            raise AuthorizeError("invalid_target", "That resource is not this server.")
        now = time.time()
        self._waiting = {key: each for key, each in self._waiting.items() if each.until > now}
        if len(self._waiting) >= MAX_WAITING:
            raise AuthorizeError("temporarily_unavailable", "Too many sign-ins are waiting.")
        destination = params.redirect_uri.host or params.redirect_uri.scheme
        description = f"{one_line(client.client_name or 'A client', 60)} at {destination}"
        ticket, code = secrets.token_urlsafe(24), self._sign_ins.start(description)
        self._waiting[ticket] = Waiting(code, description, client, params, now + WAIT_SECONDS)
        return f"{self._url}/consent?ticket={ticket}"

    def waiting(self, ticket: str) -> Waiting | None:
        waiting = self._waiting.get(ticket)
        return waiting if waiting and waiting.until > time.time() else None

    def way_back(self, ticket: str) -> str | None:
        """Once the owner has consented, the client's URL with its authorization code."""
        waiting = self._waiting[ticket]
        if (consent := self._sign_ins.take_consent(waiting.code)) is None:
            return None
        del self._waiting[ticket]
        params, code = waiting.params, secrets.token_urlsafe(32)
        self._codes[code] = ConsentedCode(
            **params.model_dump(exclude={"state", "scopes"}),
            code=code,
            scopes=params.scopes or [],
            expires_at=time.time() + _CODE_SECONDS,
            client_id=waiting.client.client_id,
            consent=consent,
        )
        return construct_redirect_uri(str(params.redirect_uri), code=code, state=params.state)

    async def load_authorization_code(
        self, client: OAuthClientInformationFull, authorization_code: str
    ) -> ConsentedCode | None:
        return self._codes.pop(authorization_code, None)

    async def exchange_authorization_code(
        self, client: OAuthClientInformationFull, authorization_code: ConsentedCode
    ) -> OAuthToken:
        consent, name = authorization_code.consent, one_line(client.client_name or "OAuth", 60)
        token, _ = self._tokens.create(name, consent.limits, consent.seconds, client.client_id)
        # A refresh may name these again.
        scopes = dict.fromkeys([*(client.scope or "").split(), *authorization_code.scopes])
        client.scope = " ".join(scopes) or None
        details = client.model_dump_json(exclude_none=True)
        self._database.run(
            "UPDATE oauth_clients SET details = ? WHERE id = ?", (details, client.client_id)
        )
        return self._renewed(token)

    async def load_refresh_token(
        self, client: OAuthClientInformationFull, refresh_token: str
    ) -> RefreshToken | None:
        token = self._tokens.find_by_refresh(refresh_token)
        if token is None or token.client is None:
            return None
        scopes = (client.scope or "").split()
        return RefreshToken(token=refresh_token, client_id=token.client, scopes=scopes)

    async def exchange_refresh_token(
        self, client: OAuthClientInformationFull, refresh_token: RefreshToken, scopes: list[str]
    ) -> OAuthToken:
        if (token := self._tokens.find_by_refresh(refresh_token.token)) is None:
            raise TokenError("invalid_grant", "The token has been revoked.")
        return self._renewed(token)

    async def load_access_token(self, token: str) -> AccessToken | None:
        found = self._tokens.find(token)
        if found is None or found.client is None:
            return None
        return AccessToken(token=token, client_id=found.client, scopes=[])

    async def revoke_token(self, token: AccessToken | RefreshToken) -> None:
        if found := self._tokens.find(token.token) or self._tokens.find_by_refresh(token.token):
            self._tokens.revoke(found)

    def _renewed(self, token: Token) -> OAuthToken:
        access, refresh = self._tokens.renew(token, ACCESS_SECONDS)
        return OAuthToken(access_token=access, refresh_token=refresh, expires_in=ACCESS_SECONDS)
