"""Which move is worth most to a fighter. Each is tried on a stand-in, so that the rules say what it would take."""

from collections.abc import Iterator
from math import ceil

from msgspec import Struct
from msgspec.structs import replace

from knockdown.engine.dice import THREE_DICE
from knockdown.engine.errors import KnockdownError
from knockdown.engine.keeping import kept, nothing
from knockdown.engine.styles import Trials, at_least
from knockdown.rules.gurps.combat import (
    choosing,
    close_combat,
    field,
    gear,
    harm,
    maneuvers,
    readying,
    scores,
    shooting,
)
from knockdown.rules.gurps.combat.acts import Attack, GurpsAct
from knockdown.rules.gurps.combat.defense_choice import open_to
from knockdown.rules.gurps.combat.defenses import why_helpless
from knockdown.rules.gurps.combat.modifiers import Target
from knockdown.rules.gurps.combat.movement import posture_of, take_posture, yards_allowed
from knockdown.rules.gurps.combat.planning import LEAST_WHEN_DECEPTIVE, Plan, Turn, plan, why_not_with
from knockdown.rules.gurps.combat.stance import Focus, Gear, Hold, Stance, count_of
from knockdown.rules.gurps.combat.weapons import Mode, read_mode
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.injury import crippling, shock
from knockdown.rules.gurps.state import Crippling
from knockdown.rules.gurps.wire import Attacked, Blow, Item, Weapon

WEAK_SPOTS = ("vitals", "neck", "face", "skull")
PATIENCE = 4  # turns of getting ready that halve an attack's worth
MOST_READIES = 20
MOST_DECEPTIVE = 10
CLEAR_OF_A_BLAST = 10  # yards
NEXT_TO_NOTHING = 0.01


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


class Situation(Struct, frozen=True, gc=False):
    """All that a choice may depend on, so that it is worked out once. `gap` is None where everyone is within reach."""

    who: str
    foe: str
    gap: float | None
    conditions: tuple[str, ...]
    shock: int
    held: tuple[Item, ...]
    gear: Gear | None
    crippled: tuple[Crippling, ...]
    focus: Focus | None
    hold: Hold | None
    stance: Stance | None
    foe_guard: Guard


class Choice(Struct, frozen=True, gc=False):
    move: GurpsAct | None
    advance: float = 0  # yards
    worth: float = 0


@kept(nothing)
def usable_modes(fighter: Fighter) -> list[Mode]:
    """Those with a skill and a damage that can be read. Nobody throws away what they can also strike with."""
    modes = [mode for mode in scores.modes_of(fighter) if not mode.problems and scores.level_with(fighter, mode)]
    striking = {mode.key for mode in modes if mode.is_melee}
    return [mode for mode in modes if mode.by != "thrown" or mode.key not in striking]


def chance_at(target: int) -> float:
    return 1 - at_least(THREE_DICE, min(16, max(4, target)) + 1)


@kept(nothing)
def _written_damage(fighter: Fighter, weapon: Weapon) -> str:
    """Empty if it needs an ST that the sheet leaves out."""
    try:
        return harm.damage_with(fighter, read_mode(weapon), Attack(), strong=False, waited=False)[0]
    except KnockdownError:
        return ""


def _as_landed(hit: Attacked) -> Blow:
    """Only what bears on the harm, so that like blows are tried once."""
    return Blow(
        damage=hit.damage,
        location=hit.location,
        follow_up=hit.follow_up,
        half_range=hit.half_range,
        dr_times=hit.dr_times,
    )


