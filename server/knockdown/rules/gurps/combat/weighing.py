"""Which move is worth most to a fighter. Each is tried on a stand-in, so that the rules say what it would take."""

from collections.abc import Iterator
from math import ceil

from msgspec import Struct
from msgspec.structs import replace

from knockdown.engine.errors import KnockdownError
from knockdown.engine.keeping import kept, nothing
from knockdown.engine.styles import Trials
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
from knockdown.rules.gurps.combat.modifiers import TO_HIT, Target, for_burst
from knockdown.rules.gurps.combat.movement import posture_of, take_posture, yards_allowed
from knockdown.rules.gurps.combat.planning import LEAST_WHEN_DECEPTIVE, Plan, Turn, plan, why_not_with
from knockdown.rules.gurps.combat.ranges import for_range
from knockdown.rules.gurps.combat.stance import Focus, Gear, Hold, Stance, count_of
from knockdown.rules.gurps.combat.weapons import Mode
from knockdown.rules.gurps.combat.worth import Foe, Guard, best_technique, landing, plain_hit
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.injury import crippling, shock
from knockdown.rules.gurps.state import Crippling
from knockdown.rules.gurps.wire import Item

WEAK_SPOTS = ("vitals", "neck", "face", "skull")
PATIENCE = 4  # turns of getting ready that halve an attack's worth
MOST_READIES = 20
WORTH_AIMING_AT = 8  # the least skill that a weak spot may leave, while the torso will do
CLEAR_OF_A_BLAST = 10  # yards
NEXT_TO_NOTHING = 0.01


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


class Weighing:
    def __init__(self, trials: Trials, style: str, situation: Situation) -> None:
        self.trials, self.style, self.now = trials, style, situation
        self.gap = situation.gap or 1
        self.foe = Foe(trials, situation.foe, situation.foe_guard)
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
        best = self._best(modes, WEAK_SPOTS if self.style == "cunning" else (), WORTH_AIMING_AT)
        if best.worth < NEXT_TO_NOTHING:
            best = self._best(modes, WEAK_SPOTS, 0)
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

    def _best(self, modes: list[Mode], spots: tuple[str, ...], least_skill: int) -> Choice:
        """From the most promising down, until none is left that could do better."""
        best = Choice(None)
        promises = [each for mode in modes for each in self._promises(mode, spots, least_skill)]
        for promise, mode, location in sorted(promises, key=lambda each: -each[0]):
            if best.move and promise <= best.worth:
                break
            for choice in self._with(mode, location):
                best = choice if best.move is None or choice.worth > best.worth else best
        return best

    def _promises(self, mode: Mode, spots: tuple[str, ...], least_skill: int) -> Iterator[tuple[float, Mode, str]]:
        """A quick guess at each part, on the high side. A weak spot is passed over if it leaves under `least_skill`."""
        plain = plain_hit(self.fighter, mode.weapon, "torso")
        if plain.damage is None or mode.damage is None:
            return
        skill = (scores.level_with(self.fighter, mode) or 0) - self.now.shock + self.foe.fighter.sheet.sm
        defense, burst = self.foe.defense(plain), mode.rate.most * mode.rate.pellets
        if not mode.is_melee:
            skill += mode.acc + mode.scope + for_burst(burst) + for_range(self.gap)
        for spot in ("torso", *spots):
            aimed = skill + TO_HIT[spot] + 4 * self.all_out
            if spot != "torso" and (aimed < least_skill or (spot == "vitals" and not harm.is_pointed(mode.damage))):
                continue
            if mode.is_melee:
                lands = best_technique(aimed, defense, self._may_telegraph(aimed))[0] * (1 + self.all_out)
            else:
                lands = landing(aimed, defense, burst)
            yield lands * self.foe.harm(plain_hit(self.fighter, mode.weapon, spot)), mode, spot

    def _may_telegraph(self, skill: int) -> bool:
        return self.fighter.options.telegraphic and (skill < LEAST_WHEN_DECEPTIVE or self.style == "cunning")

    def _with(self, mode: Mode, location: str) -> Iterator[Choice]:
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
        return replace(target, posture=self.foe.posture, distance=attack.distance, wide_open=False)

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
        """Plain, Deceptive or Telegraphic, whichever is likeliest to land."""
        planned = self._planned(fighter, mode, turn, attack)
        skill, defense = (planned.trial.target, self.foe.defense(planned.attacked)) if planned else (0, None)
        if level := best_technique(skill, defense, self._may_telegraph(skill))[1]:
            attack = replace(attack, deceptive=max(0, level), telegraphic=level < 0)
            planned = self._planned(fighter, mode, turn, attack)
        if planned:
            turns = (1 + gear.unreadies(fighter, mode)) / (1 + (turn.option == "double"))
            yield self.foe.worth(planned) / turns, self._act(turn, attack)

    def _shots(self, fighter: Fighter, mode: Mode, turn: Turn, attack: Attack) -> Iterator[tuple[float, GurpsAct]]:
        """At once, or after a turn of aiming, by what each does for all the turns that it takes."""
        magazine, focus = mode.magazine, fighter.state.focus
        turns = 1.0 + (mode.by == "thrown")
        if magazine:
            turns += magazine.readies * (attack.shots or 1) / (1 if magazine.singly else magazine.shots)
        pace = 1 / turns if gear.shots_left(self.fighter, mode) == 0 else 1  # what is loaded now costs no reloading
        if planned := self._planned(fighter, mode, turn, attack):
            yield pace * self.foe.worth(planned), self._act(turn, attack)
        aim = Focus("aim", self.now.foe, 1, mode.key)
        if focus == aim or self.goes_on or self.gap <= 2 or maneuvers.why_not(fighter, "aim"):
            return
        fighter.state.focus = aim
        planned = self._planned(fighter, mode, turn, attack)
        fighter.state.focus = focus
        if planned:
            aiming = GurpsAct(maneuver="aim", target=attack.target, weapon=attack.weapon, mode=attack.mode)
            yield pace * self.foe.worth(planned) * turns / (turns + 1), aiming
