"""Which maneuvers a fighter may take, and what taking one does to them (B363-366)."""

from operator import attrgetter

from msgspec.structs import replace

from knockdown.engine.errors import quoted
from knockdown.engine.keeping import kept
from knockdown.engine.names import counted, fold
from knockdown.rules.gurps.combat.gear import stance_of
from knockdown.rules.gurps.combat.movement import UPRIGHT, is_free_change, posture_of, take_posture
from knockdown.rules.gurps.combat.scores import level_of
from knockdown.rules.gurps.combat.stance import Focus, Stance
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.injury import crippling
from knockdown.rules.gurps.lasting import afflictions

LABELS = {
    "attack": "Attack",
    "all_out_attack": "All-Out Attack",
    "move_and_attack": "Move and Attack",
    "all_out_defense": "All-Out Defense",
    "aim": "Aim",
    "evaluate": "Evaluate",
    "feint": "Feint",
    "wait": "Wait",
    "ready": "Ready",
    "change_posture": "Change Posture",
    "move": "Move",
    "concentrate": "Concentrate",
    "do_nothing": "Do Nothing",
}
OPTIONS = {
    "all_out_attack": ("determined", "strong", "double", "feint"),
    "all_out_defense": ("dodge", "parry", "block", "double"),
}
ATTACKS = ("attack", "all_out_attack", "move_and_attack")
RESPONSES = ("attack", "all_out_attack", "feint", "ready")  # to a Wait
WITHOUT_A_STEP = ("wait", "do_nothing")
NOT_WHILE_HELD = ("aim", "feint", "concentrate", "wait", "move_and_attack")
WHILE_BERSERK = ("all_out_attack", "move", "ready", "change_posture")
DOING_NOTHING = Stance("do_nothing")

_SHORT = {"all_out_attack": ("aoa", "alloutattack"), "all_out_defense": ("aod", "alloutdefense", "alloutdefence")}
_SPELLINGS = {fold(name): (name, "") for name in LABELS} | {
    stem + option: (name, option) for name, stems in _SHORT.items() for stem in stems for option in ("", *OPTIONS[name])
}
_SPELLINGS |= {"aoasuppress": ("all_out_attack", ""), "aoaranged": ("all_out_attack", "determined")}


def read_maneuver(fighter: Fighter, name: str) -> tuple[str, str] | None:
    """The maneuver and its option, from a tabletop's spelling."""
    known = (name, "") if name in LABELS else _SPELLINGS.get(fold(name).replace("increased", ""))
    if name.strip() and not known:
        fighter.warn(f"The maneuver {quoted(name)} is not known, so it changes nothing.", "unknown_maneuver")
    return known


def start_turn(fighter: Fighter, maneuver: str | None) -> None:
    """The last maneuver lapses. A tabletop may name the new one."""
    known = read_maneuver(fighter, maneuver) if maneuver else None
    fighter.state.stance = Stance(*known) if known and not fighter.is_out() else None


def end_turn(fighter: Fighter) -> None:
    focus = fighter.state.focus
    if focus and stance_of(fighter).maneuver != focus.kind:
        fighter.state.focus = None
    if fighter.state.stance == DOING_NOTHING:  # which leaves nothing to remember
        fighter.state.stance = None


def stand_down(fighter: Fighter) -> None:
    """The fight is over, or time passes outside it."""
    if fighter.state.hold:
        fighter.remove("grappled")
    fighter.state.stance = fighter.state.focus = fighter.state.hold = None


def must_do_nothing(fighter: Fighter) -> str | None:
    stance = fighter.state.stance
    why = _why_helpless(fighter) if fighter.state.conditions else None
    return why or (f"{fighter.name} is off balance." if stance and stance.stumbling else None)


@kept(attrgetter("conditions"))
def _why_helpless(fighter: Fighter) -> str:
    if fighter.has("dead") or fighter.is_out():
        return f"{fighter.name} is out of the fight."
    if fighter.is_stunned():
        return f"{fighter.name} is stunned, and must Do Nothing."
    state = afflictions.why_helpless(fighter)
    return f"{fighter.name} is {state}, and must Do Nothing." if state else ""


