"""Moves as people type them: `aoa strong orc neck`, `shoot guard 3 at 20 yd`, `stand`."""

import re
from collections.abc import Callable

from knockdown.engine.errors import illegal
from knockdown.engine.names import fold
from knockdown.engine.tactics import Json, Scene
from knockdown.engine.words import Words, ambiguous, phrases, unreadable
from knockdown.rules.gurps.combat import readying, typed_harm
from knockdown.rules.gurps.combat.maneuvers import OPTIONS
from knockdown.rules.gurps.combat.movement import posture_of
from knockdown.rules.gurps.combat.typed_line import FILLERS, SHOOTING, Line

TYPED = {
    "attack WHO [with WEAPON] [sw or thr] [WHERE]": "Also: deceptive 2, telegraphic, rapid, mighty, from behind, +2",
    "attack WHO and WHO, attack WHO x3": "Several attacks in one turn",
    "aoa determined, strong, double or feint WHO": "All-Out Attack",
    "maa WHO": "Move and Attack",
    "shoot WHO [3 shots] [at 20 yd], throw WHO": "The distance is remembered. Also: braced, cover 6, darkness 3",
    "throw grenade at ground near WHO 10 yd [catching WHO 3 yd]": "Those caught stand that far to the side of the spot",
    "punch, kick, bite, bash, grapple, takedown, slam WHO; break free": "Unarmed, or with the shield",
    "aim, evaluate, feint WHO": "For the next turn's attack",
    "aod dodge, parry, block or double": "All-Out Defense",
    "ready, draw, reload, pick up [WEAPON]": "One Ready",
    "drop WEAPON and MOVE": "Lets go of it first, which is free",
    "stand, kneel, crouch, sit, crawl, lie down": "Change Posture; or as a step: stand and attack orc",
    "move [WHO] [to 5 yd], wait [with WEAPON], concentrate, nothing": "The other maneuvers",
    "MOVE anyway": "Makes a move that the rules refuse",
    "ATTACK skill 14 damage 2d cut": "In place of the sheet's. The damage comes last, and keeps its type if given none",
    "dodge, parry, block or none; then retreat, drop, feverish, acrobatic": "When asked which defense",
    **typed_harm.TYPED,
}
_ATTACKS: dict[str, tuple[str, Json]] = {
    **dict.fromkeys(("attack", "strike", "rapid strike", "rapid", *SHOOTING), ("attack", {})),
    **dict.fromkeys(("aoa", "all-out attack"), ("all_out_attack", {})),
    **dict.fromkeys(("maa", "move and attack", "move and shoot", "charge"), ("move_and_attack", {})),
    "swing": ("attack", {"way": "swing"}),
    **dict.fromkeys(("bash", "shield bash"), ("attack", {"mode": "bash"})),
    **dict.fromkeys(("thrust", "stab"), ("attack", {"way": "thrust"})),
    **{
        name: ("attack", {"weapon": name})
        for name in ("punch", "kick", "bite", "grapple", "takedown", "break free", "slam")
    },
}
_SHORT = {"det": "determined", "str": "strong", "dbl": "double"}
_POSTURES = {
    "stand": "standing", "stand up": "standing", "get up": "standing", "kneel": "kneeling", "crouch": "crouching",
    "sit": "sitting", "crawl": "crawling", "lie": "prone", "lie down": "prone", "go prone": "prone",
    "drop prone": "prone",
}  # fmt: skip
ANSWERS = ("dodge", "parry", "block", "retreat")


def _option(words: Words, maneuver: str) -> str | None:
    options = OPTIONS.get(maneuver, ())
    spellings = {word: option for word, option in _SHORT.items() if option in options} | {
        each: each for each in options
    }
    found = words.pluck(spellings)
    return found[0] if found else None


def _defend(line: Line, _: str) -> Json:
    line.words.take("increased")
    option = _option(line.words, "all_out_defense")
    if option is None:
        raise ambiguous("which kind", OPTIONS["all_out_defense"])
    return {"maneuver": "all_out_defense", "option": option}


