"""Half an emoji (a lone surrogate), left where a program cut a name short, cannot be encoded. It becomes U+FFFD."""

import re
from collections.abc import Mapping
from typing import Any

import msgspec

_BACKSLASH = ord("\\")  # a number is found much sooner than `bytes`
_HALF_ESCAPED = re.compile(rb"\\u[dD][89a-fA-F]")
_HIGH, _LOW = rb"\\ud[89ab][0-9a-f]{2}", rb"\\ud[c-f][0-9a-f]{2}"
_LONE_ESCAPE = re.compile(rb"%b(?!%b)|(?<!%b)%b" % (_HIGH, _LOW, _HIGH, _LOW), re.IGNORECASE)
_HALF_ENCODED = re.compile(rb"\xed[\xa0-\xbf][\x80-\xbf]")
_encode = msgspec.json.Encoder().encode


def mended(text: str) -> str:
    """Two halves that belong together are joined."""
    return text if text.isascii() else text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def mended_json(data: bytes) -> bytes:
    if _BACKSLASH in data and _HALF_ESCAPED.search(data):
        # Once escaped backslashes are spelled another way, every backslash starts an escape.
        data = _LONE_ESCAPE.sub(rb"\\ufffd", data.replace(b"\\\\", b"\\u005c"))
    return data if data.isascii() else _HALF_ENCODED.sub("\ufffd".encode(), data)


def mended_value(value: Any) -> Any:
    """The value itself, if all its text is whole."""
    try:
        _encode(value)  # far quicker than looking at each string
    except (UnicodeEncodeError, TypeError):
        return _copy(value)
    except RecursionError:
        pass  # whoever reads it refuses it
    return value


def _copy(value: Any) -> Any:
    if isinstance(value, str):
        return mended(value)
    if isinstance(value, Mapping):
        return {_copy(key): _copy(each) for key, each in value.items()}
    return [_copy(each) for each in value] if isinstance(value, list | tuple) else value
