"""`character.read`."""

from base64 import b64decode
from typing import Any

from msgspec import Struct

from knockdown.engine.errors import invalid
from knockdown.engine.wire import Input, Notice
from knockdown.rpc.limits import MAX_FILE_BYTES, too_large
from knockdown.rpc.method import Method, at_once
from knockdown.sheets import read_character


class CharacterFile(Input, frozen=True):
    """The file as `text`, or its bytes in `base64`, which leaves its encoding for Knockdown to find.

    `name` chooses from a file that holds several characters.
    """

    text: str | None = None
    base64: str | None = None
    name: str | None = None


class CharacterRead(Struct):
    """A GURPS combatant, and all that was assumed or passed over."""

    combatant: dict[str, Any]
    warnings: list[str]
    notices: list[Notice]


def file_bytes(text: str | None, base64: str | None) -> bytes:
    if base64 is None:
        if text is None:
            raise invalid("text", "missing. Give the file as `text`, or its bytes as `base64`.")
        return text.encode()
    if text is not None:
        raise invalid("base64", "give `text` or `base64`, not both.")
    digits = "".join(base64.split())  # many tools wrap their lines, and some leave off the padding
    try:
        return b64decode(digits + "=" * (-len(digits) % 4), b"-_", validate=True)
    except ValueError:
        raise invalid("base64", "not valid base64.") from None


def _read(file: CharacterFile) -> CharacterRead:
    data = file_bytes(file.text, file.base64)
    if len(data) > MAX_FILE_BYTES:
        raise too_large("file", MAX_FILE_BYTES)
    combatant, warnings = read_character(data, file.name)
    return CharacterRead(combatant, warnings, [Notice("note", warning) for warning in warnings])


EXAMPLE_FILE = {
    "text": '{"name": "Orc", "system": {"HP": {"value": 12, "max": 12}, "attributes": {"HT": {"value": 11}}}}'
}

METHODS = {
    "character.read": Method(
        "Read a GURPS character file.", CharacterFile, CharacterRead, at_once(_read), EXAMPLE_FILE, blocking=True
    )
}
