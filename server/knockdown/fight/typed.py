"""One typed line, read into commands. What is left out is filled in only when there is one answer."""

import re
from collections.abc import Callable, Iterator

from knockdown.engine.describe import EventForm
from knockdown.engine.errors import KnockdownError, advice, near_miss, quoted
from knockdown.engine.names import fold, listed
from knockdown.engine.tactics import Json
from knockdown.engine.words import Words, ambiguous, number, phrases, unreadable
from knockdown.fight.cards import value_at
from knockdown.fight.forms import Keywords, event_from, named_fields, named_values, sheet_keywords
from knockdown.fight.game import Game
from knockdown.fight.roster import changed_sheet
from knockdown.fight.scene import FightScene

FEW = 8  # names that an error may list
SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 7 * 86400}
STATUSES = {
    **dict.fromkeys(("flee", "flees", "fled"), "fled"),
    **dict.fromkeys(("surrender", "surrenders", "surrendered"), "surrendered"),
    **dict.fromkeys(("return", "returns"), "fighting"),
}
TYPED = {
    "add NAME [x3] FIELD VALUE... [side SIDE]": "Adds fighters",
    "start, next, end": "Starts the fight, passes the turn, and ends the fight",
    "hit WHO DAMAGE [at WHERE]": "A blow that lands. WHO may be several names, a side, or all",
    "heal WHO AMOUNT, treat WHO": "And any other of the game's events, by its name",
    "time 10 minutes, rest 8 hours": "Time passes for everyone",
    "WHO is [not] CONDITION": "Sets or clears a condition by hand",
    "set WHO FIELD VALUE...": "Changes a sheet, a name or a side from now on",
    "WHO flees, surrenders, returns": "Takes someone out of the turns, or back in",
    "put WHO before WHO, after WHO, first, last": "Changes the order",
    "remove WHO": "Takes someone off the list",
}
_THE_FIGHTS_OWN = ("turn_start", "turn_end", "round_end", "combat_end", "time")
_COPIES = re.compile(r"x([0-9]{1,4})|([0-9]{1,4})x")


def one_fighter(scene: FightScene, words: Words) -> str:
    words.take("the")
    who = scene.find(words)
    if who is not None:
        return who
    names = [scene.name(each) for each in scene.order]
    if not names:
        raise unreadable("nobody has joined yet.")
    if not words:
        raise ambiguous("say who", names)
    guess = near_miss(words.left[0], names)
    hint = f"The fighters are {listed(names)}." if 1 < len(names) <= FEW else advice(guess, names, "the order of turns")
    raise unreadable(f"nobody is called {quoted(words.left[0])}. {hint}", "unknown_value", nearest=guess)


def some_fighters(scene: FightScene, words: Words) -> list[str]:
    """Names joined by `and`, a side, or `all`, which `all goblins` narrows."""
    if words.take("all", "everyone", "everybody"):
        stem = words.peek().removesuffix("s")
        alike = [who for who in scene.order if stem.isalpha() and fold(scene.name(who)).rstrip("0123456789") == stem]
        del words.left[: bool(alike)]
        return alike or _side(scene, words) or list(scene.order)
    found = _side(scene, words) or [one_fighter(scene, words)]
    names = phrases({scene.name(who): who for who in scene.order})
    while True:
        more = one_fighter(scene, words) if words.take("and") else words.take_phrase(names)
        if more is None:
            return found
        found.append(more)


def _side(scene: FightScene, words: Words) -> list[str]:
    if any(fold(scene.name(who)) == words.peek() for who in scene.order):
        return []
    side = words.take_phrase(phrases({scene[who].side: scene[who].side for who in scene.order}))
    return [who for who in scene.order if scene[who].side == side]


def copies_and_side(words: Words) -> Json:
    """`x5` and `side foes`, from anywhere in the line."""
    found: Json = {}
    for at, word in enumerate(words.left):
        if match := _COPIES.fullmatch(fold(word)):
            found["copies"] = int(match[1] or match[2])
            del words.left[at]
            break
    if side := words.pluck({"side": "side"}):
        found["side"] = words.value_at(side[1], "side")
    return found


def example_of_add(game: Game) -> str:
    figures = [(label, value_at(game.description.example, paths[-1])) for label, *paths in game.description.gauges]
    if "perception" in game.sheet_fields:  # without it there is no initiative
        figures.append(("perception", figures[0][1]))
    return "add Guard x2 " + " ".join(f"{label.lower()} {value}" for label, value in figures if value is not None)


def _traits(scene: FightScene, words: Words, sheet: Json) -> Json:
    """`trait hard to kill 2`. A trait that the game does not list needs quotes."""
    traits = scene.game.description.traits
    known = phrases({each.label: each for each in traits})
    while traits and (found := words.pluck({"trait": "trait"})):
        at = found[1]
        trait = words.take_phrase(known, at)
        name = trait.label if trait else words.value_at(at, "trait")
        if trait and trait.levelled and "".join(words.left[at : at + 1]).isdecimal():
            name += f" {words.left.pop(at)}"
        sheet = {**sheet, "traits": [*sheet.get("traits", ()), {"name": name}]}
    return sheet