def _each_attack(line: Line, verb: str, melee: bool) -> list[Json]:
    """`orc neck and wolf`"""
    parts: list[list[str]] = [[]]
    for word in line.words.left:
        if fold(word) in ("and", "then"):
            parts.append([])
        else:
            parts[-1].append(word)
    attacks: list[Json] = []
    for part in [part for part in parts if part] or [[]]:
        line.words.left = part
        attacks += line.attacks(verb, _ATTACKS[verb][1], melee, attacks[-1] if attacks else {})
    return attacks


def _caught(line: Line) -> Json:
    """`catching wolf 3 yd and ann 5 yd`, which ends the line."""
    found, rest = line.words.pluck({"catching": ""}), Words("")
    if not found:
        return {}
    line.words.left, rest.left = line.words.left[: found[1]], line.words.left[found[1] :]
    return {"caught": [{"who": who, "aside": yards} for who, yards in typed_harm.placed(line.scene, rest).items()]}


def _attack(line: Line, verb: str) -> Json:
    words, maneuver = line.words, _ATTACKS[verb][0]
    if maneuver == "attack" and words.flag("aoa", "all out", "all out attack"):
        maneuver = "all_out_attack"
    option, rapid = _option(words, maneuver), words.flag("rapid strike", "rapid") or verb.startswith("rapid")
    if verb == "move and shoot":
        verb = "shoot"
    caught = _caught(line)
    attacks = [each | caught for each in _each_attack(line, verb, rapid or option in ("strong", "double", "feint"))]
    if maneuver == "all_out_attack" and option is None:
        used = (attacks[0]["weapon"], attacks[0].get("mode", ""))
        if not any((mode.weapon.name, mode.weapon.mode) == used and not mode.is_melee for mode in line.modes):
            raise ambiguous("which kind", OPTIONS[maneuver])
        option = "determined"  # the only kind at range
    if len(attacks) == 1:
        attacks *= 1 + rapid + (option == "double")
    if verb == "slam" and max(attacks[0].get("moved", 0), attacks[0].get("distance", 0)) > 1:
        maneuver = "move_and_attack" if maneuver == "attack" else maneuver
        attacks[0].setdefault("moved", attacks[0].pop("distance", None))
    return {
        "maneuver": maneuver,
        **({"option": option} if option else {}),
        "attacks": [each | {"rapid_strike": True} if rapid and at < 2 else each for at, each in enumerate(attacks)],
    }


def _prepare(line: Line, verb: str) -> Json:
    found = line.distance() | line.named() | ({} if verb == "evaluate" else line.weapon())
    found |= {} if "target" in found else line.partly_named()
    found |= {} if verb == "evaluate" else line.weapon_by_a_piece(found)
    line.drop()
    if "target" not in found and line.words:
        raise line.not_understood(found)
    line.words.finish()
    found = line.foe(found)
    return {"maneuver": verb, **(found if verb == "evaluate" else line.one_weapon(found, verb == "aim", verb))}


def _wait(line: Line, _: str) -> Json:
    found = line.weapon()
    found |= line.weapon_by_a_piece(found) if line.words.peek() == "with" else {}
    line.words.rest()  # what they are waiting for is between the player and the GM
    return {"maneuver": "wait", **(line.one_weapon(found, False, "wait") if "way" in found else found)}


def _ready(line: Line, verb: str) -> Json:
    needs, reach = dict(readying.needs(line.fighter)), line.distance()
    line.drop()
    typed = line.words.rest()
    fitting = [name for name in needs if fold(typed) == fold(name)] or [
        name for name in needs if fold(typed) in fold(name)
    ]
    fitting = [name for name in fitting if needs[name] == verb] or (fitting if typed or verb == "ready" else [])
    if len(fitting) > 1:
        raise ambiguous(f"{verb} what", fitting)
    if not fitting and not typed:
        raise illegal(f"{line.fighter.name} has nothing to {verb}.")
    name = fitting[0] if fitting else typed
    if not fitting and len(known := {mode.key: mode for mode in line.modes if fold(typed) in mode.key}) == 1:
        name = known.popitem()[1].weapon.name  # so that the refusal is about the weapon, and not its spelling
    kneels = needs.get(name) == "pick up" and posture_of(line.fighter) == "standing"
    return {"maneuver": "ready", "weapon": name, **reach, **({"posture": "kneeling"} if kneels else {})}


