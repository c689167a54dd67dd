"""Armor for some of the body, as it is typed: `dr 5 on torso and arms`."""

from knockdown.engine.errors import unknown
from knockdown.engine.names import fold
from knockdown.engine.tactics import Json
from knockdown.engine.words import Words, number, unreadable
from knockdown.rules.gurps.body import LOCATIONS, PLACES, Place, find_place

TYPED = {"set WHO dr 5 on torso [and arms]": "The total DR there. A bare `dr 5` is all over"}


def dr_by_part(sheet: Json, words: Words) -> Json:
    """Other parts keep what they have, or take a bare `dr` from the same line."""
    parts: dict[Place, float] = {}
    while found := _next_piece(words):
        parts |= found
    if not parts:
        return {}
    bare = words.pluck({"dr": "dr"})
    old = number(words.value_at(bare[1], "DR"), "DR") if bare else sheet.get("dr")
    if old is None and sheet.get("armor"):
        raise unreadable("this sheet's DR is the sum of its pieces of armor. Change those, or give `dr` all over too.")
    table = old if isinstance(old, dict) else {"all": old or 0}
    for place, dr in parts.items():
        table = {name: each for name, each in table.items() if not _covers(place, find_place(name))} | {place.id: dr}
    return {"dr": table}


def _covers(place: Place, other: Place | None) -> bool:
    """What is on an `arm` is on both, and what is on the torso is over the vitals."""
    if other is None or place.side:
        return other == place
    return place.id in (other.id.removeprefix(f"{other.side}_"), "torso" if other.role == "vitals" else other.role)


def _next_piece(words: Words) -> dict[Place, float]:
    """`dr 5 on torso`, or `dr torso 5`."""
    for at in [at for at, word in enumerate(words.left) if fold(word) == "dr"]:
        places = _places(words, at + 1)
        if not places and fold("".join(words.left[at + 2 : at + 3])) in ("on", "at"):
            del words.left[at + 2]
            if not (places := _places(words, at + 2)):
                raise unknown("text", "location", "".join(words.left[at + 2 : at + 3]), LOCATIONS.names)
        if places:
            del words.left[at]
            return dict.fromkeys(places, number(words.value_at(at, "DR"), "DR"))
    return {}


def _places(words: Words, at: int) -> list[Place]:
    """Takes the parts that are named from here on."""
    start = at + (fold("".join(words.left[at : at + 1])) in ("and", "the"))
    for end in (start + 2, start + 1):
        if name := LOCATIONS.find(" ".join(words.left[start:end])):
            del words.left[at:end]
            return [PLACES[name], *_places(words, at)]
    return []
