"""From a file's bytes to JSON or XML, however it was saved."""

import codecs
import json
import re
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from knockdown.engine.errors import BAD_FILE, KnockdownError
from knockdown.engine.mending import mended, mended_json
from knockdown.engine.nesting import SAFE_TO_PARSE, depth_of

MOST_VALUES = 300_000  # a large character has a sixth of this; parsing more would hold up the service
DEEPEST_XML = SAFE_TO_PARSE // 2  # an element is read as two levels of JSON: a row, and the list of its children
_OTHER_FILES = {
    b"PK\x03\x04": "a zip archive",
    b"\x1f\x8b": "a gzip archive",
    b"%PDF": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"{\\rtf": "a rich text document",
}
_HALF_REFERENCE = re.compile(r"&#(?:x(d[89a-f][0-9a-f]{2})|(5[5-7][0-9]{3}));", re.IGNORECASE)


def bad_file(problem: str) -> KnockdownError:
    return KnockdownError(BAD_FILE, f"Cannot read the file: {problem}")


def decode(data: bytes) -> str:
    text = as_text(data)
    if sum(map(text.count, ",[<")) > MOST_VALUES:
        raise bad_file(f"it has over {MOST_VALUES:,} values, which is far more than any character.")
    return text


def as_text(data: bytes) -> str:
    for signature, kind in _OTHER_FILES.items():
        if data.startswith(signature):
            raise bad_file(f"it is {kind}.")
    encoding = json.detect_encoding(data)  # by byte-order mark, or by where the zero bytes fall
    try:
        text = mended(data.decode(encoding, "surrogatepass"))
    except UnicodeDecodeError:
        if not encoding.startswith("utf-8"):
            raise bad_file(f"it starts as {encoding.upper()}, but is cut short or damaged.") from None
        text = data.removeprefix(codecs.BOM_UTF8).decode(_legacy_encoding(data), errors="replace")
    text = text.strip("\ufeff\x00\x1a \t\r\n")
    if not text:
        raise bad_file("it is empty.")
    return text


def _legacy_encoding(data: bytes) -> str:
    """What an XML file declares, else what Windows calls ANSI in the West."""
    declared = re.search(rb"encoding=.(iso-8859-[1-9]|iso-8859-15|windows-125[0-8]|koi8-r)['\"]", data[:200].lower())
    return declared[1].decode() if declared else "cp1252"


def parse_json(text: str) -> Any:
    data = mended_json(text.encode())
    if depth_of(data) > SAFE_TO_PARSE:
        raise bad_file("it is nested too deeply.")
    try:
        return json.loads(data.decode(), strict=False)
    except json.JSONDecodeError as error:
        if error.pos >= len(text) or error.msg.startswith("Unterminated"):
            raise bad_file("its JSON stops short. Was it copied whole?") from None
        raise bad_file(f"its JSON is broken at line {error.lineno}, column {error.colno}: {error.msg}.") from None
    except ValueError:
        raise bad_file("it holds a number that is too long.") from None


def _half(reference: re.Match[str]) -> str:
    """XML forbids a reference to half an emoji, but programs that count in UTF-16 write them."""
    return chr(int(reference[1], 16) if reference[1] else int(reference[2]))


class _ShallowTree(TreeBuilder):
    """Stops while the tree is shallow. Reading a deep one, or just freeing it, can overflow a browser's stack."""

    depth = 0

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        self.depth += 1
        if self.depth > DEEPEST_XML:
            raise bad_file("it is nested too deeply.")
        return super().start(tag, attributes)

    def end(self, tag: str, /) -> Element:
        self.depth -= 1
        return super().end(tag)


def parse_xml(text: str) -> Element:
    """With namespaces dropped. The text is decoded already, so its declaration may no longer be true."""
    text = mended(_HALF_REFERENCE.sub(_half, text))
    parser = DefusedXMLParser(target=_ShallowTree())
    try:
        parser.feed(re.sub(r"\A<\?xml[^>]*\?>", "", text))
        root: Element = parser.close()
    except DefusedXmlException:
        raise bad_file("it declares XML entities, which no character file needs and which are refused.") from None
    except ParseError as error:
        raise bad_file(f"its XML is broken or cut short: {error}.") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root
