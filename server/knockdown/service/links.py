"""A link to the table page as a phone must have it, and its QR code."""

from urllib.parse import SplitResult, urlsplit

import segno

from knockdown.engine.errors import invalid
from knockdown.rpc.tables import Link, TableLinked
from knockdown.service import lan
from knockdown.service.access import is_loopback

_EVERYWHERE = ("0.0.0.0", "::")


def links_for(url: str, listening_on: str) -> TableLinked:
    """A page that was opened as localhost means another machine to each phone."""
    try:
        parts = urlsplit(url)
        name, _ = parts.hostname, parts.port
    except ValueError:
        name = None
    if not name:
        raise invalid("url", "give the whole address of the table page.")
    if not is_loopback(name) and name not in _EVERYWHERE:
        return TableLinked([_link(url)], reachable=True)
    hosts = lan.addresses() if listening_on in _EVERYWHERE else [] if is_loopback(listening_on) else [listening_on]
    return TableLinked([_link(_at(parts, host)) for host in hosts] or [_link(url)], reachable=bool(hosts))


def _at(parts: SplitResult, host: str) -> str:
    name = f"[{host}]" if ":" in host else host
    return parts._replace(netloc=f"{name}:{parts.port}" if parts.port else name).geturl()


def _link(url: str) -> Link:
    return Link(url, segno.make_qr(url, error="m").svg_data_uri(light="#fff", omitsize=True))
