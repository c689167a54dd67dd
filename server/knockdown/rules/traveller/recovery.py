"""Waking, care and rest."""

from msgspec.structs import astuple

from knockdown.engine.dice import TWO_DICE
from knockdown.engine.errors import unknown
from knockdown.engine.names import counted, fold
from knockdown.engine.telling import against
from knockdown.engine.wire import Modifier
from knockdown.engine.working import outcome_text
from knockdown.rules.traveller.stats import DEX, END, STR
from knockdown.rules.traveller.victim import Victim
from knockdown.rules.traveller.wire import Heal, Treat

CHECK = 8  # the Cepheus Engine's target for any check
CARE = {"first_aid": "first aid", "medic": "a medic's care", "hospital": "hospital care"}


def _set(v: Victim, stats: list[int], rule: str, how: str) -> None:
    shown, points = v.shown(), sum(v.state.stats)
    v.state.stats = (min(stats[STR], v.full[STR]), min(stats[DEX], v.full[DEX]), min(stats[END], v.full[END]))
    v.step(rule, f"{how}: {shown} to {v.shown()}." if shown != v.shown() else f"{how}.")
    if shown != v.shown():
        v.forget_bleeding()
        v.tell(f"regains {counted(sum(v.state.stats) - points, 'point')} ({v.change(shown)})")
    whole = [now == full for now, full in zip(v.state.stats, v.full, strict=True)]
    if all(whole) or (v.cepheus and any(whole)):
        v.remove("seriously_wounded")


def _regain(v: Victim, points: int, rule: str) -> None:
    stats = list(v.state.stats)
    for _ in range(points):
        stats[max((END, STR, DEX), key=lambda index: v.full[index] - stats[index])] += 1
    _set(v, stats, rule, "Heals")


def _come_round(v: Victim, rolled: str = "") -> None:
    if v.switch("unconscious", False):
        v.tell(f"wakes up{rolled}")
    v.state.wake_in = v.state.failed_wakings = 0


def stir(v: Victim) -> None:
    """The time unconscious is up."""
    state, rolled = v.state, ""
    if v.cepheus:
        modifiers = [
            Modifier("END", state.stats[END] // 3 - 2),
            Modifier("earlier failures", min(1000, state.failed_wakings)),
        ]
        roll = v.check("waking", TWO_DICE, CHECK, *(each for each in modifiers if each.value), high=True)
        v.step("TR-B7", outcome_text(roll))
        rolled = f" {against(roll)}"
        if not roll.success:
            v.tell(f"fails to wake{rolled}")
            state.wake_in, state.failed_wakings = v.time_out(), state.failed_wakings + 1
            return
    elif v.has("seriously_wounded"):
        _set(v, [now or 1 for now in state.stats], "TR-B3", "Wakes, with emptied stats at 1")
    else:
        halfway = [max(1, (now + full) // 2) for now, full in zip(state.stats, v.full, strict=True)]
        _set(v, halfway, "TR-B3", "Wakes, with stats halfway back")
    _come_round(v, rolled)


def mend(v: Victim, how: str, cared_for: bool = False) -> None:
    _set(v, list(v.full), "TR-B4", how)
    _come_round(v)
    v.state.rested = 0
    if cared_for:
        v.remove("seriously_wounded")
        v.state.injuries = tuple(injury for injury in v.state.injuries if injury.major)


def heal(v: Victim, event: Heal) -> None:
    if v.has("dead"):
        return
    before = v.state.stats
    if not isinstance(event.amount, int):
        _set(v, [now + more for now, more in zip(v.state.stats, astuple(event.amount), strict=True)], "TR-R24", "Heals")
    elif event.amount:
        _regain(v, event.amount, "TR-R7")
    if event.amount and all(v.state.stats) and not v.has("bleeding"):
        _come_round(v)
    if event.clear and v.explaining:
        injuries = list(v.state.injuries)
        found = next((each for each in reversed(injuries) if fold(each.name) == fold(event.clear)), None)
        if found is None:
            raise unknown(v.field("clear"), "injury", event.clear, [each.name for each in injuries])
        injuries.remove(found)
        v.state.injuries = tuple(injuries)
        v.step("TR-R19", f"The referee strikes off the {found.where}'s {found.name}.")
        v.tell(f"is rid of an injury ({found.where}: {found.name})")
    if event.clear or v.state.stats != before:
        v.news.append("heals")


def treat(v: Victim, event: Treat) -> None:
    if v.has("dead"):
        return
    state = v.state
    care = CARE[event.care]
    if event.care == "medic" and v.has("seriously_wounded") and not v.has("bleeding"):
        v.tell("'s treatment fails: serious wounds need a hospital", "'s treatment fails")
    else:
        v.tell(f"gets {care}", "is treated")
    if v.switch("bleeding", False):
        v.step("TR-R11", "The bleeding stops.")
        v.tell("stops bleeding")
        if event.care == "medic" and v.has("seriously_wounded"):
            v.tell("still needs a hospital")
    state.bleed = state.fresh_bleed = 0
    if event.care == "hospital":
        mend(v, "Hospital care", cared_for=True)
    elif event.care == "medic" and v.has("seriously_wounded"):
        v.step("TR-B4", "Serious wounds need a hospital.")
    elif event.care == "medic":
        mend(v, "A medic's care", cared_for=True)
    elif event.effect and state.aid_window:
        _regain(v, 2 * event.effect, "TR-B7")
        state.aid_window = 0
    elif event.effect:
        v.warn(
            "First aid restores points only under Cepheus, once, within 5 minutes of the wound.",
            "first_aid_restores_nothing",
        )
