"""What lies between a blow and a part: the sheet's DR, the layers that make it up, and cover."""

from operator import attrgetter

from knockdown.engine.dice import ONE_DIE
from knockdown.engine.keeping import kept, nothing
from knockdown.engine.names import fold
from knockdown.rules.gurps.body import PLACES, TORSO, Place, find_place, subpart
from knockdown.rules.gurps.fighter import Fighter
from knockdown.rules.gurps.injury.layers import Layer, against, layers_at
from knockdown.rules.gurps.injury.location import read_place
from knockdown.rules.gurps.injury.threat import Threat

SKULL_DR = 2


@kept(nothing)
def _sheet_dr(fighter: Fighter, kind: str | None) -> dict[str, int]:
    """The sheet's DR against this type, by the id of the part."""
    dr = fighter.sheet.dr or 0
    if isinstance(dr, int):
        return {"all": dr}
    table: dict[str, int] = {}
    for name, value in dr.items():
        field = f"combatant.dr.{name}"
        part, figure = (
            "all" if fold(name) == "all" else read_place(fighter, name, field).id,
            against(value, kind, field),
        )
        table[subpart(name) or part] = figure
        if subpart(name) == "chest":  # the torso's, unless that has a figure of its own
            table.setdefault("torso", figure)
    return table


def _at(table: dict[str, int], place: Place, spelled: str = "") -> int:
    """A sheet may list `Hand` for either hand, or `Right Arm` when the blow names only an arm."""
    unsided = place.id.removeprefix(f"{place.side}_")
    beneath = "torso" if place.role == "vitals" else place.role
    for name in (
        subpart(spelled),
        place.id,
        unsided,
        place.role,
        beneath,
        *(() if place.side else (f"right_{unsided}", f"left_{unsided}")),
    ):
        if name in table:
            return table[name]
    if "all" not in table and not place.side:  # a blow to a `leg`, on a sheet that lists forelegs
        alike = [dr for name, dr in table.items() if name in PLACES and PLACES[name].role == place.role]
        if alike:
            return min(alike)
    return table.get("all", 0) + (SKULL_DR if place.role == "skull" else 0)


def _as_spelled(threat: Threat, place: Place) -> str:
    """What the blow called the place, if it landed where it was aimed."""
    spelled = threat.blow.location
    return spelled if spelled != place.id and subpart(spelled) and find_place(spelled) == place else ""


def dr_at(fighter: Fighter, threat: Threat, place: Place) -> int:
    if threat.blow.dr is not None:
        return threat.blow.dr
    sheet = fighter.sheet
    if not isinstance(sheet.dr, dict) and not sheet.armor and place.role not in ("skull", "large_area"):
        return sheet.dr or 0
    table = _sheet_dr(fighter, threat.type)

    def at(part: Place, spelled: str = "") -> int:
        """The sheet's total stands. Only without one are the layers added up."""
        layers = (
            layers_at(fighter, threat.type, part, spelled) if fighter.sheet.dr is None and fighter.sheet.armor else ()
        )
        return _at(table, part, spelled) + sum(layer.new for layer in layers)

    if place.role != "large_area":
        if place.role == "skull" and "skull" not in table:
            fighter.step("dr.skull", f"The skull adds DR {SKULL_DR} of its own.")
        return at(place, _as_spelled(threat, place))
    exposed = [read_place(fighter, name, fighter.field(f"exposed[{i}]")) for i, name in enumerate(threat.blow.exposed)]
    torso = at(TORSO)
    weakest = min((at(part) for part in exposed or set(fighter.body.table.values())), default=torso)
    dr = (torso + weakest + 1) // 2
    fighter.step(
        "location.large-area", f"Large area: the mean of torso DR {torso} and the weakest exposed, {weakest}, is {dr}."
    )
    return dr


def torso_dr(fighter: Fighter) -> int:
    layers = layers_at(fighter, "pi", TORSO) if fighter.sheet.dr is None else ()
    return _at(_sheet_dr(fighter, "pi"), TORSO) + sum(layer.dr for layer in layers)


def present_dr(fighter: Fighter, place: Place, kind: str) -> int:
    """Less what has been worn away."""
    layers = layers_at(fighter, kind, place)
    listed = _at(_sheet_dr(fighter, kind), place) + sum(layer.new for layer in layers if fighter.sheet.dr is None)
    return max(0, listed - sum(layer.new - layer.dr for layer in layers))


def cover_at(fighter: Fighter, threat: Threat, place: Place) -> int:
    blow = threat.blow

    def is_among(names: tuple[str, ...], field: str) -> bool:
        parts = (read_place(fighter, name, fighter.field(f"{field}[{index}]")) for index, name in enumerate(names))
        return any(part.id in (place.id, place.role) for part in parts)

    if is_among(blow.uncovered, "uncovered") or (
        is_among(blow.half_covered, "half_covered") and _misses_cover(fighter.roll("cover", ONE_DIE, _misses_cover))
    ):
        fighter.step("cover.choice", f"The hit on the {place.label} misses the cover.")
        return 0
    fighter.step("cover.dr", f"The cover adds DR {blow.cover_dr}.")
    return blow.cover_dr


def _misses_cover(die: int) -> bool:
    return die <= 3


@kept(attrgetter("worn"))
def worn_at(fighter: Fighter, threat: Threat, place: Place) -> list[Layer]:
    """A blow that brings its own DR meets no layers."""
    if threat.blow.dr is not None or threat.explosion == "inside":
        return []
    if place.role == "large_area":
        return layers_at(fighter, threat.type, TORSO)
    return layers_at(fighter, threat.type, place, _as_spelled(threat, place))
