"""Traits that bear on a fight but that the rules do not apply, or apply only in part. The GM is told of each."""

import re
from collections.abc import Iterator, Sequence

from knockdown.engine.errors import quoted
from knockdown.engine.names import plain
from knockdown.rules.gurps.damage import TYPES_OF_VULNERABILITY
from knockdown.rules.gurps.trait_spelling import unlinked
from knockdown.rules.gurps.traits import EXCEPTABLE, Found, read_traits
from knockdown.rules.gurps.wire import Trait
from knockdown.sheets.protection import several

_BY_HAND = re.compile(
    r"(?:360\W{0,2}vision|altered time rate|arm (?:st|dx)|bad (?:back|grip|sight)|binding|blindness|born biter|catfall"
    r"|chameleon|chronic pain|combat paralysis|constriction attack|cowardice|danger sense|daredevil|decreased time rate"
    r"|dread|extra (?:head|life|mouth)|flight|gunslinger|hemophilia|heroic archer|horizontal|independent body parts"
    r"|infravision|insubstantial(?:ity)?|invertebrate|invisibility|lame|leech|(?:extraordinary |ridiculous )?luck"
    r"|no (?:depth perception|legs|manipulators|peripheral vision)|obscure|one (?:arm|eye|hand)|pacifism|regrowth"
    r"|restricted vision|sealed|slippery|slow healing|(?:short |long )?spines|terror|tunnel vision|unbreakable bones"
    r"|unnaturally fragile|vampiric bite|warp|weakness|wounded)(?![a-z])"
)
_UNKNOWN_KIND = re.compile(r"independent body parts|unbreakable bones|infiltration|swarm")
_RESISTS = re.compile(r"\b(?:immun(?:e|ity)|resistan(?:t|ce))\b")
_HARM = re.compile(r"\b(?:acid|cold|electric\w*|fear|fire|heat|pain|paralysis|poison|stun\w*|venom)\b")
_LIMIT = re.compile(
    r"(?:^|[;(] ?)((?:not|only|except|bane|accessibility|limited|mitigat\w+|(?:can )?heals?|vulnerable to"
    r"|can (?:only )?be (?:truly )?killed|costs fatigue|requires)\b[^;\n]{0,80})"
)
_LIMITABLE = ("Regeneration", "Unhealing", "Injury Tolerance", "Fragile", "Immunity", "Resistant", *EXCEPTABLE)
MOST_TRAITS_READ = 1_000


def warnings_for(traits: Sequence[Trait]) -> Iterator[str]:
    by_hand: list[str] = []
    limited: list[str] = []
    tags: list[str] = []
    for trait in traits[:MOST_TRAITS_READ]:
        name = unlinked(trait.name[:200])
        text, found = plain(f"{name}; {(trait.notes or '')[:2000]}"), read_traits((trait,)).found
        if not found and _BY_HAND.match(text):
            by_hand.append(name[:60])
        elif not found and _RESISTS.search(plain(name)) and (harm := _HARM.search(text)) and "damage res" not in text:
            by_hand.append(name[:60] if _HARM.search(plain(name)) else f"{name[:60]} ({harm[0]})")
        elif found and text.startswith("injury tolerance"):
            by_hand += [kind.title() for kind in _UNKNOWN_KIND.findall(text)]
        for each in found:
            tags += _tags(each)
            if each.name.startswith(_LIMITABLE) and not each.notes and (limits := _LIMIT.findall(text)):
                limit = f"{each.name} ({quoted('; '.join(limits).rstrip(').'))})"
                if each.name == "Supernatural Durability":
                    yield f"{limit}: when a blow can kill, mark it as the named weakness."
                else:
                    limited.append(limit)
    if by_hand:
        yield f"The rules do not apply these traits, so the GM must: {several(sorted(by_hand), 40)}."
    if limited:
        yield f"The sheet limits {several(limited)}. The rules know no limit: where one holds, correct the blow."
    if tags:
        yield f"Vulnerability to {several(tags)} counts only for a blow with that tag, or with its own multiplier."


def _tags(found: Found) -> list[str]:
    causes = (found.notes or "an unnamed cause").split(", ") if found.name == "Vulnerability" else ()
    return [cause.lower() for cause in causes if cause not in TYPES_OF_VULNERABILITY]
