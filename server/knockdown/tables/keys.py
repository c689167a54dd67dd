"""Keys. Only a digest of each is kept. A key starts with its table's id, so that it can be checked by itself."""

from base64 import urlsafe_b64encode
from hashlib import sha256
from hmac import compare_digest, digest
from secrets import token_hex, token_urlsafe

from knockdown.engine.errors import UNAUTHORIZED, KnockdownError
from knockdown.tables.table import Head, Seat

_SECRET_BYTES = 18


def new_table_id() -> str:
    return token_hex(6)


def new_key(table: str) -> str:
    return f"{table}.{token_urlsafe(_SECRET_BYTES)}"


def key_from(gms_key: str, call_id: str) -> str:
    """So that an invitation whose answer was lost gives the same key again, though that key is stored nowhere."""
    secret = digest(gms_key.encode(), call_id.encode(), sha256)[:_SECRET_BYTES]
    return f"{table_of(gms_key)}.{urlsafe_b64encode(secret).decode()}"


def table_of(key: str) -> str:
    return key.partition(".")[0]


def digest_of(key: str) -> str:
    """A key is too long to guess, so a fast hash will do."""
    return sha256(key.encode(errors="backslashreplace")).hexdigest()


def no_such_key() -> KnockdownError:
    problem = (
        "That key opens no table here. It may have been withdrawn, or the table closed. Ask the GM for a new link."
    )
    return KnockdownError(UNAUTHORIZED, problem, {"code": "no_such_key"})


def seat_of(head: Head, key: str) -> Seat:
    given = digest_of(key)
    for seat in head.seats:
        if compare_digest(seat.digest, given):
            return seat
    raise no_such_key()
