"""The parts of a typed move, in any order: whom, with what, where, how far and how."""

import re
from typing import cast

from knockdown.engine.errors import KnockdownError, illegal, near_miss, quoted
from knockdown.engine.names import fold
from knockdown.engine.tactics import Json, Scene
from knockdown.engine.words import Words, ambiguous, number, phrases, unreadable
from knockdown.rules.gurps.body import LOCATIONS
from knockdown.rules.gurps.combat import choosing, field, gear, scores
from knockdown.rules.gurps.combat.close_combat import TECHNIQUES
from knockdown.rules.gurps.combat.typed_harm import amount, yards_in
from knockdown.rules.gurps.combat.weapons import Mode
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.injury.location import known_place

SHOOTING = ("shoot", "fire", "throw")
FILLERS = ("with", "using", "at", "in", "to", "toward", "towards", "the", "on", "for", "a", "his", "her", "my")
_FLAGS = {
    "telegraphic": ("telegraphic", "telegraphed", "tele"),
    "braced": ("braced",),
    "unaware": ("unaware",),
    "mighty": ("mighty", "mighty blow", "mighty blows"),
    "flurry": ("flurry", "flurry of blows"),
    "off_hand": ("off hand",),
    "weakness": ("weakness",),
    "pop_up": ("pop up",),
    "ground": ("ground near", "ground by", "ground at", "ground"),
}
_FIGURES = {
    "ran": "moved",
    "dark": "darkness",
    **{name: name for name in ("darkness", "moved", "speed", "skill", "hands")},
}
_SIDES = {
    f"from {the} {word}": "behind" if word in ("rear", "back") else word
    for the in ("", "the")
    for word in ("behind", "rear", "back", "left", "right", "front")
} | {"behind": "behind"}
_SHOTS = ("shot", "shots", "round", "rounds", "rds")
# A way to use a weapon that sheets spell variously, or a type of damage.
_WAYS = phrases(
    {
        **dict.fromkeys(("sw", "swing", "swung"), "swing"),
        **dict.fromkeys(("thr", "thrust", "stab"), "thrust"),
        **dict.fromkeys(("cut", "cutting", "slash"), "cut"),
        **dict.fromkeys(("imp", "impaling"), "imp"),
        **dict.fromkeys(("cr", "crushing"), "cr"),
    }
)


def _is_used_so(mode: Mode, way: str) -> bool:
    if way in ("swing", "thrust"):
        return mode.is_melee and mode.thrusts == (way == "thrust")
    return mode.damage is not None and mode.damage.type == way


