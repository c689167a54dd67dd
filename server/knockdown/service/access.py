"""Who may call: the token and the list of origins."""

from dataclasses import dataclass
from hashlib import sha256
from hmac import compare_digest
from ipaddress import ip_address


@dataclass(frozen=True)
class Access:
    token: str | None = None
    origins: tuple[str, ...] = ()  # none listed: any

    def accepts(self, token: str) -> bool:
        # Digests are all of one length, so the time taken tells nothing of the token's.
        return self.token is None or compare_digest(_digest(token), _digest(self.token))

    def accepts_header(self, authorization: str) -> bool:
        scheme, _, token = authorization.partition(" ")
        return self.accepts(token.strip() if scheme.lower() == "bearer" else "")

    def allows(self, origin: str | None, host: str) -> bool:
        """Programs send no origin, and the service's own page is always welcome."""
        if origin is None or not self.origins or origin.partition("://")[2] == host:
            return True
        return origin.lower() in (allowed.lower().rstrip("/") for allowed in self.origins)


def _digest(text: str) -> bytes:
    return sha256(text.encode(errors="backslashreplace")).digest()


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
