"""The two ends of a request: taking up the client's combatant, and saying where it stands afterwards."""

from collections.abc import Sequence
from functools import cache
from itertools import compress
from operator import attrgetter

from msgspec.structs import replace

from knockdown.engine.bout import Blurs, Standing
from knockdown.engine.names import counted
from knockdown.engine.wire import Due, Event
from knockdown.engine.working import Source
from knockdown.rules.gurps import edits, points
from knockdown.rules.gurps.blurs import look_ahead
from knockdown.rules.gurps.combat import gear, present
from knockdown.rules.gurps.combat.scores import modes_of
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.injury import consciousness, crippling, layers, shock, stun
from knockdown.rules.gurps.lasting import afflictions, clock, cycles, fatigue, fire, healing
from knockdown.rules.gurps.mechanics import LEVELS, MECHANICS
from knockdown.rules.gurps.plainer import plainer
from knockdown.rules.gurps.wire import Combatant, Request


class GurpsFighter(Fighter):
    MECHANICS, LEVELS = MECHANICS, LEVELS

    def __init__(self, request: Request, source: Source) -> None:
        super().__init__(request, source)
        self.armed_by_default = None if self.sheet.held is not None else gear.ready_from_the_start(self.sheet) or None
        if self.armed_by_default:
            self.sheet = replace(self.sheet, held=self.armed_by_default)
        sheet, state = self.sheet, self.state
        hp = sheet.hp_max if sheet.hp is None else sheet.hp
        fp = self.fp_max if sheet.fp is None or self.is_tireless else sheet.fp
        new_hp, new_fp = not sheet.memory or hp != state.hp, not sheet.memory or fp != state.fp
        state.came_round &= hp >= state.hp
        state.hp, state.fp, state.held = hp, fp, sheet.held or ()
        is_changed = (new_hp or new_fp) if sheet.memory else (hp < self.hp_max or fp < self.fp_max)
        if is_changed or sheet.conditions or state.conditions:
            self.explaining = False  # this is no event's doing
            edits.take_up(self, new_hp, new_fp)
            self.explaining = True

    def look_ahead(self, events: Sequence[Event]) -> Blurs:
        return look_ahead(self, events)

    def plainer(self, request: Request) -> tuple[Request, str] | None:
        return plainer(self, request)

    def standing(self) -> Standing:
        state, figures, combatant = self.state, present.figures(self), self._written_out()
        if "dead" in state.conditions:
            notes = ["The body is destroyed."] if state.destroyed else []
            return Standing(combatant, {"shock": 0, "defense": 0, **figures}, [], False, notes, self.traits.read)
        stunned, shocked = self.is_stunned(), shock.penalty(self)
        effects = {"shock": shocked, "defense": stun.DEFENSE_PENALTY if stunned or state.guard_down else 0}
        if self.traits.regenerates_in and healing.can_heal(self):
            effects["regenerating"] = 1
        is_still = clock.is_still(self)
        timed = list(clock.due(self)) if not is_still and (state.conditions or self.traits.regenerates_in) else []
        fleeting = stunned or state.guard_down or state.shock or state.late_shock or state.off_balance
        waiting = state.recent_injury or state.roll_skipped or "berserk" in state.conditions
        ticking = bool(
            fleeting
            or state.stance
            or state.focus
            or waiting
            or timed
            or (state.crippled and crippling.is_mending(self))
        )
        due, notes = self._due(stunned) + timed, self._notes(effects, is_still)
        if state.gear or (state.held and not all(map(_is_ready, state.held))):
            notes += gear.notes(self, modes_of(self))
        crippled = list(map(crippling.as_data, state.crippled)) if state.crippled else []
        return Standing(combatant, effects | figures, due, ticking, notes, self.traits.read, crippled)

    def _written_out(self) -> Combatant:
        sheet, state, held = self.sheet, self.state, self.state.held
        return replace(
            sheet,
            hp=state.hp,
            fp=sheet.fp if (sheet.fp is None and not self.fatigued) or self.is_tireless else state.fp,
            held=None if sheet.held is None or held == self.armed_by_default else held,
            conditions=list(state.conditions),
            memory=replace(state, held=()) if held else state,
        )

    def _due(self, stunned: bool) -> list[Due]:
        state = self.state
        due = stun.due(self) if stunned else []
        if state.hp <= 0:
            due += consciousness.due(self)
        if state.fp <= 0:
            due += fatigue.due(self)
        if state.crippled:
            due += crippling.due(self)
        return due

    def _notes(self, effects: dict[str, int], is_still: bool) -> list[str]:
        """With `is_still`, there is no knockout, poison, affliction or fire to look for."""
        state, conditions = self.state, self.state.conditions
        notes = list(map(crippling.describe, state.crippled)) if state.crippled else []
        if state.worn:
            notes += layers.notes(self)
        if not is_still:
            notes += cycles.notes(self)
        if state.scars:
            notes.append(f"Scarred: appearance is {counted(state.scars, 'level')} worse.")
        if not is_still and self.is_out():
            notes += map(_WHILE_OUT.__getitem__, filter(self.has, _WHILE_OUT))
            return [*notes, "In a coma: needs treatment."] if state.coma else notes
        if effects["shock"]:
            notes.append(f"Shock: -{effects['shock']} to DX and IQ, not to defenses.")
        if effects["defense"]:
            notes.append("Defends at -4" + (", and cannot retreat." if self.is_stunned() else " until the next turn."))
        if not is_still:
            notes += afflictions.notes(self)
            if burning := fire.dx_penalty(self):
                notes.append(f"On fire: {burning} to DX until it is put out.")
        if state.off_balance:
            notes.append("Off balance: must Do Nothing next turn.")
        if state.stance:
            notes += compress(_AFTER_A_FUMBLE.values(), _fumbled(state.stance))
        reeling, tired = "reeling" in conditions, "tired" in conditions
        if reeling or tired:
            limping = reeling and not points.keeps_full_move(self)
            notes.append(_slowed(limping + tired, reeling + tired, tired))
        return notes


_AFTER_A_FUMBLE = {
    "stumbling": "Off balance: no action, and -2 to defend, until the next turn.",
    "wide_open": "Guard dropped: -2 to defend until the next turn.",
    "wincing": "In pain: -1 to attack and defend until the next turn.",
}
_is_ready, _fumbled = attrgetter("ready"), attrgetter(*_AFTER_A_FUMBLE)
_WHILE_OUT = {
    "apparently_dead": "Alive, thanks to Hard to Kill.",
    "mortally_wounded": "Healing does not end a mortal wound: surgery does.",
}


@cache
def _slowed(move_halvings: int, dodge_halvings: int, weakened: bool) -> str:
    share = ("Full", "Half", "A quarter of")
    return f"{share[move_halvings]} Move, {share[dodge_halvings].lower()} Dodge{', half ST' * weakened}."
