"""A D6 fighter attacks with the weapon that is likely to do most. The reckless and the cunning may split their dice."""

from collections.abc import Iterator

from knockdown.engine.styles import Styles, Trials, at_least
from knockdown.engine.tactics import Scene
from knockdown.rules.d6.attack import BANDS
from knockdown.rules.d6.codes import PIPS, pool, read_code
from knockdown.rules.d6.exchange import USUAL_BAND, D6Act, burden, cannot_attack, penalty_of, tallies
from knockdown.rules.d6.track import LEVELS
from knockdown.rules.d6.victim import Victim
from knockdown.rules.d6.wire import Blow, Weapon

MOST_ACTIONS = 4
TO_INCAPACITATE = 9  # points of injury


class D6Styles(Styles):
    DYING = frozenset(("dying",))

    def __init__(self, trials: Trials, distance: float | None) -> None:
        super().__init__(trials, distance)
        self._chosen: dict[tuple[str, str, int, int], D6Act | None] = {}

    def also_out(self) -> frozenset[str]:
        return frozenset(("incapacitated",) if self.trials.opening.options.wound_rules == "classic" else ())

    def is_armed(self, who: str) -> bool:
        return bool(self.trials.opening.sheet(who).weapons)

    def health(self, bout: Victim) -> float:
        return 1 - LEVELS.index(bout.state.level) / len(LEVELS)

    def moves(self, scene: Scene, who: str) -> Iterator[D6Act]:
        while not cannot_attack(scene, who):
            lost, declared = burden(scene, who) + penalty_of(scene, who), tallies(scene, who).get("declared", 0)
            key = who, self.target(scene, who), lost, declared
            if key not in self._chosen:
                self._chosen[key] = self._best(*key)
            if (move := self._chosen[key]) is None:
                return
            yield move

    def _best(self, who: str, foe: str, lost: int, declared: int) -> D6Act | None:
        opening, best, most = self.trials.opening, None, -1.0
        splits = range(1, 2 if self.style[who] == "stands_ground" else MOST_ACTIONS + 1)
        for weapon in opening.sheet(who).weapons:
            harm = self.trials.harm(foe, Blow(weapon.damage, weapon.type, weapon.form), TO_INCAPACITATE)
            for actions in [declared] if declared else splits:
                pips = read_code(weapon.skill, "combatant.weapons") - PIPS * (lost + actions - 1)
                if pips < PIPS:
                    break
                worth = actions * harm * at_least(pool(pips, opening.options.wild_one), self._to_beat(weapon, foe))
                if worth > most:
                    band = USUAL_BAND if weapon.difficulty is None else None
                    best, most = D6Act(target=foe, weapon=weapon.name, range=band, actions=actions), worth
        return best

    def _to_beat(self, weapon: Weapon, foe: str) -> int:
        """The difficulty, or what the foe's best defense usually makes."""
        sheet, is_melee = self.trials.opening.sheet(foe), weapon.difficulty is not None
        defenses = [read_code(each, "combatant") for each in (sheet.dodge, is_melee and sheet.parry) if each]
        usual = [7 * (pips // PIPS) // 2 + pips % PIPS for pips in defenses]
        return max([BANDS[USUAL_BAND] if weapon.difficulty is None else weapon.difficulty, *usual])
