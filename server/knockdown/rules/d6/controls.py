"""How a client lays out the legal moves, and the body that they are aimed at."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from knockdown.engine.describe import Entry, MoveForm, MoveGroup, Moves, fields_named
from knockdown.engine.names import label_of
from knockdown.engine.players import Players
from knockdown.engine.tactics import BodyPart, Figure, Move
from knockdown.rules.d6.attack import aim_cost
from knockdown.rules.d6.blow import armor_at
from knockdown.rules.d6.codes import PIPS, code, read_code
from knockdown.rules.d6.exchange import D6Act
from knockdown.rules.d6.locations import PAIRED, TYPES
from knockdown.rules.d6.victim import Victim
from knockdown.rules.d6.written import read_location

PLAYERS = Players(
    fields=frozenset(("who", "action", "target", "weapon", "range", "distance", "aim", "slit", "actions", "slots")),
    opposed=frozenset(("attack",)),
)
DAMAGE_TYPES = [Entry(name, label_of(name)) for name in TYPES.names]
_LIMBS = [f"{side}_{part}" for part in ("arm", "hand", "leg", "foot") for side in ("right", "left")]
_SPOTS = {"brain": "skull", "head": "face"} | {name: name for name in ("eye", "neck", "torso", "vitals", *_LIMBS)}


def _attack(name: str, fields: str, main: str) -> MoveForm:
    fields = f"facing slit penalty {fields} type form"
    return MoveForm(name, fields_named(D6Act, fields, f"{main} actions", damage_types=DAMAGE_TYPES), location="aim")


MOVES = Moves(
    groups=[
        MoveGroup("again", "Again"),
        MoveGroup("step_in", "Step in"),
        MoveGroup("stand", "Get up"),
        MoveGroup("attack", "Attack", "Attack"),
        MoveGroup("order", "Hold or challenge", "Hold or challenge"),
    ],
    forms=[
        _attack("melee", "difficulty skill damage", ""),
        _attack("ranged", "distance difficulty skill damage", "range"),
        _attack("unlisted", "", "skill damage range difficulty"),
        MoveForm("challenge", fields_named(D6Act, "give_way", damage_types=[])),
    ],
    unlisted=Move("Unlisted attack", {"kind": "act", "action": "attack"}, form="unlisted"),
    for_players=sorted(PLAYERS.fields),
)


def figure(v: Victim) -> Figure:
    crippled = {each.part for each in v.standing().crippled}

    def part(name: str) -> BodyPart:
        aim, side = read_location(name, "location")
        where = f"{'near' if side == v.sheet.weapon_side else 'far'}_{aim}" if aim in PAIRED else aim
        physical, energy = (code(armor_at(v, where, physical)).removeprefix("0D") for physical in (True, False))
        return BodyPart(
            id=name,
            label=label_of(name),
            spot=_SPOTS.get(name, ""),
            cost=f"-{aim_cost(aim)}D" if aim_cost(aim) else "",
            armor=physical if physical == energy else f"{physical or 0}/{energy or 0}",
            crippled=bool(crippled & ({"left_eye", "right_eye"} if name == "eye" else {name, where})),
        )

    names = (*_SPOTS, "nose", "jaw", "heart", "kidneys")
    return Figure([*map(part, names), BodyPart("random", "Random", "random")], "random")


def aimed(attacks: Iterable[Move], foe: Victim) -> Iterator[Move]:
    """Each as it is, and at every part that leaves it a die."""
    parts = [part for part in figure(foe).parts if part.id != "random"]
    for move in attacks:
        yield replace(move, label=f"{move.label}, at a random location")
        for part in parts:
            pips = read_code(str(move.score), "skill") - PIPS * aim_cost(read_location(part.id, "aim")[0])
            if pips >= PIPS:
                label = f"{move.label}, at the {part.label.lower()}"
                yield replace(move, label=label, command={**move.command, "aim": part.id}, score=code(pips))
