"""A Traveller gets up, and attacks with the weapon that is likely to do most."""

from collections.abc import Iterator

from knockdown.engine.dice import TWO_DICE
from knockdown.engine.styles import Styles, at_least
from knockdown.engine.tactics import Scene
from knockdown.rules.traveller.attack import TO_HIT, TravellerAct, modifiers, why_no_attack
from knockdown.rules.traveller.stats import END
from knockdown.rules.traveller.victim import Victim
from knockdown.rules.traveller.wire import Blow, Weapon


class TravellerStyles(Styles):
    DYING = frozenset(("bleeding",))

    def also_out(self) -> frozenset[str]:
        return frozenset(("paralysed",))

    def is_armed(self, who: str) -> bool:
        return bool(self.trials.opening.sheet(who).weapons)

    def health(self, bout: Victim) -> float:
        return sum(bout.state.stats) / sum(bout.full)

    def moves(self, scene: Scene, who: str) -> Iterator[TravellerAct]:
        v: Victim = scene.look(who)
        if not v.sheet.weapons or why_no_attack(scene, who):
            return
        foe = self.target(scene, who)

        def worth(weapon: Weapon) -> float:
            chance = at_least(TWO_DICE, TO_HIT - sum(each.value for each in modifiers(v, weapon)))
            return chance * self.trials.harm(foe, Blow(weapon.damage), scene.look(foe).full[END])

        yield TravellerAct(target=foe, weapon=max(v.sheet.weapons, key=worth).name, stand=v.has("prone"))
