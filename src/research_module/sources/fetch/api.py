"""A search or scholarly service. Its address comes from us or the user, so it needs no guard."""

import asyncio
import json
import time
from collections.abc import Mapping
from dataclasses import dataclass, field

import httpx
from pydantic import BaseModel, ConfigDict, JsonValue, ValidationError

from research_module.contracts.config import ResearchModuleConfig
from research_module.contracts.errors import InputError, ServiceError, ServiceFault
from research_module.sources.fetch import wire
from research_module.sources.fetch.network import Network
from research_module.sources.fetch.urls import parse_web_url
from research_module.sources.fetch.waiting import Pace

NO_NETWORK_STEP = "Check the network, or research your own files with --source PATH."
_CONNECT_SECONDS = 2.5
_DOWN_SECONDS = 60.0


@dataclass(frozen=True, kw_only=True)
class Service:
    name: str
    base_url: str
    at_once: int = 4
    gap_seconds: float = 0.0  # the public service's rule; another endpoint is not held to it
    seconds: float = 20.0
    daily_budget: bool = False
    key_variable: str = ""
    key_header: str = "authorization"
    # What a status means here, where that is unusual, and what to do about it.
    statuses: Mapping[int, tuple[ServiceFault, str]] = field(
        default_factory=dict[int, tuple[ServiceFault, str]]
    )


class Shape(BaseModel):
    """The part of a service's reply that we read."""

    model_config = ConfigDict(extra="ignore", defer_build=True)


def read_shape[T: Shape](shape: type[T], raw: JsonValue, service: str) -> T:
    try:
        return shape.model_validate(raw)
    except ValidationError as error:
        raise unexpected_reply(service) from error


def unexpected_reply(service: str) -> ServiceError:
    cause = f"The reply from {service} is not in its API's format"
    return ServiceError("invalid_reply", cause, "Check the address configured for it.")


class _NeverAnswered(ServiceError):
    """Most likely there is no network, and waiting to retry would only delay saying so."""

    @property
    def retryable(self) -> bool:
        return False


class Api:
    """Keeps no connection between calls, so there is nothing to close."""

    def __init__(
        self, service: Service, config: ResearchModuleConfig, env: Mapping[str, str]
    ) -> None:
        self.name = service.name
        self.base_url = config.endpoints.get(service.name, service.base_url).rstrip("/")
        if parse_web_url(self.base_url) is None:
            raise InputError(
                f"The address configured for {service.name} is not an http or https URL",
                "Give it in full, such as http://localhost:8080.",
            )
        self.is_default = service.name not in config.endpoints
        self._service = service
        self._key = env.get(service.key_variable, "").strip()
        self._headers = wire.common_headers(config.contact_email)
        if self._key:
            bearer = "Bearer " if service.key_header == "authorization" else ""
            self._headers[service.key_header] = bearer + self._key
        self._turn = asyncio.Semaphore(service.at_once)
        self._probe = asyncio.Lock()
        self._pace = Pace()
        self._has_answered = False
        self._down: tuple[float, ServiceError] | None = None

    async def request(
        self, url: str, *, params: Mapping[str, str | int] | None = None, body: JsonValue = None
    ) -> JsonValue:
        """One GET, or POST when there is a body. A reply that is not JSON comes back as text."""
        # Until the service has answered once, one request finds out for all whether it is there.
        async with self._probe:
            if not self._has_answered:
                return await self._attempt(url, params, body)
        return await self._attempt(url, params, body)

    async def _attempt(
        self, url: str, params: Mapping[str, str | int] | None, body: JsonValue
    ) -> JsonValue:
        async with self._turn:
            if self._down and time.monotonic() < self._down[0]:
                raise self._down[1]
            await self._pace.wait(self._service.gap_seconds if self.is_default else 0.0)
            try:
                response, text = await self._send(url, params, body)
            except ServiceError as error:
                if error.fault not in ("unreachable", "timeout"):
                    raise
                raise self._silence(error) from error
        self._has_answered, self._down = True, None
        if not response.is_success:
            raise self._refusal(response, text)
        try:
            # A snippet cut inside an emoji holds half a character, which no file can store.
            mended = json.dumps(json.loads(text), ensure_ascii=False).encode("utf-8", "replace")
        except ValueError:
            return text
        return json.loads(mended)

    async def _send(
        self, url: str, params: Mapping[str, str | int] | None, body: JsonValue
    ) -> tuple[httpx.Response, str]:
        client = httpx.AsyncClient(
            transport=Network(None, idle_connections=0),
            timeout=httpx.Timeout(None, connect=_CONNECT_SECONDS),
            follow_redirects=not self._key,  # a key goes to its own service only
            trust_env=False,
        )
        method = "GET" if body is None else "POST"
        async with (
            client,
            wire.exchange(self.name, self._service.seconds),
            client.stream(method, url, params=params, json=body, headers=self._headers) as response,
        ):
            content = await wire.read_body(response, wire.MAX_BYTES)
        return response, content.decode("utf-8", "replace")

    def _silence(self, error: ServiceError) -> ServiceError:
        kind = ServiceError if self._has_answered else _NeverAnswered
        if not self._has_answered:
            unsent = _NeverAnswered(error.fault, error.cause, NO_NETWORK_STEP)
            self._down = (time.monotonic() + _DOWN_SECONDS, unsent)
        return kind(error.fault, error.cause, NO_NETWORK_STEP, maybe_billed=error.maybe_billed)

    def _refusal(self, response: httpx.Response, text: str) -> ServiceError:
        status = response.status_code
        fault, next_step = self._meaning(response)
        if self._key:
            text = text.replace(self._key, "[key]")
        detail = "" if text.lstrip().startswith("<") else " ".join(text.split())[:200]
        cause = f"{self.name} answered HTTP {status}" + (f": {detail}" if detail else "")
        return ServiceError(fault, cause, next_step, retry_after=wire.retry_after(response.headers))

    def _meaning(self, response: httpx.Response) -> tuple[ServiceFault, str]:
        status, service = response.status_code, self._service
        if status in service.statuses:
            return service.statuses[status]
        if self._key and status in (401, 403):
            return "auth", f"Check {service.key_variable}."
        if status == 429 and service.daily_budget and _is_spent(response.headers):
            return "quota", f"Its daily budget is spent. Wait, or set {service.key_variable}."
        return wire.fault_of(status), ""


def _is_spent(headers: httpx.Headers) -> bool:
    return headers.get("x-ratelimit-remaining") == "0"