class Line:
    """Each method takes its own part out of `words`."""

    def __init__(self, scene: Scene, who: str, words: Words) -> None:
        self.scene, self.who, self.words = scene, who, words
        self.fighter: Fighter = scene.look(who)
        self.modes = scores.modes_of(self.fighter)

    def drop(self, *more: str) -> None:
        self.words.left = [word for word in self.words.left if fold(word) not in (*FILLERS, *more)]

    def distance(self) -> Json:
        yards = yards_in(self.words, ("at", "to", "range", "distance"))
        return {} if yards is None else {"distance": yards}

    def _weapon_names(self) -> dict[str, str]:
        return phrases({name: name for name in (*(mode.weapon.name for mode in self.modes), "grapple", "slam")})

    def _parts(self, texts: list[str]) -> dict[str, str]:
        """The words in these that could mean nothing else."""
        words = (word for text in texts for word in re.findall(r"[^\W_]{2,}", text) if not word.isdecimal())
        return {
            fold(word): word
            for word in words
            if fold(word) not in (*FILLERS, *_WAYS) and not known_place(self.fighter, word)
        }

    def weapon(self) -> Json:
        """A whole name, or a word of it, and likewise a mode. `way` is for `one_weapon` to settle."""
        words, found = self.words, Json()
        if label := words.pluck(phrases({mode.label: mode.weapon for mode in self.modes if mode.weapon.mode})):
            return {"weapon": label[0].name, "mode": label[0].mode}
        names, ways = [mode.weapon.name for mode in self.modes], [mode.weapon.mode for mode in self.modes]
        if name := words.pluck(self._weapon_names()) or words.pluck(self._parts(names)):
            found["weapon"] = name[0]
            own = [each for each in names if fold(name[0]) in fold(each)]
            while more := words.pluck(self._parts(own)):  # `large shield`, of a Large Shield and a Large Knife
                own = [each for each in own if fold(more[0]) in fold(each)]
                found["weapon"] = own[0] if len(set(own)) == 1 else found["weapon"]
        whole = phrases({way: way for way in ways if fold(way) not in _WAYS})
        if mode := words.pluck(whole) or words.pluck(self._parts(ways)):
            found["mode"] = mode[0]
        if way := words.pluck(_WAYS):
            found["way"] = way[0]
        return found

    def weapon_by_a_piece(self, found: Json) -> Json:
        """`sword` for a Broadsword, or `ak` for an AKS-74U. It comes last, as it is the loosest reading."""
        for word in () if "weapon" in found else self.words.left:
            piece, parts = fold(word), self._parts([mode.weapon.name for mode in self.modes])
            fits = len(piece) > 2 and any(piece in mode.key for mode in self.modes)
            fits |= len(piece) == 2 and piece not in FILLERS and any(part.startswith(piece) for part in parts)
            if fits and not known_place(self.fighter, word):
                self.words.left.remove(word)
                return {"weapon": word}
        return {}

    def _one_of(self, words: Words) -> str | None:
        """Of several who answer to a name, only one may be a foe who is still fighting."""
        try:
            return self.scene.find(words)
        except KnockdownError as error:
            names = cast("list[str]", error.data["choices"])
            foes = [each for each in self.scene.foes(self.who) if self.scene.name(each) in names]
            is_numbered = "".join(words.left[1:2]).isdecimal()  # and nobody has that number
            if len(foes) != 1 or is_numbered:
                raise
            del words.left[0]
            return foes[0]

    def named(self) -> Json:
        """A whole name, wherever it stands. So `guard 3` is Guard 3 if there is one, and only then three shots."""
        found = self.words.pluck(phrases({self.scene.name(each): each for each in self.scene.order}))
        return {"target": found[0]} if found else {}

    def partly_named(self) -> Json:
        left = self.words.left
        for at, word in enumerate(left):
            if (
                fold(word) not in FILLERS
                and not known_place(self.fighter, word)
                and fold(word) not in ("left", "right")
            ):
                rest = Words("")
                rest.left = [re.sub(r"['’]s$", "", word), *left[at + 1 :]]
                if other := self._one_of(rest):
                    left[at:] = rest.left
                    return {"target": other}
        return {}

    def foe(self, found: Json) -> Json:
        """Called once the rest is read, so that a misspelt name is not taken for none."""
        if "target" in found:
            return found
        foes = self.scene.foes(self.who)
        if not foes:
            raise illegal(f"{self.fighter.name} has no foe left standing. Name a target, or end the fight.")
        if len(foes) > 1:
            raise ambiguous("say whom", map(self.scene.name, foes))
        return {"target": foes[0], **found}

    def _figures(self) -> Json:
        words, found = self.words, Json()
        if side := words.pluck(phrases(_SIDES)):
            found["from"] = side[0]
        found |= {name: True for name, spellings in _FLAGS.items() if words.flag(*spellings)}
        if deceptive := words.pluck(dict.fromkeys(("deceptive", "dec", "da"), "")):
            counted = "".join(words.left[deceptive[1] :][:1]).isdecimal()
            found["deceptive"] = number(words.left.pop(deceptive[1]), "Deceptive") if counted else 1
        if cover := words.pluck(dict.fromkeys(("throughcover", "throughcoverdr", "cover", "coverdr"), "through")):
            found |= {"cover": cover[0], "cover_dr": number(words.value_at(cover[1], "cover"), "The cover's DR")}
        while figure := words.pluck(_FIGURES):
            found[figure[0]] = number(words.value_at(figure[1], figure[0]), figure[0].capitalize())
        signed = [word for word in words.left if re.fullmatch(r"[+−-][0-9]{1,3}", word)]
        words.left = [word for word in words.left if word not in signed]
        return found | ({"modifiers": [{"value": number(word, "A modifier")} for word in signed]} if signed else {})

    def _times(self) -> float | None:
        left = self.words.left
        if word := next((word for word in left if re.fullmatch(r"x[0-9]{1,4}", fold(word))), None):
            left.remove(word)
            return int(fold(word)[1:])
        return 2 if self.words.flag("twice") else amount(self.words, ("x", "times"))

    def not_understood(self, found: Json) -> KnockdownError:
        text, names = self.words.rest(), [self.scene.name(each) for each in self.scene.order if each != self.who]
        if fold(text) == "head":
            return ambiguous("which part of the head", ("skull", "face"))
        known = [*names * ("target" not in found), *(mode.weapon.name for mode in self.modes), *LOCATIONS.names]
        guess = near_miss(text, [name.replace("_", " ") for name in known])
        what = "weapon or hit location" if "target" in found else "fighter, weapon or hit location"
        hint = f" The nearest is {quoted(guess)}." if guess else ""
        return unreadable(f"{quoted(text)} is no {what}.{hint}", "unknown_value", nearest=guess)

    def attacks(self, verb: str, given: Json, melee: bool, before: Json) -> list[Json]:
        """One attack, or several alike. What it leaves open is as in the attack `before` it on the line."""
        if damage := self.words.pluck({"damage": ""}):
            given = {**given, "damage": " ".join(self.words.left[damage[1] :])}
            del self.words.left[damage[1] :]
        words, shots, times = self.words, amount(self.words, _SHOTS), self._times()
        found = self.distance() | self.named() | self._figures()
        verb = (words.pluck({each: each for each in SHOOTING}) or [verb])[0]  # `aoa determined shoot orc`
        found = given | found | self.weapon()
        found |= {} if "target" in found else self.partly_named()
        found |= self.weapon_by_a_piece(found)
        self.drop("attack", "attacks")
        if shots is None and (count := next((word for word in words.left if word.isdecimal()), None)):
            words.left.remove(count)
            shots = number(count, "Shots")
        technique, hold = fold(found.get("weapon", "")), self.fighter.state.hold
        if other := (hold.by if technique == "breakfree" and hold else before.get("target")):
            found.setdefault("target", other)
        if words:
            bodies = [found["target"]] if "target" in found else self.scene.order
            if not any(known_place(self.scene.look(each), " ".join(words.left)) for each in bodies):
                raise self.not_understood(found)
            found["location"] = words.rest()
        found = self.foe(found)
        if technique in TECHNIQUES:
            found.pop("way", None)
            return [found]
        yards = found.get("distance", field.distance(self.scene, self.who, found["target"]))
        shooting = verb in SHOOTING or choosing.is_shooting(
            self.fighter, yards, "distance" in found, None if shots is None else int(shots)
        )
        mode = self._mode(found, False if melee else shooting, verb, before)
        if mode.is_melee and shots is not None:
            raise unreadable(f"{mode.weapon.name} fires no shots. For several attacks, say x{shots}.")
        if not mode.is_melee and yards is None:
            raise unreadable(f"how many yards away is {self.scene.name(found['target'])}? Add, say, 'at 10 yd'.")
        if not mode.is_melee and shots is None:
            shots, times = times, None
        if times is not None and times not in range(1, 21):
            raise unreadable("a turn has from 1 to 20 attacks.")
        return [_made_with(mode, found) | ({} if shots is None else {"shots": shots})] * int(times or 1)

    def one_weapon(self, found: Json, shooting: bool, verb: str) -> Json:
        return _made_with(self._mode(found, shooting, verb, {}), found)

    def _mode(self, found: Json, shooting: bool | None, verb: str, before: Json) -> Mode:
        name, way = self.fighter.name, found.get("way")
        if verb.endswith("bash") and not any("bash" in fold(mode.weapon.mode) for mode in self.modes):
            raise illegal(f"{name} has no shield bash on the sheet.")
        modes = choosing.candidates(
            self.fighter, found.get("weapon"), found.get("mode"), False if way in ("swing", "thrust") else shooting
        )
        if verb in SHOOTING:
            modes = self._ranged(modes, found, verb)
        if way and not (modes := [mode for mode in modes if _is_used_so(mode, way)]):
            raise illegal(f"{name} has no {way} attack {'with that' if 'weapon' in found else 'ready'}.")
        if verb in ("aim", "feint"):  # any mode of the weapon will do
            modes = list({mode.key: mode for mode in reversed(modes)}.values())[::-1]
        last = (before.get("weapon"), before.get("mode", ""))
        modes = [mode for mode in modes if (mode.weapon.name, mode.weapon.mode) == last] or modes
        if len(modes) > 1:
            unready = [f"{item.name} must be readied, so " for item in self.fighter.state.held if not item.ready]
            raise ambiguous(f"{''.join(unready[:1])}with what", map(gear.label_of, modes))
        return modes[0]

    def _ranged(self, ready: list[Mode], found: Json, verb: str) -> list[Mode]:
        """One that is not ready is still meant, so that the refusal can say what it needs."""
        named = [mode for mode in self.modes if fold(found.get("weapon", "")) in mode.key]
        for modes in (ready, named):
            if fitting := [mode for mode in modes if not mode.is_melee and (mode.by == "thrown") == (verb == "throw")]:
                return fitting
        raise illegal(f"{self.fighter.name} has nothing {'of that name ' * ('weapon' in found)}to {verb}.")


def _made_with(mode: Mode, found: Json) -> Json:
    rest = {name: value for name, value in found.items() if name not in ("mode", "way")}
    return {**rest, "weapon": mode.weapon.name, **({"mode": mode.weapon.mode} if mode.weapon.mode else {})}
