"""Reads traits as sheets spell them, into the few that bear on injury."""

import re
from collections.abc import Iterator
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct
from rapidfuzz import fuzz, process

from knockdown.engine.errors import OVER_LIMIT, invalid, quoted, unknown
from knockdown.engine.keeping import Recent
from knockdown.engine.limits import MAX_LIST
from knockdown.engine.names import fold, plain
from knockdown.engine.wire import Modifier
from knockdown.rules.gurps import trait_spelling
from knockdown.rules.gurps.damage import TYPES_OF_VULNERABILITY
from knockdown.rules.gurps.options import Options
from knockdown.rules.gurps.trait_names import (
    CUMULATIVE,
    DAMAGE_REDUCTION,
    FAMILIES,
    FITNESS,
    LEVELLED,
    NAMES,
    REGENERATION,
    SPECIALIZED,
    STRONGER,
)
from knockdown.rules.gurps.wire import Combatant, Trait

_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_OPENER = re.compile(r"[(\[:,;]|\s-\s")
_SEPARATOR = re.compile(r"[(),;:\[\]\n]|\.\s|\s-\s|<[^<>]*>|\band\b")
_LEVEL = re.compile(r"(?:\b(?:level|lvl|lv)\.? ?|\bx ?|[/÷+] ?)?(?<![0-9])([0-9]{1,6})(?![0-9%])")
_POINTS = re.compile(r"\[-?([0-9]{1,6})\]")  # how books print a trait's cost
_MULTIPLIER = re.compile(r"\bx ?([2-9])\b|\b([2-9]) ?x\b")
_SELF_CONTROL = re.compile(r"(?:\bcr|self.control|roll of)\W{0,3}(6|9|12|15)\b")
_EVERY_WEAPON = re.compile(r"\ball(?: (?:muscle|parries|weapons)|\W*$)")
_OTHER_DODGE = re.compile(r"vehic|pilot|driving|boating|dive")
_NAME_READ = 200
_NOTES_READ = 2000  # modifiers come first, and a description after them
_NEAR_MISS = 86  # of 100: catches a slip of the keys, not "Intolerance" for "Injury Tolerance"
_BODIES = {kind.lower(): f"Injury Tolerance ({kind})" for kind in ("Unliving", "Homogenous", "Diffuse")}
EXCEPTABLE = frozenset((*_BODIES.values(), DAMAGE_REDUCTION, "Supernatural Durability", "Unkillable"))
_VERY = re.compile(r"\W*very\s*(?:$|[),;\[])")
_RESISTS = re.compile(r"(resistant|resistance|immunity|immune) to\b")
_BONUS = re.compile(r"\+ ?([1-9])(?![0-9%])")
_SO_MANY_LEGS = re.compile(r"\w+ legs\b")


class ReadTrait(Struct, frozen=True):
    """A trait under its standard name."""

    name: str
    level: int | None


class Found(NamedTuple):
    name: str
    level: int | None = None
    notes: str | None = None  # what is needed to read it again: a Vulnerability's cause, Berserk's number


class Traits:
    """One combatant's traits. `name in traits.levels` includes what others imply."""

    def __init__(self, found: list[Found], warnings: dict[str, str]) -> None:
        self.found = found
        self.warnings = warnings  # each with its code
        self.levels: dict[str, int] = {}
        for name, level, _ in found:
            earlier = self.levels.get(name, 0)
            self.levels[name] = earlier + (level or 1) if name in CUMULATIVE else max(level or 1, earlier)
        self.read = sorted(
            {ReadTrait(name, self.levels[name] if name in CUMULATIVE else level) for name, level, _ in found},
            key=lambda t: (t.name, t.level or 0),
        )

        has = self.levels.__contains__
        self.durable = has("Supernatural Durability")
        self.high_pain = has("High Pain Threshold") or self.durable
        self.low_pain = has("Low Pain Threshold") and not self.high_pain
        self.diffuse = has("Injury Tolerance (Diffuse)")
        self.homogenous = has("Injury Tolerance (Homogenous)")
        self.unliving = has("Injury Tolerance (Unliving)")
        self.no_head = has("Injury Tolerance (No Head)")
        self.no_neck = has("Injury Tolerance (No Neck)")
        self.no_eyes = has("Injury Tolerance (No Eyes)")
        self.no_vitals = has("Injury Tolerance (No Vitals)") or self.homogenous or self.diffuse
        self.no_brain = has("Injury Tolerance (No Brain)") or self.homogenous or self.diffuse or self.no_head
        self.no_blood = has("Injury Tolerance (No Blood)") or self.diffuse
        self.fitness = [Modifier(name, value) for name, value in FITNESS.items() if has(name)][:1]
        self.subdue = self._per_level("Hard to Subdue")
        self.healing = [Modifier(name, 5) for name in ("Very Rapid Healing", "Rapid Healing") if has(name)][:1]
        self.catches_fire = has("Fragile (Combustible)") or has("Fragile (Flammable)")
        self.unhealing = has("Unhealing")
        self.regenerates_in = next((each for rate, each in REGENERATION.items() if has(f"Regeneration ({rate})")), 0)
        resistant = (*self._per_level("Resistant to Poison"), *self._per_level("Resistant to Metabolic Hazards"))
        self.poison_resistance = sorted(resistant, key=attrgetter("value"))[-1:]
        self.exceptions = {name: notes for name, _, notes in found if notes and name in EXCEPTABLE}
        self.self_control = next((_self_control(notes) for name, _, notes in found if name == "Berserk"), None)
        self.vulnerable: dict[str, int] = {}
        for name, level, notes in self.found:
            causes = notes.split(", ") if notes and name == "Vulnerability" else ()
            for kind in (kind for cause in causes for kind in _blows_that_are(cause)):
                self.vulnerable[kind] = max(level or 1, self.vulnerable.get(kind, 1))

    def without(self, names: tuple[str, ...]) -> "Traits":
        ignored = {NAMES.read(name, f"combatant.ignored_traits[{index}]") for index, name in enumerate(names)}
        return Traits([found for found in self.found if found.name not in ignored], self.warnings)

    def tolerating(self, kind: str) -> "Traits":
        """With this one of Unliving, Homogenous and Diffuse in place of the sheet's, or with none."""
        others = [found for found in self.found if found.name not in _BODIES.values()]
        return Traits([*others, Found(_BODIES[kind])] if kind in _BODIES else others, self.warnings)

    def _per_level(self, name: str) -> list[Modifier]:
        return [Modifier(name, self.levels[name])] if name in self.levels else []