def _posture(line: Line, verb: str) -> Json:
    posture = _POSTURES[verb]
    if line.words.take("and", "then") and (then := line.words.take_phrase(phrases({name: name for name in READERS}))):
        return {**READERS[then](line, then), "posture": posture}
    # From the ground, getting up starts with a turn to kneel.
    return {
        "maneuver": "change_posture",
        "posture": "kneeling" if posture == "standing" and line.fighter.has("prone") else posture,
    }


def _drop(line: Line, _: str) -> Json:
    """`drop rifle and grapple orc`"""
    words = line.words
    at = next((at for at, word in enumerate(words.left) if fold(word) in ("and", "then")), len(words.left))
    name, words.left = " ".join(word for word in words.left[:at] if fold(word) not in FILLERS), words.left[at + 1 :]
    then = words.take_phrase(phrases({verb: verb for verb in READERS if verb != "drop"}))
    if not name or not then:
        raise unreadable("letting go is free, so say the turn's move with it: 'drop rifle and grapple orc'.")
    return {**READERS[then](line, then), "drop": name}


def _move(line: Line, _: str) -> Json:
    found = line.distance() | (line.named() or line.partly_named())
    line.drop("from", "away", "up")
    return {"maneuver": "move", **(line.foe(found) if found else {})}


def _answer(_: Line, verb: str) -> Json:
    raise illegal(f"Nobody is being attacked just now. Say '{verb}' when asked which defense.")


READERS: dict[str, Callable[[Line, str], Json]] = {
    **dict.fromkeys(_ATTACKS, _attack),
    **dict.fromkeys(("aim", "evaluate", "feint"), _prepare),
    **dict.fromkeys(("aod", "all-out defense", "all-out defence"), _defend),
    **dict.fromkeys(("ready", "draw", "reload", "pick up"), _ready),
    **dict.fromkeys(_POSTURES, _posture),
    **dict.fromkeys(("nothing", "do nothing", "pass"), lambda *_: {"maneuver": "do_nothing"}),
    "drop": _drop,
    "move": _move,
    "wait": _wait,
    "concentrate": lambda *_: {"maneuver": "concentrate"},
    **dict.fromkeys(ANSWERS, _answer),
}


BLASTS, PUT_OUT = ("blast", "explosion"), "put out"
VERBS = (*READERS, *BLASTS, PUT_OUT)


def _put_out(scene: Scene, subject: str | None, words: Words) -> Json:
    water = words.flag("with water", "water")
    words.flag("the fire", "fire", "the flames", "flames")
    words.take("on")
    words.left = [re.sub(r"['’]s$", "", word) for word in words.left]
    named = scene.find(words)
    who = named or subject or scene.acting
    words.flag("fire", "flames")
    words.finish()
    if who is None:
        raise ambiguous("say who", map(scene.name, scene.order))
    if not scene.look(who).has("on_fire"):
        raise illegal(f"{scene.name(who)} is not on fire.")
    if named or water or scene.acting is None:
        return {"kind": "apply", "who": who, "events": [{"kind": "put_out", "water": water}]}
    return {"kind": "act", "maneuver": "ready", "weapon": readying.THE_FIRE}


def read(scene: Scene, subject: str | None, verb: str, words: Words) -> Json:
    if verb in BLASTS:
        return typed_harm.blast(scene, words)
    if verb == PUT_OUT:
        return _put_out(scene, subject, words)
    who = subject or scene.acting
    if who is None:
        raise illegal("The fight has not started yet, or nobody can act.")
    anyway = {"overrule": True} if words.flag("anyway", "overrule") else {}
    return {"kind": "act", **READERS[verb](Line(scene, who, words), verb), **anyway}
