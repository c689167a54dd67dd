"""What the table's columns do, up to the wound's severity."""

from knockdown.engine.dice import ONE_DIE, TWO_DICE
from knockdown.engine.limits import MAX_LIST
from knockdown.engine.names import counted, listed
from knockdown.engine.stages import Next, in_order, then
from knockdown.engine.telling import against
from knockdown.engine.wire import Modifier
from knockdown.engine.working import outcome_text
from knockdown.rules.traveller.consciousness import count_zeros, lose_points
from knockdown.rules.traveller.stats import DEX, END, Triple
from knockdown.rules.traveller.table import AMPUTATION, Location
from knockdown.rules.traveller.victim import Injury, Victim
from knockdown.rules.traveller.wire import Wound

PASSING = ("drop", "stun", "fall", AMPUTATION)  # everything else in a cell is a lasting injury
BRAIN_INJURIES = ("undecided", "paralysis", "coma", "impaired_speech", "blindness", "altered_personality", "seizures")
NECK = 31


def part_hit(side: str | None, location: Location) -> str:
    return f"{side} {location.part}" if side else location.part


def in_effect(location: Location) -> object:
    """All that `suffer` acts on. The other injuries are only recorded."""
    acting = {*PASSING, "spine", "brain"}
    cells = tuple((frozenset(acting.intersection(cell.effects)), cell.bleed) for cell in location.columns)
    return cells, location.sided, location.unsteady


def suffer(v: Victim, wound: Wound, location: Location, level: int, before: Triple, *, alive: bool) -> Next:
    """What reads the stats is left to later stages, which the odds share between the rows of the table."""
    columns = location.columns[: level + 1]
    # Each effect, and whether its worst mention is in the Major column.
    found = {effect: column == 2 for column, cell in enumerate(columns) for effect in cell.effects}
    lasting = {name: major for name, major in found.items() if name not in PASSING}
    where = part_hit(wound.side, location)
    if v.explaining:
        named = listed([name for name in found if name != AMPUTATION])
        v.step("TR-L1", f"{where.capitalize()}: {named or 'no effect'}.")
        _tell_wound(v, wound, where, list(lasting), before)
    stages: list[Next] = []
    if alive:
        bleed = _rate(v, [cell.bleed for cell in columns], wound.energy)
        if AMPUTATION in found and level == 2 and _amputates(v, wound.injury, where):
            lasting["amputated"] = True
            bleed += _stump(v, wound.energy)
        _bleed(v, wound, bleed)
        if "drop" in found and _drops(v, wound.side):
            wound.effects.append("drop")
        if "fall" in found or v.options.stopping_power:
            stages.append(then(_stay_up, "fall" in found, location.unsteady and v.options.stopping_power))
        if "stun" in found:
            stages.append(then(_stun, level + 1))
        if "spine" in found:
            stages.append(then(_paralyse, wound.location == NECK))
    # No rule reads the lasting injuries, so the odds do without all but the one that asks a question.
    noted = tuple(each for each in lasting.items() if v.explaining or each[0] == "brain")
    recording = then(_record, noted, where, wound.location == NECK) if noted else None
    return in_order(*stages, then(count_zeros, before), recording)


def _note(v: Victim, *names: str) -> None:
    if v.explaining:
        v.wounds[-1].effects += names


def _tell_wound(v: Victim, wound: Wound, where: str, lasting: list[str], before: Triple) -> None:
    seen = f"takes a {wound.severity} wound" + ("" if any(map(str.isdigit, where)) else f" to the {where}")
    kind = f"{'critical hit, ' * wound.critical}{wound.severity} wound{': ' * bool(lasting)}{', '.join(lasting)}"
    v.forget_bleeding()
    v.tell(f"takes {wound.injury} damage to the {where} ({kind}; {v.change('/'.join(map(str, before)))})", seen)


def _rate(v: Victim, rates: list[int], energy: bool) -> int:
    if any(rates) and energy and v.options.cauterize_all:
        v.step("TR-R18", "The energy weapon cauterizes the wound.")
        return 0
    return sum(rates) if v.options.bleed_combine == "add" else max(rates)


def heavy_hit(v: Victim) -> int:
    return 2 * v.full[END]


def _amputates(v: Victim, damage: int, where: str) -> bool:
    if v.options.amputation == "off" or damage < heavy_hit(v):
        return False
    v.step("TR-R17", f"{damage} is at least twice full END: a heavy hit.")
    lost = v.options.amputation == "auto" or v.question("amputation", ("no", "yes"), f"Is the {where} lost") == "yes"
    v.step("TR-E15", f"The {where} is {'lost' if lost else 'not lost'}.")
    if lost:
        v.tell(f"loses the {where}")
    return lost


