"""A D6 character in the middle of a request, and what is remembered of them."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated

from msgspec.structs import replace

from knockdown.engine import memory
from knockdown.engine.bout import Blurs, Bout, Condition, Standing
from knockdown.engine.dice import Dice
from knockdown.engine.limits import SHORT_LIST, Name, Tally
from knockdown.engine.names import counted
from knockdown.engine.wire import Crippled, Due, Event, Roll, RoundEnd, Time
from knockdown.engine.working import Purpose, Sort, Source, Working
from knockdown.rules.d6.citations import RULES
from knockdown.rules.d6.codes import PIPS, pool, read_code
from knockdown.rules.d6.track import LEVELS, fitted, read_track
from knockdown.rules.d6.wire import Level, Request

CONDITION_OF = {
    "wounded": "wounded",
    "severely_wounded": "severely_wounded",
    "incapacitated": "incapacitated",
    "mortally_wounded": "dying",
}
PENALTY = {"wounded": 1, "severely_wounded": 2, "incapacitated": 3}
COSTLY_BOXES = 2  # of several Wounded boxes, only the last two carry the penalty
STUN_COUNTS_FOR = 30 * 60
AVERAGE_BLACKOUT = 7 * 60  # for someone whom the GM knocks out by hand


class State(memory.State, tag="d6"):
    level: Level = "healthy"
    stun_rounds: Tally = 0  # round ends to go
    stun_seconds: Tally = 0  # too few for one of them
    rested: Tally = 0  # seconds, towards the minute that clears the count
    stuns: Annotated[tuple[Tally, ...], SHORT_LIST] = ()  # seconds that each still counts
    wake_in: Tally = 0
    dying_for: Tally = 0  # rounds, or under OpenD6 minutes
    spare_seconds: Tally = 0  # towards the next of those
    blind_eyes: Annotated[tuple[Name, ...], SHORT_LIST] = ()
    disabled: Annotated[tuple[Name, ...], SHORT_LIST] = ()
    hearts_lost: Tally = 0
    further: Tally = 0  # boxes past the level's first, on a track that has several
    felled: bool = False  # by a wound in this round of a fight, which costs the actions that are left


def note_wild_one(working: Working, roll: Roll, wild_one: str) -> None:
    if roll.faces and roll.faces[0] == 1 and wild_one != "off":
        outcome = "it cancels itself and the highest die" if wild_one == "cancels" else "a complication, for the GM"
        working.step("D6-B2", f"{roll.label}: the wild die shows 1; {outcome}.")


class Victim(Bout[State]):
    by_waking: Sort | None = None  # minutes unconscious, as far as the events to come tell them apart
    RULES = RULES
    CONDITIONS = {
        "wounded": Condition("Wounded", "-1D until healed.", "is wounded"),
        "severely_wounded": Condition("Severely wounded", "-2D until healed.", "is severely wounded"),
        "incapacitated": Condition("Incapacitated", "No actions until healed; under OpenD6, -3D.", "is incapacitated"),
        "dying": Condition("Dying", "Mortally wounded, and rolling to live.", "is mortally wounded"),
        "unconscious": Condition("Unconscious", "Out cold.", "blacks out", "wakes up"),
        "stunned": Condition(
            "Stunned",
            "-1D this round and the next. May still act.",
            "is stunned",
            "recovers from stun",
            ends_with_knockout=True,
        ),
        "prone": Condition("Prone", "On the ground until they get up.", "falls prone", "gets up"),
        "dead": Condition("Dead", "Replaces every other condition."),
        "one_eye_blind": Condition("One eye blind", "Until the GM clears it.", "loses the use of an eye"),
        "blind": Condition("Blind", "Both eyes, until the GM clears it.", "is blinded"),
    }
    PURPOSES = {
        "location": Purpose("Hit location", attackers=True),
        "organ": Purpose("Organ (1 hits)", attackers=True),
        "side": Purpose("Side (1-3 right)", attackers=True),
        "damage": Purpose("Damage", attackers=True),
        "resistance": Purpose("Resist damage", own=True),
        "overflow": Purpose("Overflow to the brain", attackers=True),
        "heart": Purpose("Heart check", own=True, modifiable=True),
        "blackout": Purpose("Blackout check", own=True, modifiable=True),
        "stamina": Purpose("Stay on your feet", own=True, modifiable=True),
        "duration": Purpose("Minutes unconscious"),
        "dying": Purpose("Stay alive", own=True, modifiable=True),
    }

    def __init__(self, request: Request, source: Source) -> None:
        sheet = self.sheet = request.combatant
        super().__init__(request, source, memory.recall(sheet.memory, State))
        self.options = request.options
        self.classic = request.options.wound_rules == "classic"
        self.chart = "D6-B5.classic" if self.classic else "D6-B5"
        self.con = read_code(sheet.con, "combatant.con")
        self.con_value = self.con if self.options.con_value == "pips" else self.con // PIPS
        self.track = read_track(sheet.track)
        self.host_knocks_out = bool(sheet.track and sheet.track.knocks_out)
        at = sheet.track.at if sheet.track else None
        self.marked = sheet.level or (None if at is None else self.track[at])
        edits = self.take_conditions(sheet.conditions)
        for condition in edits:
            self._respect(condition, self.has(condition))
        level = fitted(self._level_meant(edits), self.track)
        if level != self.state.level or (level == "dead" and not self.has("dead")):
            old = self.state.level
            self._take_level(level, edits)
            if sheet.memory and sheet.level == level:
                self.tell_level(old)
        if at is not None and self.track[at] == level:
            self.state.further = at - self.track.index(level)
        if edits or self.has("stunned") or self.has("dead"):
            self._settle()

    def _settle(self) -> None:
        """Drops the conditions that the level, or another condition, rules out."""
        level = self.state.level
        if level == "dead":
            self.set_level(level)
            return
        for each, condition in CONDITION_OF.items():
            self.switch(condition, each == level)
        if self.has("unconscious"):
            self.remove("stunned")
        if self.has("blind"):
            self.remove("one_eye_blind")

    def knock_out(self) -> None:
        """The stun's rounds run on, since the Stunned level lasts as long as they do."""
        self.add("unconscious", "prone")
        self.remove("stunned")

    def stun(self) -> None:
        self.state.stun_rounds = 2
        if not self.has("unconscious"):
            self.add("stunned")

    def tell_level(self, old: Level) -> None:
        if self.state.level != old:
            self.tell(f"is {self.state.level} (was {old})".replace("_", " "))

    def box(self) -> int:
        """The place on the track."""
        level = self.state.level
        return self.track.index(level) + min(self.state.further, self.track.count(level) - 1)

    def mark(self, box: int) -> None:
        level = self.track[box]
        if level != self.state.level:
            self.set_level(level)
        self.state.further = box - self.track.index(level)

    def _level_meant(self, edits: Sequence[str]) -> Level:
        """The sheet's level, unless only its conditions were edited."""
        remembered = self.state.level
        level = self.marked or remembered
        if self.has("dead") and "dead" in edits:
            return "dead"
        if level != remembered:
            return level
        if level == "dead" and self.has("dead"):
            return level
        added = [each for each in LEVELS if CONDITION_OF.get(each) in edits and self.has(CONDITION_OF[each])]
        if added:
            return added[-1]
        if CONDITION_OF.get(level, level) in edits and level != "stunned":
            better = self.track[self.track.index(fitted(level, self.track)) - 1]
            return better if level in ("dead", "mortally_wounded") else "healthy"
        return level

    def _respect(self, condition: str, on: bool) -> None:
        """The GM set or cleared this by hand, so its timers start again."""
        state = self.state
        if condition == "stunned":
            state.stun_rounds = 2 * on
        elif condition == "unconscious":
            hosts_own = "incapacitated" in self.options.host_rolls and self.marked == "incapacitated"
            state.wake_in = AVERAGE_BLACKOUT * (on and not hosts_own)
        elif condition == "dying":
            state.dying_for = state.spare_seconds = 0
        elif condition in ("blind", "one_eye_blind"):
            state.blind_eyes = (
                ("left", "right") if self.has("blind") else ("right",) if self.has("one_eye_blind") else ()
            )

    def _take_level(self, level: Level, edits: Sequence[str]) -> None:
        """The sheet's level is not the one remembered."""
        self.set_level(level)
        knocked_out = level == "incapacitated" and self.host_knocks_out and self.sheet.memory is not None
        if level == "healthy":
            self.state.stuns = ()
        elif level == "stunned" and not self.state.stuns:
            self.state.stuns = (STUN_COUNTS_FOR,)
        elif knocked_out or (level == "mortally_wounded" and (self.sheet.memory is None or "unconscious" not in edits)):
            self.knock_out()
        elif level == "incapacitated" and self.has("unconscious") and "incapacitated" not in self.options.host_rolls:
            self.state.wake_in = self.state.wake_in or 5 * AVERAGE_BLACKOUT  # 10D, not 2D

    def set_level(self, level: Level) -> None:
        state = self.state
        if level == "dead":
            self.state = state.with_only(())
            self.state.conditions, self.state.level = ("dead",), "dead"
            return
        state.level, state.dying_for, state.spare_seconds, state.further = level, 0, 0, 0
        self.remove("dead", *CONDITION_OF.values())
        if level in CONDITION_OF:
            self.add(CONDITION_OF[level])
        if level == "healthy":
            state.disabled = ()

    def pool(self, pips: int) -> Dice:
        return pool(pips, self.options.wild_one)

    def dying_period(self) -> int:
        return self.options.round_seconds if self.classic else 60

    def rolls_to_live(self) -> bool:
        return self.has("dying") and "dying" not in self.options.host_rolls

    def may_wake(self) -> bool:
        left_to_host = self.state.level == "incapacitated" and "incapacitated" in self.options.host_rolls
        timed = self.state.wake_in > 0 or not left_to_host
        return self.has("unconscious") and self.state.level != "mortally_wounded" and timed

    def penalty(self) -> int:
        """In dice."""
        state = self.state
        free = self.track.count(state.level) - state.further > COSTLY_BOXES
        return (0 if free else PENALTY.get(state.level, 0)) + self.has("stunned")

    def look_ahead(self, events: Sequence[Event]) -> Blurs:
        """No event reads which limb is disabled or who was felled, and waits that outlast them all are alike."""
        rounds = sum(isinstance(event, RoundEnd) for event in events)
        seconds = rounds * self.options.round_seconds + sum(each.seconds for each in events if isinstance(each, Time))
        self.by_waking = partial(min, seconds // 60 + 1)
        return {"disabled": lambda _: (), "felled": lambda _: False, "wake_in": partial(min, seconds + 1)}

    def standing(self) -> Standing:
        state = self.state
        track = self.sheet.track and replace(self.sheet.track, at=self.box())
        combatant = replace(self.sheet, level=state.level, track=track, conditions=list(state.conditions), memory=state)
        boxes = self.track.count(state.level)
        penalty = self.penalty()
        notes = [f"The {limb} is disabled." for limb in state.disabled]
        notes += [f"The {side} eye is blind." for side in state.blind_eyes]
        if boxes > 1:
            notes.append(f"Wounded {state.further + 1} of {boxes}.")
        if state.hearts_lost:
            notes.append(f"{counted(state.hearts_lost, 'heart')} destroyed.")
        if state.level == "incapacitated" and self.classic:
            notes.append("No actions until healed.")
        elif penalty and not self.has("unconscious"):
            notes.append(f"-{penalty}D to skill and attribute rolls.")
        if state.stuns:
            notes.append(f"{counted(len(state.stuns), 'stun')} counted; {self.con // PIPS} knock out.")
        due = self._due()
        return Standing(
            combatant,
            {"penalty": penalty, "stuns": len(state.stuns)},
            due,
            bool(due or state.stuns or state.stun_rounds or state.level == "stunned" or self.has("stunned")),
            notes,
            crippled=self._crippled(),
        )

    def _crippled(self) -> list[Crippled]:
        """A limb mends on reaching Healthy, and an eye when the GM says so."""
        state = self.state
        parts = [Crippled(limb.replace(" ", "_"), limb.capitalize(), "lasting") for limb in state.disabled]
        parts += [Crippled(f"{side}_eye", f"{side.capitalize()} eye", "undecided") for side in state.blind_eyes]
        return [*parts, Crippled("heart", "Heart", "permanent")] if state.hearts_lost else parts

    def _due(self) -> list[Due]:
        state = self.state
        if self.rolls_to_live():
            left = max(0, self.dying_period() - state.spare_seconds)
            when = "round_end" if self.classic else "time"
            return [Due("dying", when, self.PURPOSES["dying"].label, state.dying_for + 1, left, left)]
        return [Due("duration", "time", "Wake up", None, state.wake_in)] if self.may_wake() else []
