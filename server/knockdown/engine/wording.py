"""Puts a refusal in a player's words: the labels that forms show, where the message has the path of a field."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, get_args, get_origin

import msgspec

from knockdown.engine.errors import KnockdownError
from knockdown.engine.names import label_of
from knockdown.engine.reading import is_struct, members

_STEP = re.compile(r"\[([0-9]{1,9})\]|([^.\[]+)")
_FIELD_NAME = re.compile(r"`(\w+)`")
_HOLDERS = ("params", "combatant", "events", "options")  # nobody needs these named when a label follows
_OPAQUE = {"given": "Dice", "memory": "Stored injuries"}  # what is inside these means nothing to a player


def reword(error: KnockdownError, kind: type[Any], params: object) -> None:
    """Completes `data["plain"]` for a request of this `kind`."""
    field = error.data.get("field")
    # An impossible roll is named by its own label, and a fight words the faults of its commands itself.
    if error.is_worded or not isinstance(field, str) or "key" in error.data or "command" in error.data:
        return
    labels, siblings = _labels(field, kind, params)
    problem = _FIELD_NAME.sub(lambda name: siblings.get(name[1]) or label_of(name[1]), str(error.data["plain"]))
    error.data["plain"] = f"{', '.join(labels)}: {problem}" if labels else f"{problem[:1].upper()}{problem[1:]}"


def _labels(field: str, kind: Any, value: Any) -> tuple[list[str], dict[str, str]]:
    """The labels along a path, and those of the fields beside its last."""
    labels: list[str] = []
    siblings: dict[str, str] = {}
    for depth, (index, name) in enumerate(_STEP.findall(field)):
        if index:
            kind = next(_inner(kind, keyed=False), None)
            value = value[int(index)] if isinstance(value, Sequence) and int(index) < len(value) else None
            if isinstance(value, Mapping) and isinstance(value.get("name"), str):
                labels.append(value["name"][:60])
            continue
        fields = _fields(kind, value)
        if name in fields:
            if name in _OPAQUE:
                return [_OPAQUE[name]], {}
            siblings = {each: _title(each, annotation) for each, annotation in fields.items()}
            kind = fields[name]
        else:
            kind = next(_inner(kind, keyed=True), None)
        if depth or name not in _HOLDERS:
            labels.append(siblings[name] if name in fields else name.replace("_", " "))
        value = value.get(name) if isinstance(value, Mapping) else None
    return labels, siblings


def _fields(kind: Any, value: object) -> dict[str, Any]:
    """Of the struct that `value` was meant to be."""
    structs = [member for member in members(kind) if is_struct(member)]
    for struct in structs:
        config = struct.__struct_config__
        if len(structs) == 1 or (isinstance(value, Mapping) and value.get(config.tag_field) == config.tag):
            return {info.encode_name: info.type for info in msgspec.structs.fields(struct)}
    return {}


def _inner(kind: Any, keyed: bool) -> Iterator[Any]:
    """What a table or a list holds."""
    for member in members(kind):
        if get_args(member) and (get_origin(member) is dict) == keyed:
            yield get_args(member)[keyed]


def _title(name: str, kind: Any) -> str:
    metas = get_args(kind)[1:] if get_origin(kind) is Annotated else ()
    return next((meta.title for meta in metas if meta.title), label_of(name))