def _blows_that_are(cause: str) -> tuple[str, ...]:
    """Types of damage, or else tags."""
    return TYPES_OF_VULNERABILITY.get(cause) or tuple(fold(cause) + end for end in ("", "weapon", "weapons"))


def traits_of(sheet: Combatant, options: Options) -> Traits:
    aliases = tuple(options.trait_aliases.items()) if options.trait_aliases else ()
    traits = read_traits(tuple(sheet.traits), aliases) if sheet.traits or aliases else NO_TRAITS
    return traits.without(sheet.ignored_traits) if sheet.ignored_traits else traits


def read_traits(traits: tuple[Trait, ...], aliases: tuple[tuple[str, str], ...] = ()) -> Traits:
    if len(traits) > 40 or aliases:
        return _read(traits, aliases)
    known = _known.get(traits)
    if known is None:
        known = _read(traits, aliases)
        if sum(len(trait.notes or "") for trait in traits) <= _NOTES_READ:  # large ones would fill the memory
            _known.keep(traits, known)
    return known


def _read(traits: tuple[Trait, ...], aliases: tuple[tuple[str, str], ...]) -> Traits:
    own = {fold(alias): _alias_target(alias, target) for alias, target in aliases}
    warnings: dict[str, str] = {}
    found: list[Found] = []
    for trait in traits:
        found += _read_one(trait, own, warnings)
        if len(found) + len(warnings) > MAX_LIST:
            raise invalid(
                "combatant.traits",
                f"over {MAX_LIST} of them bear on injury, or nearly match one that does.",
                OVER_LIMIT,
            )
    return Traits(found, warnings)


_known = Recent[Traits](256)


def _alias_target(alias: str, target: str) -> str:
    if not NAMES.find(_split(target)[0]):
        raise unknown(f"options.trait_aliases.{alias}", "trait", target, NAMES.names)
    return target


@lru_cache(maxsize=1024)
def _split(name: str) -> tuple[str, str, int | None]:
    """`Hard to Kill 2 (Magic)` -> the bare name, what follows it, and any level in either."""
    text = plain(trait_spelling.unlinked(name[:_NAME_READ])).removeprefix("meta-trait: ")
    if resists := _RESISTS.match(text):
        text = text if NAMES.find(_LEVEL.sub("", _OPENER.split(text)[0])) else f"{resists[1]}:{text[resists.end() :]}"
    elif (legs := _SO_MANY_LEGS.match(text)) and trait_spelling.legs_in(legs[0]):
        text = f"extra legs: {text}"
    opener = _OPENER.search(text)
    head, tail = (text[: opener.start()], text[opener.start() :]) if opener else (text, "")
    level = _LEVEL.search(head)
    if not level:
        # In brackets only a number that stands alone, or after a known kind, is a level: not `-10%`, not `1 use/day`.
        for part in _SEPARATOR.split(_POINTS.sub("", tail)):
            rest = _LEVEL.sub("", part).strip()
            if (not rest or NAMES.find(rest) or rest.endswith("legs")) and (level := _LEVEL.search(part)):
                break
    return _LEVEL.sub("", head), tail, int(level[1]) if level else None


