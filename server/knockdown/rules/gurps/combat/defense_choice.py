"""Asking the defender which defense, and reading the answer: `parry:Axe+retreat`."""

import re
from collections.abc import Container, Hashable, Iterator
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from knockdown.engine.errors import ILLEGAL, KnockdownError
from knockdown.engine.keeping import kept
from knockdown.engine.wire import Option
from knockdown.engine.working import Choices
from knockdown.rules.gurps.combat import defenses, gear, scores
from knockdown.rules.gurps.combat.defenses import BARE_HAND, SOMEONE, Defense
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.state import State
from knockdown.rules.gurps.wire import Attacked

_score = attrgetter("trial.target")
KINDS = ("dodge", "parry", "block", "none")
EXTRAS = ("retreat", "drop", "feverish", "acrobatic")
_EXTRA = re.compile(rf"[+\s_,]+(?:and )?({'|'.join(EXTRAS)})$", re.IGNORECASE)
_SCORE = re.compile(r"\s*=\s*(-?[0-9]{1,4})\s*$")
_KIND = re.compile(r"(dodge|parry|block|none)(?:[:+\s_]+(?:with[+\s_])?(.+))?", re.IGNORECASE | re.DOTALL)


class Chosen(Struct, frozen=True, gc=False):
    defense: Defense
    extras: frozenset[str]
    score: int | None = None  # that a tabletop's sheet has rolled it against, extras and all


def score_in(text: str, weapons: Container[str] = ()) -> tuple[str, int | None]:
    """`dodge+retreat=12`: the answer without its score, and the score."""
    found = _SCORE.search(text[:600]) if "=" in text else None
    if not found or gear.key_of(text.partition(":")[2]) in weapons:
        return text, None
    return text[: found.start()], int(found[1])


def read_answer(text: str, weapons: Container[str] = ()) -> tuple[str, str, frozenset[str]] | None:
    """The kind of defense, the weapon if one is named, and the extras. The name of one of `weapons` is kept whole."""
    if text in KINDS:
        return text, "", frozenset()
    text, extras = score_in(text, weapons)[0].strip()[:600], set()
    while (extra := _EXTRA.search(text)) and gear.key_of(text.partition(":")[2]) not in weapons:
        extras.add(extra[1].lower())
        text = text[: extra.start()]
    match = _KIND.fullmatch(text)
    if not match or (match[2] and match[1].lower() != "parry"):
        return None
    return match[1].lower(), match[2] or "", frozenset(extras)


