"""A weapon's figures, read as sheets spell them. What cannot be read is noted, and never refuses the fighter."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Literal, TypeVar

from msgspec import Struct

from knockdown.engine.dice import Dice, dice, tidy
from knockdown.engine.errors import KnockdownError, quoted
from knockdown.engine.names import fold
from knockdown.rules.gurps.damage import in_book_form, parse_damage
from knockdown.rules.gurps.wire import By, Spelled, Weapon

T = TypeVar("T")
YARDS_IN_A_MILE = 1760
LEAST_PARRY_SCORE = 4  # a smaller or a signed figure is the weapon's modifier
FIGURES = {  # how each is written
    "damage": "'1d+2 cut' or 'sw+1 cr'",
    "reach": "'1' or 'C,1'",
    "parry": "'10' or '9U'",
    "range": "'120/1300' or 'x1/x1.5'",
    "acc": "'2' or '4+1'",
    "rof": "'3' or '2x9'",
    "rcl": "'2'",
    "shots": "'6(3i)' or '30+1(3)'",
    "bulk": "'-2'",
    "st": "'11' or '11†'",
}
_BLANK = frozenset(("", "-", "no", "n/a", "na", "none"))
_LIMBS = {
    "leg": r"kick|knee|hoo(f|ves)|trample|stomp|stamp",
    "face": r"bite|teeth|fang|beak|butt\b(?! ?stroke)|headbutt|horns?\b|gore|tusk|mandible",
    "arm": r"punch(?!ing| dagger)|fist|\bclaws?\b|talon|elbow|tentacle|pincer|unarmed|brawling|karate|boxing|judo",
    "tail": r"\btail\b|sting",
}
_FROM_ST = re.compile(r"(thr|thrust|sw|swing)(?![a-z])((?: ?[+-] ?[0-9]{1,3}(?: ?d6?(?![a-z]))?)*)(.*)")


class Parry(Struct, frozen=True):
    value: int
    is_modifier: bool
    unbalanced: bool = False
    fencing: bool = False


class Reach(Struct, frozen=True):
    least: int = 1  # 0 is close combat
    most: int = 1
    needs_ready: bool = False


class Range(Struct, frozen=True):
    most: float
    half: float | None = None
    least: float = 0
    times_st: bool = False


class Magazine(Struct, frozen=True):
    shots: int
    chambered: int = 0
    readies: int = 1
    singly: bool = False  # so many Readies for each shot


class Rate(Struct, frozen=True):
    most: int = 1
    least: int = 1
    pellets: int = 1


class Damage(Struct, frozen=True, cache_hash=True):
    """`base` is the whole roll, or what is added to thrust or swing. `rest` is the divisor, type and flags."""

    count: int
    add: int
    rest: str
    type: str | None
    times: int = 1
    from_st: Literal["", "thr", "sw"] = ""
    explosive: bool = False
    resist: int | None = None  # of an affliction, which has no dice


class Mode(Struct, frozen=True, kw_only=True, cache_hash=True):
    """One way to use a weapon. `problems` bar attacks with it; `remarks` say what was passed over."""

    weapon: Weapon
    key: str  # its folded name, which all its modes share
    label: str
    by: By
    is_melee: bool
    limb: str  # of a natural weapon; empty for one that is held
    damage: Damage | None
    thrusts: bool
    reach: Reach
    parry: Parry | None
    range: Range | None
    acc: int
    scope: int
    rate: Rate
    rcl: int
    magazine: Magazine | None
    bulk: int
    least_st: int
    hands: Literal["", "†", "‡"]
    bipod: bool
    problems: tuple[str, ...]
    remarks: tuple[str, ...]
    unread: tuple[str, ...]  # the fields that could not be read
    words: str  # its skill, name and mode, folded: any of them may say what kind of weapon it is

    @property
    def is_flail(self) -> bool:
        return self.weapon.flail or self.uses("flail", "morningstar", "nunchaku", "kusari")

    def uses(self, *skills: str) -> bool:
        return any(map(self.words.__contains__, skills))


def _text(value: Spelled) -> str:
    text = tidy("" if value is None else f"{value:g}" if isinstance(value, float) else str(value)[:200])
    return "" if text in _BLANK else text


def _match(pattern: str, text: str) -> re.Match[str]:
    match = re.match(pattern, text)
    if not match:
        raise ValueError(text)
    return match


def _number(text: str) -> float:
    """Commas group thousands, unless too few digits follow."""
    return float(re.sub(r",(?=[0-9]{3})", "", text).replace(",", "."))


def _parry(text: str) -> Parry:
    sign, figure, marks = _match(r"([+-]?) ?([0-9]{1,3}) ?([uf]*)", text).groups()
    is_modifier = bool(sign) or int(figure) < LEAST_PARRY_SCORE
    return Parry(int(sign + figure), is_modifier, unbalanced="u" in marks, fencing="f" in marks)


def _reach(text: str) -> Reach:
    steps = [int(step.replace("c", "0")) for step in re.findall(r"\bc\b|[0-9]{1,3}", text)]
    if not steps:
        raise ValueError(text)
    return Reach(min(steps), max(steps), needs_ready="*" in text and len(set(steps)) > 1)


def _range(text: str) -> Range:
    figure = r"x? ?([0-9][0-9.,]{0,11}) ?(?:x(?: ?st)?|yd|yards|mi)?"
    match = _match(rf"(?:st ?)?{figure}(?: ?([/-]) ?(?:st ?)?{figure})?", text.removeprefix("-/"))
    unit = YARDS_IN_A_MILE if "mi" in text else 1
    first, second, times_st = _number(match[1]) * unit, match[3] and _number(match[3]) * unit, "x" in match[0]
    if not second:
        return Range(first, times_st=times_st)
    return (
        Range(second, least=first, times_st=times_st) if match[2] == "-" else Range(second, first or None, 0, times_st)
    )


def _acc(text: str) -> tuple[int, int]:
    if text == "jet":
        return 0, 0
    acc, scope = _match(r"\+?([0-9]{1,3})(?: ?\+ ?([0-9]{1,3}))?", text).groups()
    return int(acc), int(scope or 0)


def _rate(text: str) -> Rate:
    """Of two modes of fire, every rate that either allows."""
    if text == "jet":
        return Rate()
    modes = [_match(r" ?([0-9]{1,4})(?: ?x ?([0-9]{1,4}))? ?(!?)", mode) for mode in text.split("/")[:2]]
    least = min(-(-int(mode[1]) // 4) if mode[3] else 1 for mode in modes)
    return Rate(max(1, *(int(mode[1]) for mode in modes)), max(1, least), max(1, int(modes[0][2] or 1)))


def _magazine(text: str) -> Magazine | None:
    if text.startswith("t"):
        return None
    pattern = r"([0-9][0-9,]{0,8})(?:x[0-9]+s)?(?: ?\+ ?([0-9]{1,2}))? ?(?:\( ?([0-9]{1,4}) ?(i?))?"
    shots, chambered, readies, singly = _match(pattern, text).groups()
    count = int(shots.replace(",", ""))
    return Magazine(count, int(chambered or 0), max(1, int(readies or 1)), bool(singly)) if count else None


def _signed(text: str) -> int:
    return int(_match(r"[+-]?[0-9]{1,3}", text)[0])


def read_damage(text: str) -> tuple[Damage, str]:
    """`2d+1 cut` or `sw+2 cr`, and whatever follows that is not understood. Raises ValueError if nothing is."""
    from_st = _FROM_ST.match(text)
    count = add = 0
    if from_st:
        for sign, figure, is_dice in re.findall(r"([+-]) ?([0-9]+) ?(d?)", from_st[2]):
            count, add = (count + int(sign + figure), add) if is_dice else (count, add + int(sign + figure))
    words = (f"1d {from_st[3]}" if from_st else text).split()[:20]
    for end in range(len(words), 0, -1):
        try:
            read = parse_damage(" ".join(words[:end]).rstrip(",;"), "")
        except KnockdownError:
            continue
        if read.type is None and end < len(words):
            break
        divisor = "" if read.divisor is None else f"({read.divisor:g})"
        fragments = f"[{in_book_form(read.fragments)}]" if read.fragments else ""
        rest, left = " ".join(filter(None, [divisor, read.type, *read.flags, fragments])), " ".join(words[end:])
        if from_st:
            return Damage(count, add, rest, read.type, from_st="sw" if from_st[1].startswith("s") else "thr"), left
        roll = read.amount if isinstance(read.amount, Dice) else dice(0, read.amount or 0)
        return Damage(
            roll.count, roll.add, rest, read.type, roll.times, "", bool(fragments or "ex" in read.flags), read.resist
        ), left
    raise ValueError(text)


@lru_cache(maxsize=256)
def written(damage: Damage, add: int = 0) -> str:
    """As a blow takes it."""
    add += damage.add
    roll = f"{damage.count}d{f'{add:+}' if add else ''}" if damage.count else str(max(0, add))
    if damage.resist is not None:
        roll = f"HT{damage.resist:+}" if damage.resist else "HT"
    times = f"x{damage.times}" if damage.times > 1 else ""
    return f"{roll}{times}{'' if damage.rest.startswith('(') else ' '}{damage.rest}".strip()


def _limb(weapon: Weapon) -> str:
    """A mode counts only under a name that says nothing: a rifle has a butt too."""
    name, mode = tidy(weapon.name), tidy(weapon.mode)
    says_nothing = weapon.natural or re.search(r"natural|unarmed|brawling|karate|boxing|judo", name)
    texts = [mode, name] if says_nothing else [name]
    found = next((limb for text in texts for limb, pattern in _LIMBS.items() if re.search(pattern, text)), "")
    return "" if weapon.natural is False else found or ("torso" if says_nothing else "")


class _Reader:
    def __init__(self, weapon: Weapon) -> None:
        self.weapon = weapon
        self.problems: list[str] = []
        self.remarks: list[str] = []
        self.unread: list[str] = []

    def figure(self, name: str, label: str, read: Callable[[str], T], otherwise: T, needed: bool = False) -> T:
        written = getattr(self.weapon, name)
        text = _text(written)
        try:
            return read(text) if text else otherwise
        except (ValueError, OverflowError):
            (self.problems if needed else self.remarks).append(f"its {label}, {quoted(written)}, cannot be read")
            self.unread.append(name)
            return otherwise


def _by(weapon: Weapon, ranged: Range | None) -> By:
    if weapon.by:
        return weapon.by
    if not _text(weapon.range) and (_text(weapon.reach) or not (_text(weapon.rof) or _text(weapon.shots))):
        return "melee"
    if _text(weapon.shots).startswith("t"):
        return "thrown"
    return "missile" if ranged and ranged.times_st else "bullet"


@lru_cache(maxsize=512)
def read_mode(weapon: Weapon) -> Mode:
    reader = _Reader(weapon)
    nothing: tuple[Damage | None, str] = None, ""
    damage, left = reader.figure("damage", "damage", read_damage, nothing, needed=True)
    if left:
        reader.remarks.append(f"{quoted(left)} in its damage is left to the GM")
    if damage is None and not reader.problems:
        reader.problems.append("it has no damage")
    ranged = reader.figure("range", "range", _range, None)
    by, st = _by(weapon, ranged), _text(weapon.st).replace("â€¡", "‡").replace("â€", "†")
    acc, scope = reader.figure("acc", "Acc", _acc, (0, 0))
    mode = tidy(weapon.mode)
    is_thrust = damage and (damage.from_st == "thr" or (not damage.from_st and damage.type == "imp"))
    return Mode(
        weapon=weapon,
        key=fold(weapon.name) or weapon.name,
        label=f"{weapon.name} ({weapon.mode})"
        if weapon.mode and fold(weapon.mode) != fold(weapon.name)
        else weapon.name,
        by=by,
        is_melee=by == "melee",
        limb=_limb(weapon),
        damage=damage,
        thrusts="thr" in mode or ("sw" not in mode and bool(is_thrust)),
        reach=reader.figure("reach", "reach", _reach, Reach(0, 1)),
        parry=reader.figure("parry", "Parry", _parry, None) if by == "melee" else None,
        range=ranged,
        acc=acc,
        scope=scope,
        rate=reader.figure("rof", "RoF", _rate, Rate()),
        rcl=max(1, reader.figure("rcl", "Rcl", _signed, 1)),
        magazine=reader.figure("shots", "Shots", _magazine, None),
        bulk=-abs(reader.figure("bulk", "Bulk", _signed, 0)),
        least_st=max(0, reader.figure("st", "ST", _signed, 0)) if st[:1].isdigit() else 0,
        hands="‡" if "‡" in st else "†" if "†" in st else "",
        bipod="b" in st,
        problems=tuple(reader.problems),
        remarks=tuple(reader.remarks),
        unread=tuple(reader.unread),
        words=fold(f"{weapon.skill_name} {weapon.skill} {weapon.name} {weapon.mode}"),
    )
