"""The icon for a home screen: a die, tipping over. It is drawn here because iOS takes only a PNG."""

import math
import struct
import zlib
from functools import cache

ACCENT, PAPER = (0x9C, 0x2F, 0x21), (0xFF, 0xFD, 0xF9)
# As parts of the icon's width. A launcher may crop all but a circle of radius 0.4.
_HALF, _CORNER, _PIP, _SPREAD = 0.27, 0.09, 0.048, 0.135
_COS, _SIN = math.cos(math.radians(20)), math.sin(math.radians(20))


@cache
def icon(size: int) -> bytes:
    """Each pixel is one of 256 shades from the accent to paper, which smooths the edges."""
    palette = bytes(a + (b - a) * shade // 255 for shade in range(256) for a, b in zip(ACCENT, PAPER, strict=True))
    places = [(index + 0.5) / size - 0.5 for index in range(size)]
    rows = (bytes(round(255 * min(1, max(0, 0.5 + size * _depth(x, y)))) for x in places) for y in places)
    chunks = {
        b"IHDR": struct.pack(">IIBBBBB", size, size, 8, 3, 0, 0, 0),
        b"PLTE": palette,
        b"IDAT": zlib.compress(b"".join(b"\0" + row for row in rows)),
        b"IEND": b"",
    }
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        for kind, data in chunks.items()
    )


def _depth(x: float, y: float) -> float:
    """How far inside the die's white this point is; negative outside it, or in a pip."""
    across, down = abs(x * _COS + y * _SIN), abs(y * _COS - x * _SIN)
    face = _CORNER - math.hypot(max(0, across - _HALF + _CORNER), max(0, down - _HALF + _CORNER))
    return min(face, math.hypot(across, down) - _PIP, math.hypot(across - _SPREAD, down - _SPREAD) - _PIP)