class Weighing:
    def __init__(self, trials: Trials, style: str, situation: Situation) -> None:
        self.trials, self.style, self.now = trials, style, situation
        self.gap = situation.gap or 1
        self.foe: Fighter = trials.stand_in(situation.foe)
        state, guard = self.foe.state, situation.foe_guard
        state.conditions, state.guard_down = () if guard.posture == "standing" else (guard.posture,), guard.dazed
        state.stance = Stance("all_out_attack") if guard.all_out else None
        self.goes_on = situation.stance is not None and bool(situation.stance.maneuver)
        self.fighter = self._stand_in()
        self.all_out = style == "reckless" or "berserk" in situation.conditions

    def _stand_in(self) -> Fighter:
        now, fighter = self.now, self.trials.stand_in(self.now.who)
        state = fighter.state
        state.conditions, state.held, state.gear, state.crippled = now.conditions, now.held, now.gear, now.crippled
        state.focus, state.hold, state.stance = now.focus, now.hold, now.stance
        # The least injury that makes that much shock.
        plain = now.shock // 2 if fighter.traits.low_pain else min(shock.MOST, now.shock)
        state.shock, state.shock_doubled = plain * shock.unit(fighter), (now.shock - plain) * shock.unit(fighter)
        state.late_shock = state.late_shock_doubled = 0
        assert isinstance(fighter, Fighter)
        return fighter

    def choice(self) -> Choice:
        fighter = self.fighter
        modes, rising = usable_modes(fighter), None if self.goes_on else self._rising()
        if rising and self.gap <= 2 and not fighter.state.hold:
            return rising
        best = self._best(modes, WEAK_SPOTS if self.style == "cunning" else ())
        if best.worth < NEXT_TO_NOTHING and self.style != "cunning":
            best = self._best(modes, WEAK_SPOTS)
        if self.goes_on:
            return best
        if fighter.state.hold and (escape := self._escape(fighter, modes, best)):
            return escape
        if rising and (best.move is None or best.advance or self.gap <= 2):  # shooting is as well done lying down
            return rising
        if best.move is None and not maneuvers.why_not(fighter, "all_out_defense"):
            return Choice(GurpsAct(maneuver="all_out_defense", option="double"))
        return best

    def _rising(self) -> Choice | None:
        """From kneeling, a step will do. Someone with a crippled leg fights sitting."""
        posture = posture_of(self.fighter)
        if posture not in ("prone", "sitting", "crawling"):
            return None
        if not crippling.cannot_stand(self.fighter):
            return Choice(GurpsAct(maneuver="change_posture", posture="kneeling" if posture == "prone" else "standing"))
        sits = posture != "sitting" and self.gap <= 1
        return Choice(GurpsAct(maneuver="change_posture", posture="sitting")) if sits else None

    def _escape(self, fighter: Fighter, modes: list[Mode], best: Choice) -> Choice | None:
        """It is worth the turn to someone whose weapon cannot be used in a grapple."""
        hampered = any(not gear.why_not_ready(fighter, mode) and why_not_with(fighter, mode) for mode in modes)
        if best.move is not None and not hampered:
            return None
        turn = Turn(self.now.who, *(("all_out_attack", "determined") if self.all_out else ("attack", "")))
        attack = Attack(self.now.foe, "break free")
        try:
            close_combat.plan(fighter, turn, close_combat.BREAK_FREE, attack, self._target(attack))
        except KnockdownError:
            return None
        return Choice(self._act(turn, attack))

    def _best(self, modes: list[Mode], spots: tuple[str, ...]) -> Choice:
        """From the most promising down, until none is left that could do better."""
        best = Choice(None)
        promises = [(self._promise(mode, spots), mode) for mode in modes]
        for promise, mode in sorted(promises, key=lambda each: -each[0]):
            if best.move and promise <= best.worth:
                break
            for choice in self._with(mode, spots):
                best = choice if best.move is None or choice.worth > best.worth else best
        return best

    def _promise(self, mode: Mode, spots: tuple[str, ...]) -> float:
        """Its worth, if every blow were to land."""
        blows = mode.rate.most * mode.rate.pellets * (1 + self.all_out)
        damage = _written_damage(self.fighter, mode.weapon)
        if not damage:
            return 0
        hits = (Attacked(damage=damage, location=spot, follow_up=mode.weapon.follow_up) for spot in ("torso", *spots))
        return blows * max(map(self._harm, hits))

    def _harm(self, attacked: Attacked) -> float:
        return self.trials.harm(self.now.foe, _as_landed(attacked), self.foe.hp_max)

    def _with(self, mode: Mode, spots: tuple[str, ...]) -> Iterator[Choice]:
        """The first move towards each attack with it, at that attack's worth less the wait."""
        fighter = self._stand_in()
        was = posture_of(fighter)
        try:
            if choosing.weapon_for(fighter, mode.weapon.name, mode.weapon.mode, not mode.is_melee) != mode:
                return  # a second row of the same name, which no command can tell from the first
            first, wait = self._make_ready(fighter, mode)
            if was in ("kneeling", "crouching") and not self.goes_on and not crippling.cannot_stand(fighter):
                take_posture(fighter, "standing")
            rises = posture_of(fighter) != was
            for turn in self._turns(fighter, mode):
                run = self._to_run(fighter, mode, turn, stepped=rises and was == "kneeling")
                if run is None or (self.goes_on and (first or run[0])):
                    continue
                for location in ("torso", *spots):
                    if found := self._attack(fighter, mode, turn, location, rises):
                        yield self._first_move(fighter, found, first, wait, run, rises)
        except KnockdownError:
            return

    def _first_move(
        self, fighter: Fighter, attack: Choice, first: GurpsAct | None, wait: int, run: tuple[float, float], rises: bool
    ) -> Choice:
        (far, near), move = run, max(1, yards_allowed(fighter, "move"))
        worth = attack.worth * PATIENCE / (PATIENCE + wait + ceil(far / move))
        if first:
            return Choice(first, 0, worth)
        if far and rises:
            return Choice(GurpsAct(maneuver="move", posture="standing"), 0, worth)
        if far:
            return Choice(GurpsAct(maneuver="move"), min(move, far + near), worth)
        return Choice(attack.move, near, worth)

    def _make_ready(self, fighter: Fighter, mode: Mode) -> tuple[GurpsAct | None, int]:
        """The first of the Readies that it needs, and how many there are."""
        need, wait = readying.need_of(fighter, mode), 0
        while gear.why_not_ready(fighter, mode) or (not mode.is_melee and gear.shots_left(fighter, mode) == 0):
            if not readying.need_of(fighter, mode) or wait == MOST_READIES:
                break  # and so the attack will be refused
            readying.ready(fighter, mode.weapon.name, None, anyway=True)
            wait += 1
        stoops = need == "pick up" and posture_of(fighter) == "standing"
        ready = GurpsAct(maneuver="ready", weapon=mode.weapon.name, posture="crouching" if stoops else None)
        return ready if wait else None, wait

    def _turns(self, fighter: Fighter, mode: Mode) -> Iterator[Turn]:
        who, stance = self.now.who, gear.stance_of(fighter)
        if self.goes_on:
            is_free = mode.limb or mode.key not in stance.attacked_with
            if is_free and stance.option != "double" and not maneuvers.why_not(fighter, stance.maneuver):
                yield Turn(who, stance.maneuver, stance.option)
        elif not self.all_out:
            yield Turn(who, "attack")
        else:
            yield Turn(who, "all_out_attack", "determined")
            if mode.is_melee and not mode.weapon.powered:
                yield Turn(who, "all_out_attack", "strong")
            if mode.is_melee and not gear.unreadies(fighter, mode):
                yield Turn(who, "all_out_attack", "double")

    def _to_run(self, fighter: Fighter, mode: Mode, turn: Turn, stepped: bool) -> tuple[float, float] | None:
        """The yards to close before the turn of the attack, and in it. None if they cannot be closed."""
        reach = max(1, mode.reach.most) if mode.is_melee else shooting.span_of(fighter, mode).most or self.gap
        short = max(0, self.gap - reach)
        if short and (fighter.has("grappled") or not yards_allowed(fighter, "move")):
            return None
        near = 0 if stepped or self.goes_on else min(short, yards_allowed(fighter, turn.maneuver))
        return short - near, near

    def _target(self, attack: Attack) -> Target:
        target = field.target_of(self.trials.opening, self.now.who, attack)
        return replace(target, posture=posture_of(self.foe), distance=attack.distance, wide_open=False)

    def _distance(self, fighter: Fighter, mode: Mode) -> float | None:
        if not mode.is_melee:
            return min(self.gap, shooting.span_of(fighter, mode).most or self.gap)
        held_at = count_of(gear.gear_of(fighter).reach, mode.key) if mode.reach.needs_ready else 0
        return None if self.now.gap is None else held_at or max(1, mode.reach.least)

    def _attack(self, fighter: Fighter, mode: Mode, turn: Turn, location: str, rises: bool) -> Choice | None:
        left = gear.shots_left(fighter, mode)
        shots = None if mode.is_melee else min(mode.rate.most, left or mode.rate.most)
        attack = Attack(
            self.now.foe, mode.weapon.name, mode.weapon.mode, location, self._distance(fighter, mode), shots
        )
        if mode.damage and mode.damage.explosive and self.gap < CLEAR_OF_A_BLAST:
            return None
        ways = self._blows(fighter, mode, turn, attack) if mode.is_melee else self._shots(fighter, mode, turn, attack)
        worth, move = max(ways, key=lambda each: each[0], default=(0, None))
        return Choice(replace(move, posture="standing" if rises else None), 0, worth) if move else None

    def _planned(self, fighter: Fighter, mode: Mode, turn: Turn, attack: Attack) -> Plan | None:
        try:
            return plan(fighter, turn, mode, attack, self._target(attack))
        except KnockdownError:
            return None

    def _act(self, turn: Turn, attack: Attack) -> GurpsAct:
        attacks = (attack, attack) if turn.option == "double" else (attack,)
        return GurpsAct(maneuver=turn.maneuver, option=turn.option or None, attacks=attacks)  # type: ignore[arg-type]

    def _blows(self, fighter: Fighter, mode: Mode, turn: Turn, attack: Attack) -> Iterator[tuple[float, GurpsAct]]:
        """Plain, at each level of Deceptive Attack, and for the unskilled or the cunning, Telegraphic."""
        plain = self._planned(fighter, mode, turn, attack)
        skill = plain.trial.target if plain else 0
        levels = range(1, min(MOST_DECEPTIVE, (skill - LEAST_WHEN_DECEPTIVE) // 2) + 1)
        ways = [replace(attack, deceptive=level) for level in levels]
        if skill < LEAST_WHEN_DECEPTIVE or self.style == "cunning":
            ways.append(replace(attack, telegraphic=True))
        turns = (1 + gear.unreadies(fighter, mode)) / (1 + (turn.option == "double"))
        for way, planned in ((attack, plain), *((way, self._planned(fighter, mode, turn, way)) for way in ways)):
            if planned:
                yield self._worth(planned) / turns, self._act(turn, way)

    def _shots(self, fighter: Fighter, mode: Mode, turn: Turn, attack: Attack) -> Iterator[tuple[float, GurpsAct]]:
        """At once, or after a turn of aiming, by what each does for all the turns that it takes."""
        magazine, focus = mode.magazine, fighter.state.focus
        turns = 1.0 + (mode.by == "thrown")
        if magazine:
            turns += magazine.readies * (attack.shots or 1) / (1 if magazine.singly else magazine.shots)
        pace = 1 / turns if gear.shots_left(self.fighter, mode) == 0 else 1  # what is loaded now costs no reloading
        if planned := self._planned(fighter, mode, turn, attack):
            yield pace * self._worth(planned), self._act(turn, attack)
        aim = Focus("aim", self.now.foe, 1, mode.key)
        if focus == aim or self.goes_on or self.gap <= 2 or maneuvers.why_not(fighter, "aim"):
            return
        fighter.state.focus = aim
        planned = self._planned(fighter, mode, turn, attack)
        fighter.state.focus = focus
        if planned:
            aiming = GurpsAct(maneuver="aim", target=attack.target, weapon=attack.weapon, mode=attack.mode)
            yield pace * self._worth(planned) * turns / (turns + 1), aiming

    def _worth(self, planned: Plan) -> float:
        skill, attacked = planned.trial.target, planned.attacked
        extra = range(1, min(planned.most_hits, 1 + max(0, skill - 4) // planned.rcl))
        hits = chance_at(skill) + sum(chance_at(skill - more * planned.rcl) for more in extra)
        critical = chance_at(min(6, skill - 10))
        lands = critical + (hits - critical) * (1 - self._defends(attacked))
        return lands * self._harm(attacked)

    def _defends(self, attacked: Attacked) -> float:
        legal = [] if why_helpless(self.foe, attacked) else open_to(self.foe, attacked, "").legal
        return chance_at(legal[0].trial.target + self.foe.sheet.gives_ground * legal[0].with_retreat) if legal else 0