def _stump_rate(die: int) -> int:
    return (die + 1) // 2


def _stump(v: Victim, energy: bool) -> int:
    if energy:
        v.step("TR-E15", "The energy weapon cauterizes the stump.")
        return 0
    rate = _stump_rate(v.roll("stump", ONE_DIE, _stump_rate))
    v.step("TR-R17", f"The stump bleeds {rate}.")
    return rate


def _bleed(v: Victim, wound: Wound, rate: int) -> None:
    if rate:
        v.step("TR-R10", f"Bleeds {rate} a round, from the next round on.")
        v.add("bleeding")
        v.state.fresh_bleed += rate
        wound.bleed = rate
        v.tell(f"is bleeding {v.state.bleed + v.state.fresh_bleed} a round")


def _drops(v: Victim, side: str | None) -> bool:
    rolled = ""
    if v.options.drop_check:
        roll = v.check("drop", TWO_DICE, v.state.stats[DEX])
        v.step("TR-R14", outcome_text(roll))
        rolled = f" {against(roll)}"
        if roll.success:
            v.tell(f"keeps hold{rolled}")
            return False
    v.step("TR-R14", f"Drops whatever that {side + ' ' if side else ''}hand holds.")
    v.tell(f"drops what they hold{rolled}", "drops what they hold")
    return True


def _stay_up(v: Victim, falls: bool, unsteady: bool) -> None:
    if v.has("prone") or v.has("unconscious"):
        return
    details = []
    if v.options.stopping_power:
        penalty = [Modifier("a head or leg hit", v.options.stopping_power_modifier)] if unsteady else []
        roll = v.check("standing", TWO_DICE, v.state.stats[END], *penalty)
        if roll.total == TWO_DICE.lowest:
            roll.success = True
            v.step("TR-G3", "Two ones on the standing roll: stays up, and does not notice the hit.")
            v.tell("stays standing (two ones)")
            v.add("unaware")
            v.state.unaware_rounds = v.state.unaware_rounds or 2
            return
        v.step("TR-R20", outcome_text(roll))
        falls = not roll.success
        details.append(f"{roll.total} against {roll.target}")
        if not falls:
            v.tell(f"stays standing {against(roll)}")
    if falls:
        _note(v, "fall")
        v.add("prone")
        shown = v.shown()
        lose_points(v, v.options.fall_damage, "TR-R15", "Falls")
        details += [v.change(shown)] if v.options.fall_damage else []
        v.tell(f"falls prone ({'; '.join(details)})" if details else "falls prone")


def _stun(v: Victim, rounds: int) -> None:
    state = v.state
    _note(v, "stun")
    if v.has("unconscious"):
        return
    if v.has("unaware"):
        v.step("TR-R21", "The stun waits until the hit is noticed.")
        state.delayed_stun = max(state.delayed_stun, rounds)
    else:
        v.step("TR-R16", f"Stunned for this round and {counted(rounds, 'round')} more.")
        v.add("stunned")
        state.stun_rounds = max(state.stun_rounds, rounds + 1)
        v.tell_stun()


def _paralyse(v: Victim, at_the_neck: bool) -> None:
    v.step("TR-R19", f"Spine: paralysed in {'all limbs' if at_the_neck else 'the legs'}.")
    v.add("paralysed", "prone")


def _detail(v: Victim, name: str, where: str, at_the_neck: bool) -> str:
    if name == "concussion":
        return "serious" if v.has("unconscious") or v.state.stats.count(0) > v.cepheus else "mild"
    if name == "spine":
        return "all limbs" if at_the_neck else "legs"
    if name == "brain" and not v.has("dead"):
        picked = v.question("brain", BRAIN_INJURIES, f"What does the wound to the {where} do to the brain").replace(
            "_", " "
        )
        v.step("TR-E11", f"The brain injury's effect is noted for the referee to play: {picked}.")
        return picked
    return "ribs broken too" if name in ("lung", "heart") else ""


def _record(v: Victim, lasting: tuple[tuple[str, bool], ...], where: str, at_the_neck: bool) -> None:
    injuries = [Injury(name, where, major, _detail(v, name, where, at_the_neck)) for name, major in lasting]
    _note(v, *(each.name for each in injuries))
    if v.explaining:
        v.state.injuries = tuple(dict.fromkeys((*v.state.injuries, *injuries)))[-MAX_LIST:]
