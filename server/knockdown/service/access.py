"""Who may call: the token and the list of origins."""

from dataclasses import dataclass
from hashlib import sha256
from hmac import compare_digest
from ipaddress import ip_address
from urllib.parse import urlsplit


@dataclass(frozen=True)
class Access:
    token: str | None = None
    origins: tuple[str, ...] = ()  # none listed: any
    host: str = "127.0.0.1"  # that the service listens on

    def accepts(self, token: str) -> bool:
        # Digests are all of one length, so the time taken tells nothing of the token's.
        return self.token is None or compare_digest(_digest(token), _digest(self.token))

    def accepts_header(self, authorization: str) -> bool:
        return self.accepts(bearer(authorization))

    def allows(self, origin: str | None, host: str) -> bool:
        """Programs send no origin, and the service's own page is always welcome."""
        if origin is None or not self.origins or origin.partition("://")[2] == host:
            return True
        return self._lists(origin)

    def trusts(self, origin: str | None, host: str) -> bool:
        """With tables, which write to disk.

        Any site can point its own name at this machine, and so pass for the service's own page. The token stops that.
        Without one, the page must have come from a name that can only mean this machine.
        """
        if origin is None or self._lists(origin):
            return True
        return origin.partition("://")[2] == host and (self.token is not None or _names_this_machine(origin))

    def _lists(self, origin: str) -> bool:
        return origin.lower() in (allowed.lower().rstrip("/") for allowed in self.origins)


def bearer(authorization: str) -> str:
    scheme, _, token = authorization.partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def _names_this_machine(origin: str) -> bool:
    try:
        return is_loopback(urlsplit(origin).hostname or "")
    except ValueError:
        return False


def _digest(text: str) -> bytes:
    return sha256(text.encode(errors="backslashreplace")).digest()


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
