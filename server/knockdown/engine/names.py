"""Names as people write them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache

from knockdown.engine.errors import unknown
from knockdown.engine.limits import MAX_NAME

_SIGNS = str.maketrans({"−": "-", "–": "-", "—": "-", "×": "x", "œ": "oe"})
_NOT_A_LETTER = re.compile(r"[\W_]+")


def plain(text: str) -> str:
    """Lower case, with the signs that word processors and PDFs put in turned back into typed ones."""
    # The cut is for the few signs that unfold into whole words.
    return unicodedata.normalize("NFKC", text)[: len(text) + 50].casefold().translate(_SIGNS).strip()


def fold(text: str) -> str:
    """Drop case, accents, spacing and punctuation. Trailing signs stay: `pi+` is not `pi-`."""
    return _fold(text[:MAX_NAME])  # a file can hold a "name" of megabytes, and the cache would keep it


@lru_cache(maxsize=2048)
def _fold(text: str) -> str:
    text = plain(text)
    stem = text.rstrip("+- ")
    return _NOT_A_LETTER.sub("", unicodedata.normalize("NFKD", stem)) + text[len(stem) :].replace(" ", "")


def label_of(identifier: str) -> str:
    return identifier.replace("_", " ").capitalize()


def listed(phrases: list[str], last: str = "and") -> str:
    """`a`, `a and b`, `a, b and c`."""
    if len(phrases) > 2:
        return f"{', '.join(phrases[:-1])} {last} {phrases[-1]}"
    return f"{phrases[0]} {last} {phrases[1]}" if len(phrases) == 2 else "".join(phrases)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


class Vocabulary:
    """A closed set of names, each with its other spellings and translations."""

    def __init__(self, what: str, names: Mapping[str, Iterable[str]]) -> None:
        self.what = what
        self.names = tuple(names)
        self.spellings = {fold(other): name for name, others in names.items() for other in (name, *others)}

    def find(self, text: str) -> str | None:
        return self.spellings.get(fold(text))

    def read(self, text: str, field: str) -> str:
        name = self.spellings.get(fold(text))
        if name is None:
            raise unknown(field, self.what, text, self.names)
        return name


def span(seconds: int) -> str:
    """`2 hours 5 minutes`"""
    parts = []
    for unit, length in (("day", 24 * 3600), ("hour", 3600), ("minute", 60), ("second", 1)):
        count, seconds = divmod(seconds, length)
        parts += [counted(count, unit)] if count else []
    return " ".join(parts) or "no time"
