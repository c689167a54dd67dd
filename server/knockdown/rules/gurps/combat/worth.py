"""What an attack is likely to come to, as a fighter judges it. These are estimates, and decide no roll."""

from functools import lru_cache

from msgspec import Struct

from knockdown.engine.dice import THREE_DICE
from knockdown.engine.errors import KnockdownError
from knockdown.engine.keeping import kept, nothing
from knockdown.engine.styles import Trials, at_least
from knockdown.rules.gurps.combat import harm
from knockdown.rules.gurps.combat.acts import Attack
from knockdown.rules.gurps.combat.defense_choice import open_to
from knockdown.rules.gurps.combat.defenses import why_helpless
from knockdown.rules.gurps.combat.movement import posture_of
from knockdown.rules.gurps.combat.planning import LEAST_WHEN_DECEPTIVE, Plan
from knockdown.rules.gurps.combat.stance import Stance
from knockdown.rules.gurps.combat.weapons import read_mode
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.wire import Attacked, Blow, Weapon

MOST_DECEPTIVE = 10


class Guard(Struct, frozen=True, gc=False):
    """What an attacker goes by in judging a foe's defenses."""

    posture: str
    dazed: bool
    all_out: bool


def guard_of(foe: Fighter) -> Guard:
    state = foe.state
    all_out = state.stance is not None and state.stance.maneuver == "all_out_attack"
    if not state.conditions:
        return Guard("standing", state.guard_down, all_out)
    return Guard(posture_of(foe), state.guard_down or foe.is_stunned(), all_out)


def chance_at(target: int) -> float:
    return 1 - at_least(THREE_DICE, min(16, max(4, target)) + 1)


@lru_cache(maxsize=4096)
def landing(skill: int, defense: int | None, most_hits: int = 1, rcl: int = 1) -> float:
    """How many hits get past the defense, on average."""
    more = range(1, min(most_hits, 1 + max(0, skill - 4) // rcl))
    hits = chance_at(skill) + sum(chance_at(skill - each * rcl) for each in more)
    critical = chance_at(min(6, skill - 10))
    return critical + (hits - critical) * (1 if defense is None else 1 - chance_at(defense))


@lru_cache(maxsize=4096)
def best_technique(skill: int, defense: int | None, may_telegraph: bool) -> tuple[float, int]:
    """The chance of landing a melee blow, and the levels of Deceptive Attack that give it: -2 is Telegraphic."""
    levels = [*range(max(0, min(MOST_DECEPTIVE, (skill - LEAST_WHEN_DECEPTIVE) // 2)) + 1), *[-2] * may_telegraph]
    chances = [landing(skill - 2 * level, None if defense is None else defense - level) for level in levels]
    return max(chances), levels[chances.index(max(chances))]


@kept(nothing)
def plain_hit(fighter: Fighter, weapon: Weapon, location: str) -> Attacked:
    """With no damage, if it needs an ST that the sheet leaves out."""
    mode = read_mode(weapon)
    try:
        damage = harm.damage_with(fighter, mode, Attack(), strong=False, waited=False)[0]
    except KnockdownError:
        return Attacked()
    return Attacked(damage=damage, location=location, by=mode.by, follow_up=weapon.follow_up)


@lru_cache(maxsize=512)
def _as_landed(hit: Attacked) -> Blow:
    """Only what bears on the harm, so that like blows are tried once."""
    return Blow(
        damage=hit.damage,
        location=hit.location,
        follow_up=hit.follow_up,
        half_range=hit.half_range,
        dr_times=hit.dr_times,
    )


class Foe:
    """They are as the fight found them, but for their `guard`."""

    def __init__(self, trials: Trials, who: str, guard: Guard) -> None:
        self.trials, self.who, self.posture = trials, who, guard.posture
        self.fighter: Fighter = trials.stand_in(who)
        state = self.fighter.state
        state.conditions, state.guard_down = () if guard.posture == "standing" else (guard.posture,), guard.dazed
        state.stance = Stance("all_out_attack") if guard.all_out else None
        self._defenses: dict[Attacked, int | None] = {}

    def harm(self, hit: Attacked) -> float:
        return self.trials.harm(self.who, _as_landed(hit), self.fighter.hp_max)

    def defense(self, hit: Attacked) -> int | None:
        if hit not in self._defenses:
            legal = [] if why_helpless(self.fighter, hit) else open_to(self.fighter, hit, "").legal
            retreats = hit.by == "melee" and self.fighter.sheet.gives_ground
            self._defenses[hit] = legal[0].trial.target + retreats * legal[0].with_retreat if legal else None
        return self._defenses[hit]

    def worth(self, planned: Plan) -> float:
        hit = planned.attacked
        return landing(planned.trial.target, self.defense(hit), planned.most_hits, planned.rcl) * self.harm(hit)
