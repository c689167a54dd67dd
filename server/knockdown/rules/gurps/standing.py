"""The two ends of a request: taking up the client's combatant, and saying where it stands afterwards."""

from msgspec.structs import replace

from knockdown.engine.bout import Standing
from knockdown.engine.names import counted
from knockdown.engine.wire import Due
from knockdown.engine.working import Source
from knockdown.rules.gurps import bleeding, clock, consciousness, crippling, fatigue, healing, shock, stun
from knockdown.rules.gurps.victim import STUNS, Victim
from knockdown.rules.gurps.wire import Request


class GurpsBout(Victim):
    def __init__(self, request: Request, source: Source) -> None:
        super().__init__(request, source)
        sheet, state = self.sheet, self.state
        hp = sheet.hp_max if sheet.hp is None else sheet.hp
        fp = self.fp_max if sheet.fp is None else sheet.fp
        new_hp, new_fp = not sheet.memory or hp != state.hp, not sheet.memory or fp != state.fp
        state.came_round &= hp >= state.hp
        state.hp, state.fp, state.held = hp, fp, sheet.held or ()
        edits = self.take_conditions(sheet.conditions)
        self.explaining = False  # this is no event's doing
        for condition in edits:
            self._respect(condition)
        revived = "dead" in edits
        if (new_hp or revived) and "reeling" not in edits:
            self.update_reeling()
        if (new_fp or revived) and "tired" not in edits:
            self.update_tired()
        if new_hp and sheet.memory and "regrowing" not in edits:
            healing.feel_better(self)
        if new_fp and sheet.memory and not {"collapsed", "tired"}.intersection(edits):
            fatigue.regain_fp(self, 0)
        if state.conditions and self.has("unconscious"):
            stun.clear(self)
        self.explaining = True

    def _respect(self, condition: str) -> None:
        """The GM set or cleared this by hand, so its timers start again."""
        state = self.state
        if condition in STUNS:
            stun.restart(self, condition)
        elif condition == "unconscious":
            state.wake_clock, state.coma, state.fainted = 0, False, False
            if not self.has(condition):
                self.remove("apparently_dead")
        elif condition == "mortally_wounded":
            state.mortal_clock = 0
        elif condition == "bleeding" and not self.has(condition):
            bleeding.stop(self)
        elif condition == "crippled" and not self.has(condition):
            state.crippled = ()
        elif condition == "berserk" and self.has(condition):
            shock.end(self)
            stun.clear(self)
        elif condition == "dead" and not self.has(condition):
            state.destroyed = False
            self.switch("crippled", bool(state.crippled))

    def standing(self) -> Standing:
        sheet, state = self.sheet, self.state
        held, state.held = state.held, ()
        combatant = replace(
            sheet,
            hp=state.hp,
            fp=None if sheet.fp is None and not self.fatigued else state.fp,
            held=None if sheet.held is None else held,
            conditions=list(state.conditions),
            memory=state,
        )
        if "dead" in state.conditions:
            notes = ["The body is destroyed."] if state.destroyed else []
            return Standing(combatant, {"shock": 0, "defense": 0}, [], False, notes, self.traits.read)
        defense = stun.DEFENSE_PENALTY if state.guard_down or self.is_stunned() else 0
        effects = {"shock": shock.penalty(self), "defense": defense}
        due = self._due()
        fleeting = defense or state.shock or state.late_shock or state.recent_injury or state.off_balance
        ticking = bool(
            fleeting or state.roll_skipped or self.has("berserk") or (state.conditions and self._is_timed(due))
        )
        return Standing(combatant, effects, due, ticking, self._notes(effects), self.traits.read)

    def _is_timed(self, due: list[Due]) -> bool:
        return any(each.when == "time" for each in due) or crippling.is_mending(self)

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
        if self.has("apparently_dead"):
            notes.append("Alive, thanks to Hard to Kill.")
        if self.has("mortally_wounded"):
            notes.append("Healing does not end a mortal wound: surgery does.")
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
