"""Which addresses a fetch may reach. Pure: the caller looks the names up."""

from collections.abc import Iterable, Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from ada_url import URL

from research_module.contracts.errors import ServiceError
from research_module.sources.fetch.urls import parse_web_url

_BARRED = "Not requested"
_NAT64 = ip_network("64:ff9b::/96")
_LOCAL_SUFFIXES = (".localhost", ".local", ".internal", ".lan", ".home.arpa")


def barred(reason: str, next_step: str = "") -> ServiceError:
    """Our own refusal to send a request, as opposed to a site's refusal to answer one."""
    return ServiceError("refused", f"{_BARRED}: {reason}", next_step)


def is_barred(error: ServiceError) -> bool:
    # Told by its text, because that is what a failure replayed from the journal still has.
    return error.fault == "refused" and error.cause.startswith(_BARRED)


def requestable(url: str) -> URL:
    parsed = parse_web_url(url)
    if parsed is None:
        raise barred("this is not an http or https address")
    if parsed.username or parsed.password:
        raise barred("the address holds a login", "Save the page and pass the file with --source.")
    return parsed


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        if ip.is_site_local:
            return False
        ip = _embedded_ipv4(ip) or ip
    return ip.is_global and not (ip.is_multicast or ip.is_reserved)


def _embedded_ipv4(ip: IPv6Address) -> IPv4Address | None:
    if ip in _NAT64:
        return IPv4Address(ip.packed[-4:])
    return ip.ipv4_mapped or ip.sixtofour


class AddressGuard:
    def __init__(self, allowed_private_hosts: Iterable[str]) -> None:
        """Each entry is `host`, for all its ports, or `host:port`."""
        self._allowed = {_host_and_port(entry.strip()) for entry in allowed_private_hosts}

    def names(self, host: str, port: int) -> bool:
        name = _plain(host)
        return (name, None) in self._allowed or (name, port) in self._allowed

    def check(self, host: str, port: int, addresses: Sequence[str]) -> None:
        """With no addresses, as when only a proxy can look the name up, the name is judged."""
        public = all(map(is_public, addresses)) if addresses else _is_public_name(_plain(host))
        if not public and not self.names(host, port):
            raise barred(
                f"{host} is a private address",
                "If it is yours, add it to RESEARCH_ALLOW_PRIVATE_HOSTS.",
            )


def _is_public_name(name: str) -> bool:
    return "." in name and not name.endswith(_LOCAL_SUFFIXES)


def _plain(host: str) -> str:
    return host.strip("[]").rstrip(".").lower()


def _host_and_port(entry: str) -> tuple[str, int | None]:
    if entry.count(":") > 1 and not entry.startswith("["):
        entry = f"[{entry}]"
    parsed = parse_web_url(f"http://{entry}")
    port = entry.rpartition(":")[2] if ":" in entry else ""
    return _plain(parsed.hostname if parsed else entry), int(port) if port.isdecimal() else None
