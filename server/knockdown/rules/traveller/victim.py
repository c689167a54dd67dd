"""A Traveller in the middle of a request, and what is remembered of them."""

import re
from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import astuple, replace

from knockdown.engine import memory
from knockdown.engine.bout import Blurs, Bout, Condition, Standing
from knockdown.engine.errors import invalid
from knockdown.engine.limits import SHORT_LIST, Name, Score, Tally
from knockdown.engine.names import counted
from knockdown.engine.wire import Crippled, Due, Event
from knockdown.engine.working import Purpose, Source
from knockdown.rules.traveller.blurs import Reorder, blurs, reordering
from knockdown.rules.traveller.citations import RULES
from knockdown.rules.traveller.stats import STATS, Triple
from knockdown.rules.traveller.table import read_table
from knockdown.rules.traveller.wire import Request, Stats

Rounds = Annotated[int, Meta(ge=0, le=10)]
CEPHEUS_FAINT, KNOCKED_OUT, SERIOUSLY_WOUNDED = 60, 10 * 60, 3 * 3600  # seconds unconscious


class Injury(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    name: Name
    where: Annotated[str, Meta(max_length=600)]
    major: bool = False
    detail: Name = ""


class State(memory.State, tag="traveller"):
    stats: tuple[Score, Score, Score] = (0, 0, 0)
    injuries: Annotated[tuple[Injury, ...], SHORT_LIST] = ()
    bleed: Tally = 0
    fresh_bleed: Tally = 0  # from this round's wounds, which do not tick yet
    stun_rounds: Rounds = 0  # round ends to go, as are the next two
    unaware_rounds: Rounds = 0
    delayed_stun: Rounds = 0
    wake_in: Tally = 0  # seconds, as are the next three
    aid_window: Tally = 0
    rested: Tally = 0
    spare_seconds: Tally = 0  # too few for a round
    failed_wakings: Tally = 0


class Victim(Bout[State]):
    RULES = RULES
    CONDITIONS = {
        "unconscious": Condition("Unconscious", "Out cold.", "is knocked out", "wakes up"),
        "stunned": Condition(
            "Stunned", "Cannot attack or move.", "is stunned", "recovers from stun", ends_with_knockout=True
        ),
        "paralysed": Condition("Paralysed", "From a spine injury, until the referee says otherwise.", "is paralysed"),
        "prone": Condition("Prone", "On the ground until they get up.", "falls prone"),
        "dead": Condition("Dead", "Three stats at zero. Replaces every other condition."),
        "bleeding": Condition("Bleeding", "Loses points each round until treated.", "is bleeding", "stops bleeding"),
        "seriously_wounded": Condition("Seriously wounded", "Needs a hospital.", "is seriously wounded"),
        "unaware": Condition("Unaware", "Has not noticed the hit yet.", "does not notice the hit"),
    }
    PURPOSES = {
        "location": Purpose("Hit location", attackers=True),
        "side": Purpose("Side (1-3 right)", attackers=True),
        "damage": Purpose("Damage", attackers=True),
        "pick": Purpose("Stat for first blood"),
        "allocation": Purpose("Which stat takes the damage", own=True, question=True),
        "amputation": Purpose("Is the part lost", referee=True),
        "stump": Purpose("Bleeding from the stump"),
        "brain": Purpose("What does the brain injury do", referee=True),
        "drop": Purpose("Keep hold", own=True, modifiable=True),
        "standing": Purpose("Stay standing", own=True, modifiable=True),
        "waking": Purpose("Wake up", own=True, modifiable=True),
    }
    reorder: Reorder | None = None  # for the odds: makes stats equal if they will fare alike

    def __init__(self, request: Request, source: Source) -> None:
        sheet = self.sheet = request.combatant
        super().__init__(request, source, memory.recall(sheet.memory, State))
        self.options = request.options
        self.running: dict[str, str] = {}  # by topic, the fact that each further round replaces
        self.bled = (0, "")  # for that fact: the points so far, and the stats before them
        self.cepheus = request.options.base == "cepheus"
        self.table = read_table(sheet.table)
        self.full: Triple = astuple(sheet.full)
        self.remembered: Triple = self.state.stats if sheet.memory else self.full
        self.state.stats = astuple(sheet.stats or sheet.full)
        for name, full, now in zip(STATS, self.full, self.state.stats, strict=True):
            if not full:
                raise invalid(f"combatant.full.{name}", "a full stat is at least 1.")
            if now > full:
                raise invalid(f"combatant.stats.{name}", f"{now} is more than its full value, {full}.")
        for condition in self.take_conditions(sheet.conditions):
            self._respect(condition, self.has(condition))
        if self.has("dead"):
            self.die()
        elif self.has("unconscious"):
            self.drop_stun()

    def _respect(self, condition: str, on: bool) -> None:
        """The referee set or cleared this by hand, so its timers start again."""
        state = self.state
        if condition == "bleeding":
            state.bleed, state.fresh_bleed = int(on), 0
        elif condition == "stunned":
            state.stun_rounds = 2 * on
        elif condition == "unaware":
            state.unaware_rounds, state.delayed_stun = 2 * on, 0
        elif condition == "unconscious":
            state.wake_in, state.failed_wakings = self.time_out() * on, 0

    def die(self) -> None:
        self.state = self.state.with_only(("stats", "injuries"))
        self.state.conditions = ("dead",)

    def drop_stun(self) -> None:
        self.remove("stunned")
        self.state.stun_rounds = 0
        self.retell("stun", "")

    def retell(self, topic: str, fact: str) -> None:
        """Takes back the last fact on this topic, so that many rounds make one."""
        if self.explaining:
            if topic in self.running:
                self.facts.remove(self.running.pop(topic))
            if fact:
                self.running[topic] = fact
                self.tell(fact)

    def tell_stun(self) -> None:
        more = self.state.stun_rounds - 1
        self.retell("stun", "is stunned for this round" + (f" and {more} more" if more else ""))

    def change(self, shown: str) -> str:
        """`stats 7/7/7 to 7/3/7`"""
        return f"stats {shown} to {self.shown()}"

    def time_out(self) -> int:
        """Seconds until waking, or until the first roll for it."""
        if self.cepheus:
            return CEPHEUS_FAINT
        return SERIOUSLY_WOUNDED if self.state.stats.count(0) >= 2 else KNOCKED_OUT

    def shown(self) -> str:
        strength, dexterity, endurance = self.state.stats
        return f"{strength}/{dexterity}/{endurance}"

    def forget_bleeding(self) -> None:
        """The stats changed some other way, so later bleeding is told afresh."""
        self.running.pop("bleeding", None)
        self.bled = (0, "")

    def may_rest_it_off(self) -> bool:
        return self.state.stats != self.full and not (self.has("bleeding") or self.has("seriously_wounded"))

    def look_ahead(self, events: Sequence[Event]) -> Blurs:
        briefest = CEPHEUS_FAINT if self.cepheus else KNOCKED_OUT  # rest may mend them, and a new knockout begin
        wakes_in = min(briefest, self.state.wake_in) if self.has("unconscious") else briefest
        self.reorder = reordering(self.options, self.full, wakes_in, events)
        return blurs(events) | ({"stats": self.reorder} if self.reorder else {})

    def standing(self) -> Standing:
        state = self.state
        combatant = replace(self.sheet, stats=Stats(*state.stats), conditions=list(state.conditions), memory=state)
        effects = {"bleed": state.bleed + state.fresh_bleed, "stun_rounds": max(0, state.stun_rounds - 1)}
        notes = [_note(injury) for injury in state.injuries]
        crippled = _crippled(state.injuries)
        if self.has("dead"):
            return Standing(combatant, effects, [], False, notes, crippled=crippled)
        if effects["bleed"]:
            notes.append(f"Bleeding {effects['bleed']} a round.")
        if state.stun_rounds:
            more = f" and {counted(effects['stun_rounds'], 'round')} more" if effects["stun_rounds"] else ""
            notes.append(f"Stunned for this round{more}: no attacks or movement.")
        due = self._due(effects["bleed"])
        ticking = bool(due or state.stun_rounds or state.unaware_rounds or state.aid_window)
        return Standing(combatant, effects, due, ticking, notes, crippled=crippled)

    def _due(self, bleed: int) -> list[Due]:
        state, length = self.state, self.options.round_seconds
        if bleed:
            rounds_to_live = 1 + max(0, -(-(sum(state.stats) - state.bleed) // bleed))  # fresh wounds skip the first
            deadly_after = (
                max(0, rounds_to_live * length - state.spare_seconds) if self.options.bleed_lethal is True else None
            )
            return [Due("bleeding", "round_end", f"Bleed {bleed}", None, length, deadly_after)]
        if self.has("unconscious"):
            return [Due("waking", "time", "Wake up", None, state.wake_in)]
        return []


def _crippled(injuries: tuple[Injury, ...]) -> list[Crippled]:
    """Each injured part once, with the outlook of its worst injury."""
    worst: dict[str, int] = {}
    for injury in injuries:
        outlook = 2 if injury.name == "amputated" else int(injury.major)
        worst[injury.where] = max(outlook, worst.get(injury.where, 0))
    return [
        Crippled(re.sub(r"\W+", "_", where.lower()), where.capitalize(), ("lasting", "undecided", "permanent")[outlook])
        for where, outlook in worst.items()
    ]


def _note(injury: Injury) -> str:
    outlook = "for good" if injury.name == "amputated" else "may be permanent" if injury.major else "heals with care"
    detail = f" ({injury.detail})" if injury.detail else ""
    return f"{injury.where.capitalize()}: {injury.name}{detail}; {outlook}."