def _read_one(trait: Trait, own: dict[str, str], warnings: dict[str, str]) -> Iterator[Found]:
    head, tail, level = _split(trait.name)
    if own and (target := own.get(fold(trait.name)) or own.get(fold(head))):
        head, target_tail, target_level = _split(target)
        tail, level = target_tail + tail, target_level or level
    name = NAMES.find(head)
    if name is None:
        if not head.startswith(("no ", "non-", "healing")) and (guess := _near_miss(fold(head))):
            warnings[f"The trait {quoted(trait.name)} was passed over. Is it {guess}?"] = "misspelled_trait"
        return
    if trait.level is not None and trait.level >= 1:
        level = int(trait.level)
    elif trait.level == 0 and level is None and name in LEVELLED - {"Unkillable", "Vulnerability", "Extra Legs"}:
        return  # bought down to nothing
    notes = plain((trait.notes or "")[:_NOTES_READ])
    if _is_for_something_else(name, tail, notes):
        return
    if name in SPECIALIZED and _is_specialized(tail, notes):
        warnings[f"{quoted(trait.name)} is for some weapons only, so {SPECIALIZED[name]}."] = "specialized_trait"
        return
    kinds = list(_kinds(name, tail, notes, level)) if name in FAMILIES else [name]
    if name in ("Resistant", "Immunity"):
        level = 8 if level == 8 else None  # GCA's level is how common the hazard is
    elif not kinds:
        warnings[f"The trait {quoted(trait.name)} names no kind that is known, so it was passed over."] = (
            "unknown_trait_kind"
        )
    for kind in kinds:
        points = _POINTS.search(tail) if level is None and kind in CUMULATIVE else None
        if points and 1 <= int(points[1]) <= 10:
            level = int(points[1])
            warnings[f"{quoted(trait.name)} was read as level {level}. If that is its cost, add the level."] = (
                "level_or_cost"
            )
        yield _detail(kind, level, _POINTS.sub("", tail), notes, warnings)


def _is_for_something_else(name: str, tail: str, notes: str) -> bool:
    """A pilot's Enhanced Dodge is no help on foot, and some Regeneration restores only FP."""
    if name == "Regeneration":
        return bool(trait_spelling.NOT_OF_HP.search(f"{tail} {notes}"))
    return name == "Enhanced Dodge" and bool(_OTHER_DODGE.search(tail))


def _is_specialized(tail: str, notes: str) -> bool:
    """Empty brackets are a choice that was never filled in."""
    scope = next((text for text in (_LEVEL.sub("", tail), notes) if re.search(r"[^\W\d]", text)), "")
    return not _EVERY_WEAPON.search(scope) if scope else "()" in tail


@lru_cache(maxsize=1024)
def _near_miss(folded: str) -> str | None:
    match = process.extractOne(folded, NAMES.spellings.keys(), scorer=fuzz.ratio, score_cutoff=_NEAR_MISS)
    return NAMES.spellings[match[0]] if match and len(folded) > 4 else None


def _kinds(family: str, tail: str, notes: str, level: int | None) -> Iterator[str]:
    """Kinds stand in brackets, or in the notes, where brackets hold only a description."""
    text = f"{tail} {notes}"
    if family == "Regeneration":
        if rate := trait_spelling.regeneration_rate(text, level):
            yield f"{family} ({rate})"
        return
    if family in ("Resistant", "Immunity"):
        if hazard := trait_spelling.hazard_resisted(text):
            yield f"{'Immunity' if family == 'Immunity' or 'immun' in text else 'Resistant'} to {hazard}"
        return
    for _ in range(3):
        notes = _BRACKETED.sub("", notes)
    for part in _SEPARATOR.split(f"{tail};{notes}", maxsplit=40):
        kind = NAMES.find(_LEVEL.sub("", part[:100]))
        if kind and kind.startswith(f"{family} ("):
            yield kind


def _detail(name: str, level: int | None, tail: str, notes: str, warnings: dict[str, str]) -> Found:
    text = f"{tail} {notes}"
    if name == "Berserk":
        number = level if level in (6, 9, 12, 15) else _self_control(text)
        return Found(name, None, None if number == 12 else f"Self-control {number}")
    if name in STRONGER and ((level or 1) > 1 or fold(STRONGER[name]) in fold(tail) or _VERY.match(tail)):
        return Found(STRONGER[name])  # GCA sells these as a second level
    cause = trait_spelling.exception_in(tail, notes) if name in EXCEPTABLE else None
    if name not in LEVELLED:
        return Found(name, None, cause)
    if name.startswith("Resistant to"):
        if "immun" in tail or notes.startswith("immun"):
            return Found(name.replace("Resistant", "Immunity"))
        bonus = _BONUS.search(text)
        return Found(name, min(level or (int(bonus[1]) if bonus else 3), 100))
    if name == "Vulnerability":
        times = _MULTIPLIER.search(text)
        level = int(times[1] or times[2]) if times else level
        cause = ", ".join(trait_spelling.causes_of_vulnerability(tail, notes)) or None
    if name == "Extra Legs":
        return Found(name, level if (level or 0) > 3 else trait_spelling.legs_in(text) or (3 if level == 3 else None))
    if name in ("Vulnerability", DAMAGE_REDUCTION) and (level or 0) < 2:
        warnings[f"{name} gives no level of 2 or more, so 2 was used."] = "assumed_level"
        level = 2
    return Found(name, min(level or 1, 100), cause)


def _self_control(text: str | None) -> int:
    match = _SELF_CONTROL.search((text or "").lower())
    return int(match[1]) if match else 12


NO_TRAITS = Traits([], {})