def _fields(scene: FightScene, words: Words, known: Keywords, sheet: Json) -> Json:
    return scene.game.tactics.sheet_changes(sheet, words) | named_fields(words, known, sheet)


def joining(scene: FightScene, words: Words, sheet: Json) -> Json:
    """The `join` for a sheet from a file, with what was typed after it: `x5 as Guard side foes hp 14`."""
    command = {"kind": "join", **copies_and_side(words)}
    known = sheet_keywords(scene.game.description, new=True)
    name = words.after("as", "called", "named", "name", until={*known, "trait"})
    sheet = _traits(scene, words, {**sheet, "name": name} if name else sheet)
    sheet = changed_sheet(scene.game, sheet, _fields(scene, words, known, sheet), same_wounds=True)
    words.finish()
    return {**command, "combatant": sheet}


def _starts_the_figures(words: Words, known: Keywords, has_name: bool) -> bool:
    """`will 12` does, but in `Sir Will hp 10` that word is part of the name."""
    ahead = Words("")
    ahead.left = list(words.left)
    found = ahead.take_phrase(known)
    if found is None:
        return words.peek() == "trait"
    if found[1].type in ("integer", "number"):
        return ahead.take_phrase(known) is None and (has_name or ahead.peek()[:1].isdigit())
    return has_name or ahead.peek()[:1].isdigit()


def _add(scene: FightScene, _: str, words: Words) -> Json:
    known = sheet_keywords(scene.game.description, new=True)
    command = {"kind": "join", **copies_and_side(words)}
    name: list[str] = []
    while words and not _starts_the_figures(words, known, bool(name)):
        name.append(words.left.pop(0))
    sheet = named_values(words, known, _traits(scene, words, {}))
    if not sheet:
        raise unreadable(f"give a name and some figures, such as {quoted(example_of_add(scene.game))}.")
    return {**command, "combatant": {"name": " ".join(name), **sheet}}


def sheet_changes(scene: FightScene, who: str, words: Words, new: bool = False) -> Json:
    """Only the fields that were named, each whole."""
    if words.take("name"):
        words.take("to")
        return {"name": words.rest()}
    words.left = [word for word in words.left if fold(word) != "to" and word != "="]
    old = scene[who].combatant
    traits = _traits(scene, words, old)
    fields = _fields(scene, words, sheet_keywords(scene.game.description, new), old)
    words.finish()
    return fields if traits is old else {**fields, "traits": traits["traits"]}


def _set(scene: FightScene, verb: str, words: Words) -> Json:
    who = one_fighter(scene, words)
    if not words:
        raise unreadable(f"say what to change: {verb} {scene.name(who)} FIELD VALUE.")
    if verb == "rename":
        words.take("to")
        return {"kind": "edit", "who": who, "combatant": {"name": words.rest()}}
    if words.take("side"):
        return {"kind": "edit", "who": who, "side": words.rest()}
    return {"kind": "edit", "who": who, "combatant": sheet_changes(scene, who, words)}


def _condition(scene: FightScene, who: str, words: Words) -> Json:
    change = "remove" if words.flag("not", "no longer") else "add"
    conditions = {name: each.id for each in scene.game.description.conditions for name in (each.label, str(each.id))}
    words.take("now")
    text = words.rest()
    if text in STATUSES:
        return {"kind": "edit", "who": who, "status": "fighting" if change == "remove" else STATUSES[text]}
    return {"kind": "edit", "who": who, change: [phrases(conditions).get(fold(text), text)]}


def _put(scene: FightScene, _: str, words: Words) -> Json:
    who, place = one_fighter(scene, words), words.take("before", "after", "first", "last")
    if not place:
        raise ambiguous("say where", ["before WHO", "after WHO", "first", "last"])
    ends = {"first": {"before": scene.order[0]}, "last": {"after": scene.order[-1]}}
    return {"kind": "reorder", "who": who, **(ends.get(place) or {place: one_fighter(scene, words)})}


def _time(scene: FightScene, verb: str, words: Words) -> Json:
    names_someone = words.peek() not in ("", "for", "a", "an") and not words.peek()[0].isdigit()
    whom = {"who": some_fighters(scene, words)} if names_someone else {}
    words.take("for")
    text = re.sub(r"^an? ", "1 ", words.rest().lower())
    spans = re.findall(r"([0-9]{1,9}(?:[.,][0-9]{1,2})?) ?([a-z]+)", text)
    units = [
        next((size for unit, size in SECONDS.items() if f"{unit}s".startswith(typed.rstrip("s") or "s")), 0)
        for _, typed in spans
    ]
    if not spans or not all(units) or re.sub(r"[0-9.,]+ ?[a-z]+|and| ", "", text):
        raise unreadable(f"say how long, such as '{verb} 10 minutes' or '{verb} 2 days'.")
    seconds = round(sum(number(amount, "The time") * size for (amount, _), size in zip(spans, units, strict=True)))
    return {"kind": "apply", **whom, "events": [{"kind": "time", "seconds": seconds, "rest": verb == "rest"}]}


