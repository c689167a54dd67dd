"""From damage to a wound level, and the checks that some locations call for."""

from math import ceil
from typing import NamedTuple

from knockdown.engine.dice import TWO_DICE, Dice, dice
from knockdown.engine.limits import MAX_LIST
from knockdown.engine.names import counted, label_of, listed
from knockdown.engine.telling import against
from knockdown.engine.wire import Roll
from knockdown.engine.working import outcome_text
from knockdown.rules.d6.codes import PIPS, read_code
from knockdown.rules.d6.locations import LIMBS, LOCATIONS
from knockdown.rules.d6.track import LEVELS, fitted
from knockdown.rules.d6.victim import STUN_COUNTS_FOR, Victim, note_wild_one
from knockdown.rules.d6.wire import Level, Part, Wound

CHART: tuple[tuple[int, Level], ...] = (
    (16, "dead"),
    (13, "mortally_wounded"),
    (9, "incapacitated"),
    (4, "wounded"),
    (1, "stunned"),
    (0, "healthy"),
)
WORSE_THAN_STUN = 4
TEN_DICE = dice(10)
MODERATE = 15
CHECKS = {"heart": "heart check", "blackout": "blackout check", "stamina": "stamina check", "dying": "roll to live"}


class Hit(NamedTuple):
    location: str
    side: str | None
    physical: bool
    form: str
    facing: str
    stun: bool = False


def label(location: str) -> str:
    return location.replace("_", " ")


def part_hit(hit: Hit) -> str:
    """A near or far limb goes by its side."""
    return f"{hit.side} {hit.location.rpartition('_')[2]}" if hit.side else label(hit.location)


def suffer(v: Victim, hit: Hit, margin: int, parts: tuple[Part, ...]) -> None:
    was_awake, was_up = not v.has("unconscious"), not v.has("prone")
    total = sum(part.damage for part in parts)
    charted = next(level for least, level in CHART if total >= least)
    result = fitted(charted, v.track)
    v.injury += total
    if v.explaining:
        v.wounds.append(Wound(v.event, hit.location, hit.side, margin, parts, total, result))
        reached = [part_hit(hit), *(label(part.location) for part in parts[1:])]
        v.tell(f"takes {total or 'a hit but no'} damage to the {listed(reached)}")
    v.step("D6-B5", f"{total} damage: {label_of(charted) if total else 'no wound'}.")
    if result != charted:
        v.step("D6-R26", f"This sheet has no {label_of(charted)}, so that is {label_of(result)}.")
    out_for = _stack(v, result) if total else []
    _heart(v, parts)
    if v.has("dead"):
        return
    if not v.has("unconscious") and _blacks_out(v, hit, parts):
        out_for.append(TWO_DICE)
        v.knock_out()
    _maim(v, hit, parts[0])
    _go_down(v, out_for, was_awake, was_up)


def suffer_stun(v: Victim, hit: Hit, margin: int) -> None:
    was_awake, was_up = not v.has("unconscious"), not v.has("prone")
    knocks_out = margin >= WORSE_THAN_STUN
    if v.explaining:
        v.wounds.append(Wound(v.event, hit.location, hit.side, margin, result="stunned"))
        v.tell(f"takes a stun hit to the {part_hit(hit)} (margin {margin})")
    v.step("D6-R27", f"Stun damage, margin {margin}: {'knocked out' if knocks_out else 'Stunned'}, and no wound.")
    if v.state.level == "healthy" and "stunned" in v.track:
        v.set_level("stunned")
    out_for = _stun(v)
    if knocks_out:
        v.knock_out()
        out_for = [TWO_DICE]
    elif v.has("stunned"):
        v.tell("is stunned")
    _go_down(v, out_for, was_awake, was_up)


def _go_down(v: Victim, out_for: list[Dice], was_awake: bool, was_up: bool) -> None:
    for duration in out_for:
        stay_out(v, duration)
    if out_for or (was_awake and v.has("unconscious")):
        v.tell(f"{'blacks out' if was_awake else 'stays unconscious'}{time_out(v)}")
    if was_up and v.has("prone"):
        v.tell("falls prone")


def time_out(v: Victim) -> str:
    """` for 7 minutes`, if time alone will wake them."""
    timed = v.may_wake() and v.state.wake_in
    return f" for {counted(ceil(v.state.wake_in / 60), 'minute')}" if timed else ""


def stay_out(v: Victim, duration: Dice) -> None:
    minutes = v.roll("duration", duration, v.by_waking)
    v.step(v.chart if duration is TEN_DICE else "D6-R18", f"Unconscious for {counted(minutes, 'minute')}.")
    v.state.wake_in = max(v.state.wake_in, 60 * minutes)


