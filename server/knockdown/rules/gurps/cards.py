"""A GURPS fighter's card and sheet."""

from collections.abc import Iterator, Mapping
from operator import attrgetter

from msgspec.structs import replace

from knockdown.engine.cards import Cards, Row, Section, refusal_of
from knockdown.engine.errors import KnockdownError, invalid, quoted
from knockdown.engine.names import counted
from knockdown.engine.reading import read
from knockdown.engine.tactics import Json, Scene
from knockdown.rules.gurps.body import TORSO
from knockdown.rules.gurps.combat import gear, maneuvers, scores
from knockdown.rules.gurps.combat.weapons import FIGURES, Mode, read_mode
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.injury import armor, layers
from knockdown.rules.gurps.wire import Armor, Combatant, Dr, Trait

KINDS = {"flexible": "flexible", "ablative": "ablative", "semi_ablative": "semi-ablative", "natural": "natural"}
HANDS = {"right": "right hand", "left": "left hand", "both": "both hands"}
ALWAYS_DEFENDS = 4  # a defense roll of this or less succeeds whatever the score (B374)
_shots = attrgetter("shots")


class GurpsCards(Cards):
    def tags(self, scene: Scene, who: str) -> list[str]:
        fighter: Fighter = scene.look(who)
        if fighter.is_out():
            return []
        stance, effects = fighter.state.stance, scene.effects(who)
        tags = [f"Shock -{effects['shock']}"] if effects.get("shock") else []
        if fighter.state.guard_down:
            tags.append(f"Just recovered: defends at {effects['defense']}")
        scores = [score for score in map(effects.get, ("dodge", "parry", "block")) if score is not None]
        if scores and max(scores) < ALWAYS_DEFENDS:
            tags.append("Defends only on a 3 or 4")
        if stance and stance.maneuver in maneuvers.LABELS:
            tags.append(maneuvers.label_of(stance.maneuver, stance.option))
        if fighter.state.gear or any(map(_shots, fighter.sheet.weapons)):
            tags += _weapon_tags(fighter)
        for item in fighter.state.held:
            if not item.ready:
                tags.append(f"{item.name}: not ready")
        return tags

    def sections(self, bout: Fighter) -> Iterator[Section]:
        sheet = bout.sheet
        yield Section("In hand", [(item.name, HANDS.get(item.hand or "", "")) for item in bout.state.held])
        yield Section("Armor", [*dr_rows(sheet), *map(layer_row, sheet.armor)])
        yield Section("Skills", [(name, str(level)) for name, level in sorted((sheet.skills or {}).items())])
        yield Section("Traits", [(trait_label(trait), "") for trait in sheet.traits])

    def faults(self, bout: Fighter) -> Iterator[KnockdownError]:
        yield from refusal_of(armor.torso_dr, bout)
        for index, piece in enumerate(bout.sheet.armor):
            yield from refusal_of(layers.against, piece.dr, None, f"combatant.armor[{index}].dr")
        yield from refusal_of(layers.layers_at, bout, None, TORSO)

    def gaps(self, bout: Fighter) -> Iterator[KnockdownError]:
        for index, mode in enumerate(map(read_mode, bout.sheet.weapons)):
            for name, problem in _weapon_gaps(bout, mode):
                yield invalid(f"combatant.weapons[{index}].{name}", problem)

    def unhurt(self, bout: Fighter) -> Combatant:
        sheet, kit = bout.sheet, gear.gear_of(bout)
        lost = [
            item
            for item in gear.ready_from_the_start(sheet)
            if gear.key_of(item.name) in (*kit.dropped, *kit.broken) or (item.kind == "shield" and kit.dropped)
        ]
        held = {item.kind in gear.SHIELDS or item.name: replace(item, ready=True) for item in (*lost, *bout.state.held)}
        return replace(sheet, hp=None, fp=None, held=None if sheet.held is None else tuple(held.values()))

    def after_change(self, old: Json, new: Json) -> Json:
        """A weapon that is renamed stays in hand, and one that is struck off leaves it."""
        if old.get("weapons") == new.get("weapons") or not new.get("held") or old.get("held") != new["held"]:
            return new
        were, are = ([each.name for each in read(sheet, Combatant, "combatant").weapons] for sheet in (old, new))
        renamed = {was: now for was, now in zip(were, are, strict=False) if was not in are and now not in were}
        held = ({**item, "name": renamed.get(item["name"], item["name"])} for item in new["held"])
        return {**new, "held": [item for item in held if item["name"] in are or item["name"] not in were]}


def _weapon_tags(fighter: Fighter) -> Iterator[str]:
    kit, tags = gear.gear_of(fighter), dict[str, str]()
    for mode in scores.modes_of(fighter):
        is_held = not fighter.sheet.tracks_held or gear.item_for(fighter, mode)
        if mode.key in kit.broken:
            tags[mode.key] = f"{mode.weapon.name}: broken"
        elif not is_held and mode.key in kit.dropped:
            tags[mode.key] = f"{mode.weapon.name}: dropped"
        elif is_held and (left := gear.shots_left(fighter, mode)) is not None:
            tags.setdefault(mode.key, f"{mode.weapon.name}: {counted(left, 'shot') if left else 'empty'}")
    yield from tags.values()


def _weapon_gaps(fighter: Fighter, mode: Mode) -> Iterator[tuple[str, str]]:
    weapon = mode.weapon
    if scores.level_with(fighter, mode) is None:
        unknown = f"{quoted(weapon.skill)} is neither a level nor a skill on the sheet." if weapon.skill else "missing."
        yield "skill", f"{unknown} Give a level, such as 12."
    for name in mode.unread:
        yield name, f"cannot read {quoted(getattr(weapon, name))}. Write it like {FIGURES[name]}."
    if mode.damage is None and "damage" not in mode.unread:
        yield "damage", f"missing. Write it like {FIGURES['damage']}."
    elif mode.damage and mode.damage.from_st and not weapon.rated_st and fighter.sheet.st is None:
        yield "damage", f"{quoted(weapon.damage)} needs an ST. Give one, or write the dice, such as '1d+2 cut'."
    if mode.range and mode.range.times_st and not weapon.rated_st and fighter.sheet.st is None:
        yield "range", f"{quoted(weapon.range)} needs an ST. Give one, or write the yards."


def trait_label(trait: Trait) -> str:
    level = f"{trait.level:g}" if trait.level else ""
    return " ".join(filter(None, [trait.name, level, trait.notes and f"({trait.notes})"]))


def _dr(dr: Dr) -> str:
    return f"DR {dr}" if isinstance(dr, int) else "DR " + " / ".join(f"{total} {kind}" for kind, total in dr.items())


def dr_rows(sheet: Combatant) -> list[Row]:
    """Parts that are alike share a row."""
    totals: Mapping[str, Dr] = {"all over": sheet.dr} if isinstance(sheet.dr, int) else sheet.dr or {}
    alike: dict[str, list[str]] = {}
    for part, dr in totals.items():
        alike.setdefault(_dr(dr), []).append(part.replace("_", " "))
    return [(figure, ", ".join(parts)) for figure, parts in alike.items()]


def layer_row(piece: Armor) -> Row:
    kinds = [label for flag, label in KINDS.items() if getattr(piece, flag)]
    kinds += [f"Hardened {piece.hardened}"] if piece.hardened else []
    where = ", ".join(piece.locations).replace("_", " ") or "all over"
    return piece.name, f"{', '.join([_dr(piece.dr), *kinds])}; {where}"
