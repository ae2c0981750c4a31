"""A tool's only way to the network."""

import math
import time
from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from itertools import filterfalse

import httpx2

from toolcrib.errors import Refused, SetupError, ToolError
from toolcrib.guard import addresses
from toolcrib.guard.conversation import Conversation
from toolcrib.guard.leaks import Leaks
from toolcrib.guard.outgoing import Outgoing
from toolcrib.guard.owner_secrets import OwnerSecrets, Secret
from toolcrib.guard.permit import ApprovalNeeded, Permit
from toolcrib.guard.policy import Kind, Need
from toolcrib.guard.proxy import Proxy
from toolcrib.guard.secrets import Redactor
from toolcrib.guard.sent_secrets import redacted, value_of, without_secrets
from toolcrib.guard.transport import Page, Receiver, Transport
from toolcrib.guard.web_urls import (
    host_and_port,
    host_of,
    is_among,
    is_same_origin,
    parse_or_none,
    parse_url,
    port_of,
)
from toolcrib.settings import Settings
from toolcrib.text.urls import find_urls
from toolcrib.text.wording import listed

MAX_REDIRECTS = 10


class Web:
    def __init__(self, settings: Settings, permit: Permit, conversation: Conversation) -> None:
        self.settings = settings
        self.permit = permit
        self.conversation = conversation
        self._secrets = OwnerSecrets(settings, permit.grants)
        self._has_acted = False
        self._leaks = Leaks(conversation)
        self._private_hosts: set[str] = set()
        """Those that the owner has approved for this call."""

    def get(self, address: str, headers: Mapping[str, str] | None = None) -> Page:
        return self.request("GET", address, headers)

    def request(
        self, method: str, address: str, headers: Mapping[str, str] | None = None, body: bytes = b""
    ) -> Page:
        """Send a request. Anything but a read is asked first, and its redirect is not followed.

        A header, a query value or the URL's login may name a secret, as `reference_to` words it.
        Headers and secrets go to the request's own origin only, and no secret comes back.
        """
        return self._request(Outgoing.checked(method, address, headers or {}, body))

    def query(self, address: str, headers: Mapping[str, str], body: bytes) -> Page:
        """A POST that the tool knows to change nothing, such as a search. It counts as a read."""
        request = Outgoing.checked("POST", address, headers, body)
        return self._request(replace(request, is_query=True))

    def sign_in(self, address: str, form: Mapping[str, str]) -> Page:
        """POST a login form whose values may name secrets. Never for an address of the model's."""
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        request = Outgoing.checked("POST", address, headers, b"")
        return self._request(replace(request, form=tuple(form.items()), is_query=True))

    def stream(
        self, address: str, receiver: Receiver, headers: Mapping[str, str], deadline: float
    ) -> Page:
        """A GET whose body goes to `receiver`, which bounds its size.

        `headers` are the tool's own, such as Range: they hold nothing of the model's.
        """
        request = self._admitted(address)
        found = self._checked_addresses(request.url, str(request.url))
        request = replace(request, headers=headers).filled({})
        return self._send(request, found, [], Transport(self.settings, receiver, deadline))

    def admit(self, address: str) -> str:
        """Check `address` as a fetch would, for another client to fetch. Returns it in full."""
        url = self._admitted(address).url
        self._checked_addresses(url, str(url))
        return str(url)

    def admit_with_fragment(self, address: str) -> str:
        """Like `admit`, for a browser, in which a page's scripts can read what follows the #."""
        address, conversation = address.strip(), self.conversation
        fragment = address.partition("#")[2]
        is_supplied = address in conversation.typed_urls or address in conversation.seen_urls.copy()
        if fragment and not is_supplied:
            self.admit_text(address, fragment)
        return self.admit(address) + (f"#{fragment}" if fragment else "")

    def admit_for_service(self, address: str) -> str:
        """Like `admit`, where a remote service will look the host up and fetch from it."""
        return str(self._admitted(address).url)

    def admit_text(self, address: str, text: str) -> None:
        """Call before the model's own words reach a page by another client, such as a form's."""
        url = parse_url(address)
        if not self.conversation.read_private_data:
            return
        self._leaks.note_text(text)
        if not is_among(url, self.settings.allow_hosts):
            summary = (
                f"Give {host_of(url)} text that the model wrote after it had read private data"
            )
            self._require(Need(Kind.UNSEEN_URL, host_of(url), summary, text))

    def proxy(self, address: str) -> Proxy:
        """For a library that is about to fetch `address` itself. See `guard.proxy`."""
        self.admit(address)
        return Proxy(self.reachable_addresses)

    def reachable_addresses(self, url: httpx2.URL) -> list[str]:
        return self._checked_addresses(url, host_and_port(url))

    def service_address(self, name: str) -> str | None:
        """Where the owner's setting `services` puts a service."""
        for entry in self.settings.services:
            known, equals, address = entry.partition("=")
            if not equals or "://" not in address or not parse_or_none(address):
                raise SetupError("Each entry of the setting services is NAME=http(s)://HOST.")
            if known.strip().lower() == name:
                return address.strip().rstrip("/")
        return None

    def for_service(self, name: str) -> "Web":
        """A way out on which the host that the owner gave for a service counts as allowed."""
        address = self.service_address(name)
        hosts = [host_and_port(parse_url(address))] if address else []
        settings = replace(self.settings, allow_hosts=(*self.settings.allow_hosts, *hosts))
        return Web(settings, self.permit, self.conversation)

    def until(self, deadline: float) -> "Web":
        """A way out whose next fetch ends by `deadline`, a time on the monotonic clock."""
        seconds = min(max(math.ceil(deadline - time.monotonic()), 1), self.settings.web_timeout)
        hurried = copy(self)
        hurried.settings = replace(self.settings, web_timeout=seconds)
        return hurried

    def get_linked(self, address: str, deadline: float) -> Page | None:
        """Fetch what a page refers to. None if that fails or would need the owner's leave."""
        if time.monotonic() >= deadline:
            return None
        self.note_links(address)
        try:
            return self.until(deadline).get(address)
        except (ApprovalNeeded, ToolError):
            return None

    def continue_from(self, earlier: "Web") -> None:
        """For a page that stays open: it keeps its leave, and can echo what it was given."""
        self._private_hosts |= earlier._private_hosts
        self._leaks.continue_from(earlier._leaks)

    def has_secret(self, name: str) -> bool:
        return name in self._secrets.all()

    def is_bound(self, name: str, address: str) -> bool:
        secret = self._secrets.all().get(name)
        return secret is not None and is_among(parse_url(address), self._secrets.hosts(secret))

    def _admitted(self, address: str) -> Outgoing:
        request = Outgoing.checked("GET", address, {}, b"")
        if request.secret_names or not request.only_reads:
            raise ToolError("Only http_request sends a secret or a method override.")
        self._leaks.note_request(request)
        self._check_for_leak(request)
        return request

    def _request(self, request: Outgoing) -> Page:
        secrets = {name: self._secrets.find(name) for name in request.secret_names}
        self._leaks.note_request(request)
        if not request.only_reads:
            scope = f"{request.method} {host_and_port(request.url)}"
            summary = f"Send {request.method} {request.url}, which can't be undone"
            self._require(Need(Kind.OUTSIDE, scope, summary, request.shown))
        elif not secrets:  # A host that may have a secret is one that the owner has approved.
            self._check_for_leak(request)
        for secret in secrets.values():
            self._check_binding(secret, request)
        found = self._checked_addresses(request.url, str(request.url))
        if secrets and request.url.scheme == "http" and any(map(addresses.is_public, found)):
            raise Refused("Refused: over plain http anyone on the way could read it. Use https.")
        values = {name: value_of(secret) for name, secret in secrets.items()}
        self.conversation.read_private_data |= bool(secrets)
        self._has_acted |= not request.only_reads
        transport = Transport(self.settings)
        return self._send(request.filled(values), found, list(values.values()), transport)

    def secrets_for(self, address: str) -> list[str]:
        """Names of the secrets bound to this host, else of unbound ones named after it."""
        url = parse_url(address)
        hosts = {name: self._secrets.hosts(each) for name, each in self._secrets.all().items()}
        bound = [name for name in hosts if is_among(url, hosts[name])]
        # The label before the last is the one its owner registered: stripe.evil.test is evil's.
        label = url.host.split(".")[-2:][0].replace("-", "_")
        return bound or [name for name in hosts if not hosts[name] and f"_{label}_" in f"_{name}_"]

    def note_links(self, text: str) -> None:
        """Links that a page supplied can't carry private data, so they may be followed unasked."""
        seen = self.conversation.seen_urls
        seen.extend(filterfalse(self._leaks.is_echo, find_urls(text)[: seen.maxlen]))

    def _send(
        self, request: Outgoing, found: list[str], values: list[str], transport: Transport
    ) -> Page:
        redactor, first = Redactor(values), request.url
        # A download's range must reach the mirror that it is sent on to.
        own_headers = dict(request.headers) if transport.receiver else {}
        own_headers.pop("Authorization", None)
        try:
            for _ in range(MAX_REDIRECTS + 1):
                page = transport.exchange(request, found)
                if page.redirect is None or request.body or not request.only_reads:
                    return redacted(page, redactor) if values else page
                url = parse_url(redactor.text(page.redirect), relative_to=request.url)
                if is_same_origin(url, first) and is_same_origin(request.url, first):
                    request = replace(request, url=parse_url(page.redirect, request.url))
                else:
                    request = replace(request, url=without_secrets(url, values), headers={})
                    if self._leaks.is_echo(str(url)):
                        self._check_for_leak(request)
                    request = replace(request, headers=own_headers)
                found = self._checked_addresses(request.url, redactor.text(str(request.url)))
        except ToolError as error:
            raise type(error)(redactor.text(str(error))) from None
        raise ToolError(f"{first.host} redirected more than {MAX_REDIRECTS} times.")

    def _require(self, need: Need) -> None:
        try:
            self.permit.require(need)
        except ApprovalNeeded:
            if not self._has_acted:
                raise
            # An approved call starts anew, which would send the earlier request a second time.
            raise Refused(
                f"One request was sent. This needs a call of its own: {need.summary}."
            ) from None

    def _check_binding(self, secret: Secret, request: Outgoing) -> None:
        hosts, host = self._secrets.hosts(secret), host_and_port(request.url)
        if is_among(request.url, hosts):
            return
        # No question is put, since a look-alike host is made to pass a glance.
        if hosts or self.settings.mode == "read-only":
            where = f"is bound to {listed(hosts)}" if hosts else "is bound to no host"
            raise Refused(
                f"Refused: the secret {secret.name} {where}, so it is not sent to {host}. "
                "Only the owner can change that, with `toolcrib secret bind`."
            )
        self._require(self._secrets.first_use(secret, host, request.shown))

    def _check_for_leak(self, request: Outgoing) -> None:
        """A made-up URL can carry private data out, even in its host name, so this precedes DNS."""
        url = request.url
        if is_among(url, self.settings.allow_hosts) or not self._leaks.may_be_in(request):
            return
        summary = f"Fetch {url}, which the model made up after it had read private data"
        detail = request.shown if request.headers else ""
        self._require(Need(Kind.UNSEEN_URL, host_of(url), summary, detail))

    def _checked_addresses(self, url: httpx2.URL, shown: str) -> list[str]:
        found = addresses.resolve(url.raw_host.decode(), port_of(url))
        if all(map(addresses.is_public, found)) or is_among(url, self.settings.allow_hosts):
            return found
        typed = filter(None, map(parse_or_none, self.conversation.typed_urls))
        if (scope := host_and_port(url)) not in {*map(host_and_port, typed), *self._private_hosts}:
            summary = (
                f"Fetch {shown} from this machine or its network (or use --allow-host {scope})"
            )
            self._require(Need(Kind.PRIVATE_ADDRESS, scope, summary))
            self._private_hosts.add(scope)
        return found
