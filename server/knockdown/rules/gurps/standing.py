"""The two ends of a request: taking up the client's combatant, and saying where it stands afterwards."""

from msgspec import to_builtins
from msgspec.structs import replace

from knockdown.engine.bout import Source, Standing
from knockdown.engine.names import counted
from knockdown.engine.wire import Due
from knockdown.rules.gurps import bleeding, clock, consciousness, crippling, fatigue, shock, stun
from knockdown.rules.gurps.victim import STUNS, Victim
from knockdown.rules.gurps.wire import Request


class GurpsBout(Victim):
    def __init__(self, request: Request, source: Source) -> None:
        super().__init__(request, source)
        sheet, state = self.sheet, self.state
        hp = sheet.hp_max if sheet.hp is None else sheet.hp
        fp = self.fp_max if sheet.fp is None else sheet.fp
        new_hp, new_fp = not sheet.memory or hp != state.hp, not sheet.memory or fp != state.fp
        state.hp, state.fp, state.held = hp, fp, sheet.held or ()
        edits = self.take_conditions(sheet.conditions)
        self.explaining = False  # this is no event's doing
        for condition in edits:
            self._respect(condition)
        if new_hp and "reeling" not in edits:
            self.update_reeling()
        if new_fp and "tired" not in edits:
            self.update_tired()
        if state.conditions and self.has("unconscious"):
            stun.clear(self)
        self.explaining = True

    def _respect(self, condition: str) -> None:
        """The GM set or cleared this by hand, so its timers start again."""
        state = self.state
        if condition in STUNS:
            stun.restart(self, condition)
        elif condition == "unconscious":
            state.wake_clock, state.coma = 0, False
        elif condition == "mortally_wounded":
            state.mortal_clock = 0
        elif condition == "bleeding" and not self.has(condition):
            bleeding.stop(self)
        elif condition == "crippled" and not self.has(condition):
            state.crippled = ()
        elif condition == "berserk" and self.has(condition):
            shock.end(self)
        elif condition == "dead":
            state.destroyed = False

    def standing(self) -> Standing:
        sheet, state = self.sheet, self.state
        held, state.held = state.held, ()
        combatant = replace(
            sheet,
            hp=state.hp,
            fp=None if sheet.fp is None and state.fp == self.fp_max else state.fp,
            held=None if sheet.held is None else held,
            conditions=list(state.conditions),
            memory=to_builtins(state),
        )
        if "dead" in state.conditions:
            notes = ["The body is destroyed."] if state.destroyed else []
            return Standing(combatant, {"shock": 0, "defense": 0}, [], False, notes, self.traits.read)
        defense = stun.DEFENSE_PENALTY if state.guard_down or self.is_stunned() else 0
        effects = {"shock": shock.penalty(self), "defense": defense}
        due = self._due()
        ticking = any(effects.values()) or any(each.when == "time" for each in due) or crippling.is_mending(self)
        return Standing(combatant, effects, due, ticking, self._notes(effects), self.traits.read)

    def _due(self) -> list[Due]:
        state = self.state
        due: list[Due] = []
        if state.conditions:
            due += stun.due(self)
        if state.hp <= 0:
            due += consciousness.due(self)
        if state.fp <= 0:
            due += fatigue.due(self)
        if state.crippled:
            due += crippling.due(self)
        if state.conditions and clock.running(self):
            due += clock.due(self)
        return due

    def _notes(self, effects: dict[str, int]) -> list[str]:
        state = self.state
        notes = [crippling.describe(each) for each in state.crippled] if state.crippled else []
        if state.scars:
            notes.append(f"Scarred: appearance is {counted(state.scars, 'level')} worse.")
        if state.coma:
            notes.append("In a coma: needs treatment.")
        if self.is_out():
            return notes
        if effects["shock"]:
            notes.append(f"Shock: -{effects['shock']} to DX and IQ, not to defenses.")
        if effects["defense"]:
            notes.append("Defends at -4" + (", and cannot retreat." if self.is_stunned() else " until the next turn."))
        if state.off_balance:
            notes.append("Off balance: must Do Nothing next turn.")
        if "reeling" in state.conditions or "tired" in state.conditions:
            notes.append(self._slowed())
        return notes

    def _slowed(self) -> str:
        share = ("Full", "Half", "A quarter of")
        reeling, tired = self.has("reeling"), self.has("tired")
        limping = reeling and not self.has("berserk") and not (self.traits.durable and self.state.hp >= 0)
        strength = ", half ST" if tired else ""
        return f"{share[limping + tired]} Move, {share[reeling + tired].lower()} Dodge{strength}."
