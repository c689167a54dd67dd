"""A fighter's figures as they stand, for `effects`. Defenses are against a melee attack from the front."""

from collections.abc import Hashable
from operator import attrgetter

from knockdown.engine.keeping import Recent
from knockdown.rules.gurps.combat import defenses, gear, maneuvers, movement
from knockdown.rules.gurps.combat.defenses import Defense
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.wire import Attacked, Combatant

# A thrust, which bare hands parry at their full score, by someone against whom no retreat has been made.
FROM_THE_FRONT = Attacked(attacker="a new foe", thrust=True)
# These bear on no figure, or are in the key in another form.
_LEFT_OUT = ("name", "conditions", "memory", "hp", "fp", "held", "dr", "armor", "traits", "skills")


Figures = dict[str, int | bool | None]
_UNCHANGING = attrgetter(*(name for name in Combatant.__struct_fields__ if name not in _LEFT_OUT))
_known = Recent[Figures](256)


def figures(fighter: Fighter) -> Figures:
    """Most blows change none of them, and they take longer to work out than the blow does, so they are kept."""
    sheet, state, options = fighter.sheet, fighter.state, fighter.options
    key: Hashable = state.conditions, state.stance, fighter.traits.high_pain
    if _has_scores(sheet):
        key = (
            key,
            _UNCHANGING(sheet),
            tuple(sheet.skills.items()) if sheet.skills else (),
            tuple(fighter.traits.levels.items()),
            (state.gear, state.held, state.crippled, state.guard_down, state.hp >= 0),
            (options.dodge_halving, options.multiple_blocks),
        )
    return _known.get(key) or _known.keep(key, worked_out(fighter))


def _has_scores(sheet: Combatant) -> bool:
    """Many clients send only what a wound needs."""
    has_move = sheet.dx is not None or sheet.basic_speed is not None or sheet.basic_move is not None
    has_parry = sheet.weapons or sheet.skills or sheet.judo
    return bool(has_move or has_parry or sheet.dodge is not None or sheet.block is not None)


def worked_out(fighter: Fighter) -> Figures:
    """A score is null if it is not allowed now, or if the sheet gives nothing to work it out from."""
    sheet = fighter.sheet
    can_defend = not defenses.why_helpless(fighter, FROM_THE_FRONT)
    can_act = not maneuvers.must_do_nothing(fighter)
    has_speed = sheet.dx is not None or sheet.basic_speed is not None
    move = dodge = parry = block = None
    if has_speed or sheet.basic_move is not None:
        move = movement.move_of(fighter) if can_act else 0
    if can_defend and (has_speed or sheet.dodge is not None):
        dodge = defenses.dodge(fighter, FROM_THE_FRONT).trial.target
    if can_defend and (sheet.weapons or sheet.skills or sheet.judo):
        parries = defenses.parries(fighter, FROM_THE_FRONT).values()
        parry = max((each.trial.target for each in parries if isinstance(each, Defense)), default=None)
    if (
        can_defend
        and gear.shield_of(fighter)
        and isinstance(shield := defenses.block(fighter, FROM_THE_FRONT), Defense)
    ):
        block = shield.trial.target
    return {"can_act": can_act, "can_defend": can_defend, "move": move, "dodge": dodge, "parry": parry, "block": block}
