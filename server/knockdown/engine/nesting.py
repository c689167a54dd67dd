"""How deep JSON goes, found without parsing it. In a browser, a parser that runs out of stack ends all of Python."""

import re
from itertools import accumulate

SAFE_TO_PARSE = 200  # Chromium's Worker has room for about ten times this

_ESCAPE = re.compile(rb"\\.")
_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")  # as signed bytes, +1 and -1
_ALL_BUT_STRUCTURE = bytes(set(range(256)) - set(b'[]{}"'))


def depth_of(data: bytes) -> int:
    """Of the brackets outside strings. Past a mistake in the JSON it is only a guess."""
    structure = _ESCAPE.sub(b"", data).translate(_STEPS, _ALL_BUT_STRUCTURE)
    steps = b"".join(structure.split(b'"')[::2])
    return max(accumulate(memoryview(steps).cast("b")), default=0)