def attacks_allowed(fighter: Fighter, option: str) -> int:
    return 1 + level_of(fighter, "Extra Attack") + (option == "double")


def why_not(fighter: Fighter, maneuver: str, option: str = "") -> str | None:
    if maneuver != "do_nothing" and (why := must_do_nothing(fighter)):
        return why
    if not fighter.state.conditions:
        return None
    if fighter.has("berserk") and maneuver not in WHILE_BERSERK and not must_do_nothing(fighter):
        return f"{fighter.name} is berserk, and must make an All-Out Attack."
    if fighter.has("grappled") and (maneuver in NOT_WHILE_HELD or option == "feint"):
        return f"{fighter.name} is grappled, and cannot {LABELS[option or maneuver]}."
    return None


def why_no_posture(fighter: Fighter, maneuver: str, posture: str) -> str | None:
    now = posture_of(fighter)
    if posture == now:
        return f"{fighter.name} is {now} already." if maneuver == "change_posture" else None
    if posture in UPRIGHT and fighter.state.crippled and crippling.cannot_stand(fighter):
        return f"{fighter.name} cannot stand on a crippled leg."
    if now == "prone" and posture in UPRIGHT:
        return f"{fighter.name} is lying down, and must kneel, sit or crawl before standing."
    is_free = is_free_change(fighter, posture)
    is_a_step = {now, posture} <= {"kneeling", *UPRIGHT} and maneuver not in WITHOUT_A_STEP
    return None if maneuver == "change_posture" or is_free or is_a_step else "That takes a Change Posture maneuver."


def declare(fighter: Fighter, maneuver: str, option: str, posture: str | None) -> None:
    fighter.state.stance = replace(stance_of(fighter), maneuver=maneuver, option=option)
    if fighter.explaining:
        fighter.step("maneuver.table", f"{label_of(maneuver, option)}.")
    fighter.state.idle = maneuver == "do_nothing" and fighter.state.in_turn
    if posture and posture != (was := posture_of(fighter)):
        fighter.step("posture.change", f"From {was} to {posture}.")
        take_posture(fighter, posture)
        fighter.tell(_GETS_TO[posture], _GETS_TO[posture])
        fighter.already_told = (was, posture)
    focus = fighter.state.focus
    if focus and focus.kind == "aim" and maneuver not in ("aim", "attack", "all_out_attack"):
        fighter.step("aim.lost", "Any other maneuver gives up the aim.")
        fighter.state.focus = None
    if maneuver in _NEWS:
        fighter.tell(_NEWS[maneuver].format(option=option.capitalize()), _NEWS[maneuver].partition(" (")[0])


_GETS_TO = {
    "standing": "stands up",
    "crouching": "crouches",
    "kneeling": "kneels",
    "sitting": "sits",
    "crawling": "crawls",
    "prone": "lies down",
}
_NEWS = {
    "all_out_attack": "goes all out ({option})",
    "all_out_defense": "takes All-Out Defense ({option})",
    "wait": "waits",
    "concentrate": "concentrates",
    "do_nothing": "does nothing",
}


def label_of(maneuver: str, option: str = "") -> str:
    return LABELS[maneuver] + (f" ({option.capitalize()})" if option else "")


def study(fighter: Fighter, focus: Focus, whom: str, what: str = "") -> None:
    """Another turn of Aim or Evaluate adds to the last, if nothing else has changed."""
    last = fighter.state.focus
    same = last and (last.kind, last.target, last.weapon) == (focus.kind, focus.target, focus.weapon)
    turns = min(100, last.amount + 1) if last and same else 1
    fighter.state.focus = Focus(focus.kind, focus.target, turns, focus.weapon)
    seen = f"aims {what} at {whom}" if focus.kind == "aim" else f"sizes up {whom}"
    fighter.step("aim.bonus" if focus.kind == "aim" else "evaluate.bonus", f"{counted(turns, 'turn')} so far.")
    fighter.tell(f"{seen} ({counted(turns, 'turn')})", seen)
