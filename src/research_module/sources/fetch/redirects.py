"""The bound on redirects, whoever follows them."""

from research_module.contracts.errors import ServiceError

REDIRECTS = frozenset({301, 302, 303, 307, 308})
MAX_REDIRECTS = 8


def too_many_redirects() -> ServiceError:
    return ServiceError("invalid_reply", f"The page redirects more than {MAX_REDIRECTS} times")