class Open:
    """The defenses against one attack. `tried` is one that has just failed, under All-Out Defense (Double)."""

    def __init__(self, fighter: Fighter, attack: Attacked, tried: str = "") -> None:
        self.fighter, self.attack = fighter, attack
        self.weapons = defenses.parries(fighter, attack)
        self.all: dict[str, Defense | str] = {"dodge": defenses.dodge(fighter, attack)}
        for key, parry in self.weapons.items():
            self.all[f"parry:{key}"] = parry
        self.all["block"] = defenses.block(fighter, attack)
        if tried and not (tried == f"parry:{BARE_HAND}" and gear.free_hands(fighter) > 1):
            same = [name for name, each in self.all.items() if isinstance(each, Defense) and each.name == tried]
            self.all |= dict.fromkeys(same, "The second defense must be a different one.")
        self.legal = [each for each in self.all.values() if isinstance(each, Defense)]
        self.legal.sort(key=_score, reverse=True)
        if not fighter.sheet.tracks_held:
            self.legal.sort(key=self._is_spare)
        self._default = ""
        self._taken: dict[str, Chosen | None] = {}

    def _is_spare(self, defense: Defense) -> bool:
        """Where nothing says what is held, a weapon that has been used this turn is taken to be the one in hand."""
        if self.fighter.sheet.tracks_held or defense.mode is None:
            return False
        stance = gear.stance_of(self.fighter)
        weapons = {mode.key for mode in scores.modes_of(self.fighter) if not mode.limb}
        in_hand = weapons.intersection((*stance.attacked_with, *stance.parried_with))
        return bool(in_hand) and defense.mode.key not in in_hand

    def _id_of(self, defense: Defense) -> str:
        """The best parry needs no weapon named."""
        if defense.mode and defense is not next(each for each in self.legal if each.mode):
            return f"parry:{defense.mode.weapon.name}"
        return defense.kind

    def _offers(self, legal: list[Defense]) -> Iterator[Option]:
        best_of_each = {each.name: each for each in reversed(legal)}
        may_retreat = not defenses.why_no_retreat(self.fighter, self.attack)
        for each in (each for each in legal if each is best_of_each[each.name]):
            name, label, score = self._id_of(each), each.trial.label, each.trial.target
            yield Option(name, label, score)
            if may_retreat:
                yield Option(f"{name}+retreat", f"{label} and retreat", score + each.with_retreat)
            if each.kind == "dodge" and not defenses.why_no_drop(self.fighter, self.attack):
                yield Option("dodge+drop", "Dodge and drop", score + 3)

    def default(self) -> str:
        """The best that costs nothing, or that the fighter's style allows."""
        if not self.fighter.sheet.gives_ground:
            return self.legal[0].kind
        at_hand = [each for each in self.legal if not self._is_spare(each)] or self.legal
        free = [each for each in self._offers(at_hand) if not each.id.endswith("+drop")]
        return max(free, key=lambda each: int(each.score or 0)).id

    def _options(self) -> list[Option]:
        default = self.default()
        offers = [*sorted(self._offers(self.legal), key=lambda each: each.id != default), Option("none", "No defense")]
        dodges = [each.id for each in offers if each.id.startswith("dodge")]
        if not self._why_not("feverish", "dodge"):
            offers.append(Option("+feverish", "Feverish Defense: +2, for 1 FP"))
        if dodges and not self._why_not("acrobatic", "dodge"):
            offers.append(Option("+acrobatic", "Acrobatic Dodge: +2 or -2", only=dodges))
        return offers

    def choices(self) -> Choices:
        """Not kept here: they refer back to this, and the fighter would then wait for the garbage collector."""
        self._default = self._default or self.default()
        return Choices(self._default, self._options, self._accepts)

    def _accepts(self, answer: str) -> bool:
        return read_answer(answer, self.weapons) is not None

    def _why_not(self, extra: str, kind: str) -> str | None:
        fighter, stance = self.fighter, gear.stance_of(self.fighter)
        if extra in ("drop", "acrobatic") and kind != "dodge":
            return f"Only a dodge can be {'made with a drop' if extra == 'drop' else 'acrobatic'}."
        if extra == "retreat":
            return defenses.why_no_retreat(fighter, self.attack)
        if extra == "drop":
            return defenses.why_no_drop(fighter, self.attack)
        if extra == "feverish":
            return why_no_effort(fighter)
        if scores.skill_level(fighter.sheet, "Acrobatics") is None:
            return f"{fighter.name} has no Acrobatics."
        return f"{fighter.name} has already made an acrobatic dodge this turn." if stance.tumbled else None

    def take(self, answer: str, key: str) -> Chosen | None:
        if answer not in self._taken:
            self._taken[answer] = self._read(answer, key)
        return self._taken[answer]

    def _read(self, answer: str, key: str) -> Chosen | None:
        if answer == self.legal[0].kind:  # as it is by default
            return Chosen(self.legal[0], frozenset())
        kind, weapon, extras = read_answer(answer, self.weapons) or ("none", "", frozenset())
        if kind == "none":
            return None
        wanted = f"{kind}:{gear.key_of(weapon)}" if weapon else kind
        exact = self.all.get(wanted)
        named = [exact] if exact else [each for name, each in self.all.items() if name.startswith(wanted)]
        defense = next((each for each in self.legal if each in named), None)
        score = score_in(answer, self.weapons)[1]
        if defense and not extras:
            return Chosen(defense, extras, score)
        stance, foe = gear.stance_of(self.fighter), self.attack.attacker or SOMEONE
        # A retreat or a drop lasts against that foe, and is in the score already.
        lasting = {"retreat"} if self.attack.by == "melee" and stance.retreated_from == foe else set()
        extras -= lasting | ({"drop"} if self.attack.by != "melee" and stance.dropped_from == foe else set())
        if defense is None:
            why = (
                str(named[0])
                if named
                else f"{self.fighter.name} has nothing {'of that name ' * bool(weapon)}to parry with."
            )
        else:
            why = next(filter(None, (self._why_not(extra, kind) for extra in EXTRAS if extra in extras)), "")
        if why or defense is None:
            raise KnockdownError(ILLEGAL, why, {"key": key})
        return Chosen(defense, extras, score)


def _guard(state: State) -> Hashable:
    stance = state.stance and replace(state.stance, attacked="")
    return state.conditions, stance, state.held, state.gear, state.crippled, state.guard_down


@kept(_guard)
def open_to(fighter: Fighter, attack: Attacked, tried: str) -> Open:
    return Open(fighter, attack, tried)


def why_no_effort(fighter: Fighter) -> str | None:
    if not fighter.options.extra_effort:
        return "Extra effort is switched off."
    return f"{fighter.name} is a machine, and cannot use extra effort." if "Machine" in fighter.traits.levels else None