def _bare(_: FightScene, verb: str, words: Words) -> Json:
    words.flag("the fight", "fight", "combat")
    turn = words.take("turn")
    return {"kind": "next" if verb == "n" or turn else verb}


VERBS: dict[str, Callable[[FightScene, str, Words], Json]] = {
    **dict.fromkeys(("start", "next", "n", "end"), _bare),
    **dict.fromkeys(("add", "join"), _add),
    **dict.fromkeys(("set", "edit", "rename"), _set),
    **dict.fromkeys(("time", "rest"), _time),
    **dict.fromkeys(("remove", "leave"), lambda scene, _, words: {"kind": "leave", "who": one_fighter(scene, words)}),
    **dict.fromkeys(
        STATUSES,
        lambda scene, verb, words: {"kind": "edit", "who": one_fighter(scene, words), "status": STATUSES[verb]},
    ),
    "put": _put,
}


def events_of(game: Game) -> dict[str, EventForm]:
    own = [event for event in game.description.events if event.id not in _THE_FIGHTS_OWN]
    named = {name: event for event in own for name in (event.id.replace("_", " "), event.label.lower())}
    return {"hit": named["blow"], **named}


def verbs_of(game: Game) -> Iterator[str]:
    yield from ("add", "start", "next", "end", "set", "rename", "time", "rest", "put", "remove", "flee", "surrender")
    yield from (*events_of(game), *game.tactics.VERBS)


def starts_a_command(scene: FightScene, text: str) -> bool:
    """Whether it has a verb in the right place. The rest may still be wrong."""
    try:
        _read(scene, Words(text))
    except KnockdownError as error:
        return error.data["code"] != "unknown_verb"
    return True


def read_line(scene: FightScene, text: str) -> list[Json]:
    words = Words(text.strip().rstrip(".!"))
    command = _read(scene, words)
    words.finish()
    return [command]


def _spoken_verbs(game: Game) -> dict[str, str]:
    parts = [(verb, *verb.partition(" ")) for verb in game.tactics.VERBS]
    return {fold(f"{first}{s} {rest}"): verb for verb, first, _, rest in parts for s in ("", "s", "es")}


def _starts_with_its_subject(scene: FightScene, words: Words) -> bool:
    """`Fire Elemental is prone` is no order to fire."""
    ahead = Words("")
    ahead.left = list(words.left)
    if ahead.take_phrase(phrases({scene.name(who): who for who in scene.order})) is None:
        return False
    return bool(ahead.take("is", "has", *STATUSES) or ahead.take_phrase(_spoken_verbs(scene.game)))


def _read(scene: FightScene, words: Words) -> Json:
    game = scene.game
    moves = {} if _starts_with_its_subject(scene, words) else phrases({verb: verb for verb in game.tactics.VERBS})
    if verb := words.take_phrase(moves) or "":
        return game.tactics.read(scene, verb, words)
    if verb := words.take(*VERBS):
        return VERBS[verb](scene, verb, words)
    if event := words.take_phrase(phrases(events_of(game))):
        targets = some_fighters(scene, words)
        who = targets[0] if len(targets) == 1 else targets
        return {"kind": "apply", "who": who, "events": [event_from(words, event.id, event.fields, game.tactics)]}
    first = words.left[0] if words else ""
    if (subject := scene.find(words)) is not None:
        if status := words.take(*STATUSES):
            return {"kind": "edit", "who": subject, "status": STATUSES[status]}
        if words.take("is", "has"):
            return _condition(scene, subject, words)
        # `Ann attacks Orc`
        if verb := words.take_phrase(_spoken_verbs(game)) or "":
            return {"who": subject, **game.tactics.read(scene, verb, words, subject)}
        raise _unknown_deed(scene, subject, words)
    raise _unknown_verb(game, first)


def _unknown_verb(game: Game, word: str) -> KnockdownError:
    verbs = list(verbs_of(game))
    if not word:
        return ambiguous("say what happens", verbs)
    guess = near_miss(word, verbs)
    hint = f" The nearest is {quoted(guess)}." if guess else ""
    return unreadable(f"{quoted(word)} does not start a command.{hint}", "unknown_verb", nearest=guess)


def _unknown_deed(scene: FightScene, who: str, words: Words) -> KnockdownError:
    moves = ", or a move" * bool(scene.game.tactics.VERBS)
    fault = f"{quoted(words.rest())} is no move in {scene.game.description.label}. " if words else ""
    hint = f"After {quoted(scene.name(who))} comes 'is', 'flees', 'surrenders' or 'returns'{moves}."
    return unreadable(fault + hint, "unknown_verb", who=who)
