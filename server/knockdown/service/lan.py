"""Serving the local network: this machine's addresses, and a token that outlives a restart."""

import os
from ipaddress import IPv4Address
from pathlib import Path
from secrets import token_urlsafe

import ifaddr
from platformdirs import user_config_path

_VIRTUAL = ("docker", "veth", "br-", "virbr", "vmnet", "vbox", "vethernet", "virtual", "utun", "tun")


def addresses() -> list[str]:
    """Read from the interfaces, with no traffic. The one that a phone is likeliest to reach comes first."""
    found = []
    for adapter in ifaddr.get_adapters():
        virtual = any(word in adapter.nice_name.lower() for word in _VIRTUAL)
        for address in (IPv4Address(each.ip) for each in adapter.ips if isinstance(each.ip, str)):
            if not address.is_loopback and not address.is_link_local:
                found.append((virtual, not address.is_private, address.packed[0] != 192, str(address)))
    return [address for *_, address in sorted(found)]


def token_file() -> Path:
    return user_config_path("knockdown", appauthor=False) / "token"


def kept_token() -> str:
    path = token_file()
    if path.exists() and (token := path.read_text(encoding="utf-8-sig", errors="ignore").replace("\0", "").strip()):
        return token
    path.parent.mkdir(parents=True, exist_ok=True)
    token = token_urlsafe(18)
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
        file.write(token + "\n")
    return token
