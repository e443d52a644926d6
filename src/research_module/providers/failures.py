"""Turns every vendor's refusals, and every SDK's exceptions, into a ServiceError."""

import re
from collections.abc import Generator
from contextlib import contextmanager
from typing import Any

from research_module.contracts.errors import ResearchError, ServiceError, ServiceFault
from research_module.providers.accounts import Account
from research_module.providers.tree import Tree

# A code in the body says more than the status: a bad key can be a 400, and no credit a 429.
_FAULT_BY_CODE: list[tuple[str, ServiceFault]] = [
    (r"authentication_error|invalid_api_key|API_KEY_(INVALID|EXPIRED)", "auth"),
    (r"insufficient_quota|billing_|credit_balance|(spend|usage)_limit|PerDay", "quota"),
    (r"context_length|context_size|request_too_large", "too_large"),
    (r"model_not_found", "unknown_model"),
    (r"rate_limit|ramp_limit|slow_down", "rate_limit"),
    (r"content_policy|content_filter|invalid_prompt", "refused"),
]
# For the failures that have no code of their own.
_FAULT_BY_MESSAGE: list[tuple[str, ServiceFault]] = [
    (r"credit balance|insufficient (balance|credit)|API usage limits", "quota"),
    (
        r"(prompt|input) is too long|request too large|input token count|maximum context"
        r"|exceeds? .{0,40}context|context (length|window|size|limit)",
        "too_large",
    ),
    (
        r"\bmodel\b.{0,80}(deprecated|retired|no longer available|not found|not exist)"
        r"|not a valid model",
        "unknown_model",
    ),
]
_FAULT_BY_STATUS: dict[int, ServiceFault] = {
    401: "auth",
    402: "quota",
    403: "auth",
    404: "not_found",
    408: "timeout",
    409: "unavailable",
    413: "too_large",
    429: "rate_limit",
}
_GATEWAY_GAVE_UP = (504, 524)
_NEVER_SENT = {"ConnectError", "ConnectTimeout", "ProxyError", "ClientConnectorError"}
_NEXT_STEPS: dict[ServiceFault, str] = {
    "auth": "Check {0.key_variable}, then run `research doctor`.",
    "quota": "Add credit or raise the limit for the key in {0.key_variable}, or use another key.",
    "rate_limit": "Wait a little, or lower --concurrency.",
    "unavailable": "Try again later.",
    "timeout": "Try again later.",
    "unreachable": "Check the network and {0.url_variable}. With no network, research your own "
    "files with --source PATH --offline.",
    "too_large": "Set RESEARCH_CONTEXT_TOKENS to what the model can read.",
    "unknown_model": "Choose another model, with --model or in research.toml.",
    "not_found": "Check {0.url_variable}.",
    "bad_request": "Check the model's id and {0.url_variable} with `research doctor`.",
    "refused": "Reword the topic, or choose another model with --model.",
    "job_lost": "Try again later.",
}


def failure(
    account: Account,
    fault: ServiceFault,
    what: str,
    *,
    retry_after: float | None = None,
    maybe_billed: bool = False,
) -> ServiceError:
    """`what` continues a sentence that starts with the vendor's name."""
    told = what.replace(account.key, "[key]") if account.key else what
    return ServiceError(
        fault,
        f"{account.title} {' '.join(told.split())[:400]}",
        _NEXT_STEPS.get(fault, "").format(account),
        retry_after=retry_after,
        maybe_billed=maybe_billed,
    )


def rejection(
    account: Account, status: int, body: Tree, retry_after: float | None = None
) -> ServiceError:
    """For an error's body. Its status is 200 when it came inside a stream or a reply."""
    body = body.first or body
    error = body["error"] or body
    message = error["message"].text or error["detail"].text or error.text
    fault = _fault(status, error, message)
    if fault == "not_found" and "model" in message.lower():
        fault = "unknown_model"
    if fault == "auth" and status != 403:
        what = f"rejected the key in {account.key_variable}"  # its message may repeat part of it
    else:
        what = f"answered HTTP {status}" if status != 200 else "reported an error"
        what += f": {message}" if message and not message.lstrip().startswith("<") else ""
    served = status in _GATEWAY_GAVE_UP or (status == 200 and fault == "unavailable")
    delay = retry_after if retry_after is not None else _delay_in(error)
    return failure(account, fault, what, retry_after=delay, maybe_billed=served)


def cut_short(account: Account) -> ServiceError:
    return failure(account, "unavailable", "sent an incomplete reply", maybe_billed=True)


@contextmanager
def translated(account: Account) -> Generator[None]:
    """Goes round one request. The SDKs share no base class, and let other libraries' errors out."""
    try:
        yield
    except (ResearchError, ImportError):
        raise
    except Exception as error:
        raise _translate(account, error) from None  # the original may quote the key


def _translate(account: Account, error: Any) -> ServiceError:
    from research_module.sources.fetch.wire import retry_after

    status = getattr(error, "status_code", None) or getattr(error, "code", None)
    body = Tree(getattr(error, "body", None) or getattr(error, "details", None))
    if isinstance(status, int) or body:
        headers: Any = getattr(getattr(error, "response", None), "headers", None)
        delay = retry_after(headers) if headers else None
        return rejection(account, status if isinstance(status, int) else 200, body, delay)
    kinds = _kinds_of(error)
    if kinds & _NEVER_SENT:
        return failure(account, "unreachable", f"could not be reached at {account.host}")
    if "UnicodeEncodeError" in kinds:
        return failure(account, "bad_request", "cannot be sent text that is not valid Unicode")
    if any("Timeout" in kind for kind in kinds):
        return failure(account, "timeout", "did not answer in time", maybe_billed=True)
    what = f"sent no usable reply ({type(error).__name__})"
    return failure(account, "unavailable", what, maybe_billed=True)


def _kinds_of(error: BaseException | None) -> set[str]:
    """By name, because httpx and the SDKs' httpx2 each have classes of their own."""
    if error is None:
        return set()
    return {kind.__name__ for kind in type(error).__mro__} | _kinds_of(error.__cause__)


def _fault(status: int, error: Tree, message: str) -> ServiceFault:
    labels = [error["type"], error["code"], error["details"]["error_code"]]
    for detail in error["details"]:
        labels += [detail["reason"], *(quota["quotaId"] for quota in detail["violations"])]
    codes = " ".join(label.text for label in labels)
    # OpenAI calls it a rate limit when one request exceeds a minute's allowance; no wait helps.
    if message.startswith("Request too large"):
        return "too_large"
    # Gemini's free tier has no allowance at all for some models, while others work.
    if status == 429 and re.search(r"\blimit: 0\b", message):
        return "unknown_model"
    for table, text in ((_FAULT_BY_CODE, codes), (_FAULT_BY_MESSAGE, message)):
        for pattern, fault in table:
            if re.search(pattern, text, re.IGNORECASE):
                return fault
    return _FAULT_BY_STATUS.get(status, "bad_request" if 300 <= status < 500 else "unavailable")


def _delay_in(error: Tree) -> float | None:
    for detail in error["details"]:
        if delay := re.fullmatch(r"(\d+(?:\.\d+)?)s", detail["retryDelay"].text):
            return float(delay[1])
    return None