def _stack(v: Victim, result: Level) -> list[Dice]:
    """Moves the level on. Returns the dice for each spell of unconsciousness that this starts."""
    old = v.state.level
    box = v.track.index(result)
    if LEVELS.index(result) <= LEVELS.index(old):
        stays = v.classic and (result == "stunned" or (result, old) == ("wounded", "mortally_wounded"))
        box = v.box() + (not stays)
        if not stays and v.track[box] == old:
            v.step("D6-R26", f"That fills the next {label_of(old)} box.")
            v.tell("is wounded again", "is wounded again")
        elif not stays:
            v.step("D6-R24", f"On top of {label_of(old)}, that makes {label_of(v.track[box])}.")
    v.mark(box)
    v.tell_level(old)
    level = v.state.level
    if level == "dead":
        return []
    out_for = _stun(v) if result == "stunned" else []
    if v.classic and result != "stunned":
        v.step(v.chart, "Falls, and takes no more actions this round.")
        v.add("prone")
        v.state.felled = v.in_a_fight
    if level == "mortally_wounded" or (level == "incapacitated" and old != level and v.host_knocks_out):
        v.knock_out()
    elif level == "incapacitated" and old != level and not _stays_up(v):
        v.knock_out()
        out_for.append(TEN_DICE)
    return out_for


def _stun(v: Victim) -> list[Dice]:
    state = v.state
    v.stun()
    if not v.classic:
        return []
    state.stuns = (*state.stuns, STUN_COUNTS_FOR)[-MAX_LIST:]
    v.tell(f"has {counted(len(state.stuns), 'stun')} counted")
    if len(state.stuns) < v.con // PIPS:
        return []
    v.step("D6-B6", f"{counted(len(state.stuns), 'stun')}, as many as CON has dice: knocked out.")
    v.knock_out()
    return [TWO_DICE]


def passes(v: Victim, purpose: str, rule: str, pips: int, difficulty: int) -> bool:
    roll = v.check(purpose, v.pool(pips), difficulty, high=True)
    note_wild_one(v, roll, v.options.wild_one)
    v.step(rule, outcome_text(roll))
    tell_check(v, roll)
    return bool(roll.success)


def tell_check(v: Victim, roll: Roll) -> None:
    v.tell(f"{'passes' if roll.success else 'fails'} the {CHECKS[roll.purpose]} {against(roll)}")


def _stays_up(v: Victim) -> bool:
    if "incapacitated" in v.options.host_rolls:
        return True
    if v.classic or v.has("unconscious"):
        return False
    stamina = read_code(v.sheet.stamina, "combatant.stamina") if v.sheet.stamina else v.con
    return passes(v, "stamina", "D6-B5", stamina, MODERATE)


def _heart(v: Victim, parts: tuple[Part, ...]) -> None:
    damage = next((part.uncapped for part in parts if part.location == "heart"), 0)
    if v.has("dead") or damage <= 3 * v.con_value or passes(v, "heart", "D6-R19", v.con, 3 * damage):
        return
    if v.state.hearts_lost + 1 < v.sheet.hearts:
        v.step("D6-L8", "One heart is destroyed.")
        v.tell("loses a heart")
        v.state.hearts_lost += 1
    else:
        v.step("D6-L8", "The heart stops.")
        v.set_level("dead")


def _blacks_out(v: Victim, hit: Hit, parts: tuple[Part, ...]) -> bool:
    thresholds = ((part.damage, LOCATIONS[part.location].blackout[hit.physical]) for part in parts)
    jolts = [damage for damage, least in thresholds if least is not None and damage >= least]
    return bool(jolts) and not passes(v, "blackout", "D6-L3", v.con, 5 + 2 * max(jolts))


def _maim(v: Victim, hit: Hit, part: Part) -> None:
    state = v.state
    if part.damage < WORSE_THAN_STUN:
        return
    if part.location == "eye":
        v.step("D6-R21", f"The {hit.side} eye is blinded.")
        v.tell(f"loses the use of an eye (the {hit.side})")
        state.blind_eyes = tuple(sorted({*state.blind_eyes, str(hit.side)}))
        v.switch("one_eye_blind", len(state.blind_eyes) == 1)
        v.switch("blind", len(state.blind_eyes) > 1)
    elif part.location in LIMBS and v.options.limb_effects:
        limb = part_hit(hit)
        drops = limb.endswith(("arm", "hand"))
        v.step("D6-R25", f"The {limb} is disabled{', and drops what it holds' * drops}.")
        v.tell(f"loses the use of the {limb}", f"loses the use of the {limb}")
        state.disabled = tuple(sorted({*state.disabled, limb}))[:MAX_LIST]
