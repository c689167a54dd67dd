"""A fighter's last attack, offered once more."""

from collections.abc import Iterator, Sequence

from msgspec import convert, json

from knockdown.engine.errors import KnockdownError
from knockdown.engine.tactics import Json, Move, Scene
from knockdown.rules.gurps.combat import declaring, gear, maneuvers
from knockdown.rules.gurps.combat.acts import Attack, GurpsAct
from knockdown.rules.gurps.combat.controls import LABELS
from knockdown.rules.gurps.combat.movement import in_yards
from knockdown.rules.gurps.combat.weapons import Mode

# True of that moment only. The distance is remembered for the pair.
_PASSING = frozenset(("distance", "moved", "foe_moved", "unaware", "from", "ground", "caught"))
_IN_THE_LABEL = ("target", "weapon", "mode", "location")
_encode = json.Encoder().encode


def as_mark(command: GurpsAct) -> str:
    """As text, which costs an attack next to nothing. It is looked into only when it is offered."""
    return _encode(command).decode()


def _repeat_of(mark: str, target: str) -> Json:
    last = json.decode(mark, type=GurpsAct)
    attacks = json.decode(_encode(last.attacks or [Attack(last.target, last.weapon, last.mode)]))
    kept = [{"target": target} | {name: each[name] for name in each if name not in _PASSING} for each in attacks]
    return {
        "kind": "act",
        "maneuver": last.maneuver,
        **({"option": last.option} if last.option else {}),
        "attacks": kept,
    }


def offer(scene: Scene, who: str, foes: Sequence[str]) -> Iterator[Move]:
    """Only if it can be made just as it was. A grapple or a slam is not made over and over."""
    marks = scene.marks(who)
    if not isinstance(marks.get("again"), str):
        return
    try:
        sent = _repeat_of(marks["again"], str(marks.get("target")))
        command = convert(sent, GurpsAct)
        if any(each.target not in foes for each in command.attacks):
            return
        turn = declaring.turn_of(scene, who, command)
        turn.forbid(maneuvers.why_not(scene.look(who), turn.maneuver, turn.option))
        first = declaring.declared(scene, turn, command.attacks)[0]
    except (KnockdownError, ValueError):
        return
    if first.planned and isinstance(first.means, Mode):
        target, plan = first.planned
        what = f"{maneuvers.label_of(turn.maneuver, turn.option)} on {target.name} with {gear.label_of(first.means)}"
        where = [] if target.place.id == "torso" else [target.place.label]
        where += [] if first.means.is_melee else [in_yards(target.distance or 0)]
        count = [f"{len(command.attacks)} attacks"] if len(command.attacks) > 1 else []
        label = ", ".join([f"Again: {what}", *where, *count, *_options(sent["attacks"][0])])
        yield Move(label, sent, plan.trial.target, group="again")


def _options(entry: Json) -> Iterator[str]:
    for name, value in entry.items():
        if name in LABELS and name not in _IN_THE_LABEL:
            yield LABELS[name] + (f" {value}".replace("_", " ") if type(value) in (int, float, str) else "")
