"""Reaches the server. TLS and API keys come from the SDK's own variables and profiles."""

import asyncio
from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import dataclass

from temporalio.api.failure.v1 import Failure
from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest
from temporalio.client import Client
from temporalio.converter import DataConverter, DefaultFailureConverter, PayloadConverter
from temporalio.envconfig import ClientConfigProfile
from temporalio.exceptions import FailureError
from temporalio.runtime import LoggingConfig, Runtime, TelemetryConfig, TelemetryFilter
from temporalio.service import RPCError, RPCStatusCode

from research_module.api.configuration import Setup
from research_module.contracts.errors import InputError, ResearchError, ServiceError

_DEFAULT_ADDRESS = "localhost:7233"
_CONNECT_SECONDS = 15
_CREDENTIALS = "Check TEMPORAL_API_KEY and the TEMPORAL_TLS_* variables."


@dataclass(frozen=True)
class Cluster:
    client: Client
    address: str
    task_queue: str

    def __str__(self) -> str:
        return f"queue {self.task_queue} of namespace {self.client.namespace} at {self.address}"


class _BareFailures(DefaultFailureConverter):
    """A stack trace names paths, and an unforeseen error's text may quote anything."""

    def to_failure(
        self, exception: BaseException, payload_converter: PayloadConverter, failure: Failure
    ) -> None:
        super().to_failure(exception, payload_converter, failure)
        failure.stack_trace = ""
        if not isinstance(exception, FailureError):
            failure.message = "The worker's log has the cause"


async def connect(setup: Setup) -> Cluster:
    config = setup.config
    try:
        options = ClientConfigProfile.load(override_env_vars=setup.env).to_client_connect_config()
    except (RuntimeError, OSError, ValueError) as error:
        raise InputError(f"Temporal's own configuration is wrong: {_gist(error)}") from None
    address = config.temporal_address or options.get("target_host") or _DEFAULT_ADDRESS
    namespace = config.temporal_namespace or options.get("namespace") or "default"
    _check_address(address)
    options["target_host"], options["namespace"] = address, namespace
    try:
        with server_errors(address):
            async with asyncio.timeout(_CONNECT_SECONDS):
                client = await Client.connect(
                    **options,
                    data_converter=DataConverter(failure_converter_class=_BareFailures),
                    runtime=_quiet_runtime(),
                )
                await _require_namespace(client)
    except ValueError as error:
        raise InputError(f"Cannot use Temporal at {address}: {error}", _CREDENTIALS) from None
    except (RuntimeError, TimeoutError) as error:
        raise _unreachable(address, _gist(error) or "no answer") from None
    return Cluster(client, address, config.temporal_task_queue)


@contextmanager
def server_errors(address: str) -> Generator[None]:
    try:
        yield
    except RPCError as error:
        raise _explained(error, address) from None


def _explained(error: RPCError, address: str) -> ResearchError:
    refused = f"Temporal at {address} refused the request: {error.message}"
    if error.status in (RPCStatusCode.UNAUTHENTICATED, RPCStatusCode.PERMISSION_DENIED):
        return ServiceError("auth", refused, _CREDENTIALS)
    if error.status in (RPCStatusCode.INVALID_ARGUMENT, RPCStatusCode.NOT_FOUND):
        return InputError(refused, "Check --namespace and --task-queue.")
    return _unreachable(address, error.message)


def _unreachable(address: str, why: str) -> ServiceError:
    return ServiceError(
        "unreachable",
        f"Cannot reach Temporal at {address} ({why})",
        "Check --address, or start a server: temporal server start-dev. "
        "Then repeat this command; nothing is done twice.",
    )


def _quiet_runtime() -> Runtime:
    """The SDK's core would warn of every task that a takeover made stale."""
    logging = LoggingConfig(TelemetryFilter(core_level="ERROR", other_level="ERROR"))
    return Runtime(telemetry=TelemetryConfig(logging=logging))


def _check_address(address: str) -> None:
    host, _, port = address.rpartition(":")
    if not (host and port.isdecimal() and 0 < int(port) < 65536) or set(host) & set("/@ "):
        raise InputError("Temporal's address must be HOST:PORT", f"Such as {_DEFAULT_ADDRESS}.")


async def _require_namespace(client: Client) -> None:
    request = DescribeNamespaceRequest(namespace=client.namespace)
    await client.workflow_service.describe_namespace(request)


def _gist(error: Exception) -> str:
    """The SDK's native core reports a nested structure, whose last message is the cause."""
    text = str(error)
    return text.rpartition('message: "')[2].partition('"')[0] if 'message: "' in text else text
