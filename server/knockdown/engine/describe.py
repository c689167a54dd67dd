"""What clients build their forms from. Fields are read off the request structs, so the two cannot drift apart."""

from collections.abc import Iterator, Mapping
from types import NoneType
from typing import Annotated, Any, Literal, get_args, get_origin

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from knockdown.engine.bout import Bout
from knockdown.engine.mechanics import Level, Mechanic
from knockdown.engine.names import label_of
from knockdown.engine.reading import is_struct, members
from knockdown.engine.tactics import Move
from knockdown.engine.working import Purpose


class Entry(Struct, omit_defaults=True):
    id: str | int
    label: str
    help: str = ""
    levelled: bool = False  # traits only
    own: bool = False  # purposes only: the combatant's own roll
    modifiable: bool = False  # purposes only: takes `modifiers`
    referee: bool = False  # purposes only: a question for the referee
    attackers: bool = False  # purposes only: in a fight, the attacker throws it
    numbered: bool = False  # purposes only: its key always ends in a number
    question: bool = False  # purposes only: a choice of the combatant's own, not a roll
    defers: bool = False  # answers only: it leaves the question open
    anywhere: bool = False  # locations only: not a part, so any body has it
    parts: "list[Entry] | None" = None  # bodies only
    mechanics: tuple[Mechanic, ...] = ()  # conditions only


class Field(Struct, omit_defaults=True):
    """One input of a form. A `main` field belongs on its first screen; `group` has `fields`; `table` is JSON.

    In a move's form, a `list` is of texts, and `fighters` is a list of `fields`, each with a `who`. A field with
    `instead_of` is not filled in together with that one, and one with `each` differs from fighter to fighter.
    """

    id: str
    label: str
    help: str
    type: Literal["integer", "number", "text", "boolean", "choice", "group", "pairs", "table", "list", "fighters"]
    default: Any = None
    required: bool = False
    main: bool = False
    choices: list[Entry] | None = None
    fields: "list[Field] | None" = None
    instead_of: str = ""
    each: bool = False


class MoveGroup(Struct, omit_defaults=True):
    """Moves that are shown together. Those with one `tab` are variants of each other; with none, they always show."""

    id: str
    label: str
    tab: str = ""


class MoveForm(Struct, omit_defaults=True):
    """What may be added to a move. The `target`, `fields` and `location` go in each of the command's `attacks`, or in
    the command if it has none. `turn_fields` go in the command. A `twice` field makes two of the first attack.
    """

    id: str
    fields: list[Field]
    turn_fields: list[Field] = []
    location: str = ""  # the name of the field, if it is aimed at a part
    twice: str = ""


class Moves(Struct, omit_defaults=True):
    """How to lay out `legal`. `unlisted` is an attack to fill in, for whatever the sheet or the rules do not offer.

    At a shared table, a player may set only the fields in `for_players`.
    """

    groups: list[MoveGroup] = []
    forms: list[MoveForm] = []
    unlisted: Move | None = None
    for_players: list[str] = []


class EventForm(Struct, omit_defaults=True):
    """With `offered`, it is worth a button of its own while each of those conditions is on (true) or off (false)."""

    id: str
    label: str
    fields: list[Field]
    offered: dict[str, bool] | None = None


class Toughness(Struct):
    """What to vary when plotting odds: each of `values` in turn, at all of the combatant's `paths`."""

    label: str
    paths: list[str]
    values: list[int | str]


class WoundLevel(Struct):
    """`least` is the least damage that gives it; null if it is reached only by one wound on top of another."""

    id: str
    label: str
    least: int | None


class Description(Struct, kw_only=True):
    id: str
    label: str
    credit: str
    locations: list[Entry]
    damage_types: list[Entry]
    traits: list[Entry]
    conditions: list[Entry]
    purposes: list[Entry]
    options: list[Field]
    combatant: list[Field]
    events: list[EventForm]
    gauges: list[list[str]]  # what to show of a combatant: label, path of the value, and path of its maximum if any
    toughness: Toughness
    example: dict[str, Any]  # the least that a combatant needs
    scores: list[list[str]] = []  # what a card shows of `effects`: label, and name
    weapon: list[Field] = []  # the form for each of a combatant's `weapons`
    bodies: list[Entry] = []
    turn_order: str | None = None  # the method that keeps the order of turns, if the game has its own
    levels: list[Level] = []
    wound_levels: list[WoundLevel] = []  # from best to worst, in a game that has a wound chart
    answers: list[Entry] = []  # labels for those of an ask's `choices` whose own names will not do
    questions: list[str] = []  # the purposes that are choices and not rolls, those of a fight included
    moves: Moves | None = None


def form(
    label: str,
    help: str = "",  # noqa: A002
    *,
    main: bool = False,
    choices: str = "",
    type: str = "",  # noqa: A002
    of: object = None,
    instead_of: str = "",
    each: bool = False,
    **labels: str,
) -> Meta:
    """Annotates a field that forms should offer.

    `choices` names a list of the description, and `of` is the struct of a `type` that has fields. `labels` name those
    of a literal's values that need more words.
    """
    extra = {"main": main, "choices": choices, "type": type, "labels": labels}
    more = {"of": of, "instead_of": instead_of, "each": each}
    return Meta(title=label, description=help or None, extra=extra | more)


def describe(request: type[Struct], bout: type[Bout[Any]], **parts: Any) -> Description:
    kinds = {info.name: info.type for info in msgspec.structs.fields(request)}
    events = members(get_args(next(members(kinds["events"])))[0])
    weapons = [get_args(next(members(each.type)))[0] for each in msgspec.structs.fields(kinds["combatant"])
               if each.name == "weapons"]  # fmt: skip
    return Description(
        conditions=[
            Entry(name, each.label, each.help, mechanics=bout.MECHANICS.get(name, ()))
            for name, each in bout.CONDITIONS.items()
        ],
        levels=list(bout.LEVELS),
        purposes=[Entry(name, **purpose._asdict()) for name, purpose in bout.PURPOSES.items()],
        options=_fields(kinds["options"], parts),
        combatant=_fields(kinds["combatant"], parts),
        weapon=_fields(weapons[0], parts) if weapons else [],
        events=[_event_form(event, parts) for event in events],
        **parts,
    )


def questions_among(*purposes: Mapping[str, Purpose]) -> list[str]:
    return [name for some in purposes for name, each in some.items() if each.question or each.referee]


def fields_named(struct: type[Struct], names: str, main: str = "", **lists: Any) -> list[Field]:
    """Some of a struct's, in the order given. Those in `main` come first, on the form's first screen."""
    fields = {each.id: each for each in _fields(struct, lists)}
    return [replace(fields[name], main=name in main.split()) for name in f"{main} {names}".split()]


def _event_form(event: Any, lists: Mapping[str, Any]) -> EventForm:
    kind = event.__struct_config__.tag
    return EventForm(kind, event.LABEL or label_of(kind), _fields(event, lists), event.OFFERED)


def _metas(kind: Any) -> Iterator[Meta]:
    if get_origin(kind) is Annotated:
        yield from (meta for meta in get_args(kind)[1:] if meta.title)


def _fields(struct: Any, lists: Mapping[str, Any]) -> list[Field]:
    infos = sorted(msgspec.structs.fields(struct), key=lambda info: info.name != "name")
    return [_field(info, meta, lists) for info in infos for meta in _metas(info.type)]


def _field(info: msgspec.structs.FieldInfo, meta: Meta, lists: Mapping[str, Any]) -> Field:
    extra = meta.extra or {}
    kinds = [kind for kind in members(info.type) if kind is not NoneType]
    default = info.default if isinstance(info.default, bool | int | float | str) else None
    field = Field(
        id=info.encode_name,
        label=meta.title or "",
        help=meta.description or "",
        type="table",
        default=default,
        required=info.required,
        instead_of=extra.get("instead_of", ""),
        each=extra.get("each", False),
    )
    field.main = info.required or info.name == "name" or extra.get("main", False)
    if extra.get("choices"):
        field.type, field.choices = "choice", lists[extra["choices"]]
    elif extra.get("type"):
        field.type = extra["type"]
        field.fields = _fields(extra["of"], lists) if extra.get("of") else None
    elif get_origin(kinds[0]) is Literal:
        labels = extra.get("labels", {})
        field.type = "choice"
        field.choices = [Entry(value, labels.get(value) or label_of(value)) for value in get_args(kinds[0])]
    elif is_struct(kinds[0]):
        field.type, field.fields = "group", _fields(kinds[0], lists)
    elif str in kinds:
        field.type = "text"
    elif kinds[0] in (bool, int, float):
        field.type = "boolean" if kinds[0] is bool else "integer" if kinds[0] is int else "number"
    return field
