"""Bodies and their parts. The rules care only for a part's role, so a foreleg is a leg and a brain is a skull."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from msgspec import Struct
from msgspec.structs import force_setattr

from knockdown.engine.errors import invalid, quoted, unknown
from knockdown.engine.limits import MAX_NAME
from knockdown.engine.names import Vocabulary, fold, plain
from knockdown.rules.gurps.wire import Part


class Place(Struct, frozen=True, gc=False):
    id: str
    role: str
    side: str | None = None
    label: str = ""

    def __post_init__(self) -> None:
        force_setattr(self, "label", self.id.replace("_", " "))

    def on(self, side: str) -> "Place":
        return Place(f"{side}_{self.id}", self.role, side)


# id: (role, other spellings). The translations are the Game Aid's labels.
_PARTS = {
    "skull": (
        "skull",
        "brain",
        "Schädel",
        "Crâne",
        "Crânio",
        "Cráneo",
        "Череп",
        "Gehirn",
        "Cerveau",
        "Cérebro",
        "Мозг",
    ),
    "face": (
        "face",
        "nose",
        "jaw",
        "mouth",
        "cheek",
        "ear",
        "ears",
        "chin",
        "Gesicht",
        "Visage",
        "Rosto",
        "Cara",
        "Лицо",
    ),
    "eye": ("eye", "eyes", "Auge", "Augen", "Œil", "Yeux", "Olho", "Olhos", "Ojo", "Ojos", "Глаз", "Глаза"),
    "neck": ("neck", "throat", "Nacken", "Cou", "Pescoço", "Cuello", "Шея"),
    "torso": (
        "torso",
        "chest",
        "body",
        "abdomen",
        "stomach",
        "belly",
        "gut",
        "back",
        "ribs",
        "Rumpf",
        "Torse",
        "Tronco",
        "Торс",
    ),
    "vitals": ("vitals", "vital", "heart", "Vitals, Heart", "lebensw. Organe", "Órg. Vitais", "Vitales", "ЖВО"),
    "groin": ("groin", "crotch", "Leiste", "Aine", "Virilha", "Ingle", "Пах"),
    "arm": ("arm", "arms", "elbow", "shoulder", "forearm", "upper arm", "Bras", "Braço", "Brazo", "Рука"),
    "leg": ("leg", "legs", "knee", "thigh", "shin", "calf", "Bein", "Jambe", "Perna", "Pierna", "Нога"),
    "hand": ("hand", "hands", "wrist", "finger", "fingers", "Main", "Mão", "Mano", "Кисть"),
    "foot": (
        "foot",
        "feet",
        "ankle",
        "toe",
        "toes",
        "heel",
        "forefeet",
        "hindfeet",
        "Fuß",
        "Pied",
        "Pé",
        "Pie",
        "Ступня",
    ),
    "foreleg": ("leg", "forelegs", "Vorderlauf", "Patte Avant", "Perna Dianteira", "Pata Delantera", "Перед. нога"),
    "mid_leg": ("leg", "midlegs"),
    "hind_leg": ("leg", "hindlegs"),
    "wing": ("wing", "wings", "Flügel", "Aile", "Asa", "Ala", "Крыло"),
    "tail": ("tail", "Schwanz", "Queue", "Cauda", "Cola", "Хвост"),
    "fin": ("fin", "fins", "Flosse", "Nageoire", "Nadadeira", "Aleta", "Плавник"),
    "limb": ("limb",),
    "extremity": ("extremity",),
    "large_area": ("large_area",),
    "random": ("random",),
}
_SIDES = {
    "right": "right r rechter rechtes rechte droit droite dir direito direita derecho derecha правая правый",
    "left": "left l linker linkes linke gauche esq esquerdo esquerda izquierdo izquierda левая левый",
}
PAIRED = frozenset(("eye", "arm", "leg", "hand", "foot", "wing", "fin"))
LIMBS = frozenset(("arm", "leg", "wing", "limb"))
EXTREMITIES = frozenset(("hand", "foot", "tail", "fin", "extremity"))


def _spelled_parts() -> Iterator[tuple[Place, list[str]]]:
    """Each part with its spellings, and each side of a paired one, the side's word before or after."""
    for name, (role, *others) in _PARTS.items():
        place = Place(name, role)
        yield place, others
        for side, words in _SIDES.items() if role in PAIRED else ():
            pairs = product(words.split(), (name, *others))
            yield place.on(side), [text for word, part in pairs for text in (word + part, part + word)]


PLACES = {place.id: place for place, _ in _spelled_parts()}
LOCATIONS = Vocabulary("location", {place.id: spellings for place, spellings in _spelled_parts()})
TORSO = PLACES["torso"]
_NUMBERED = re.compile(r"[0-9*]+(?:-[0-9]+)?")  # the Game Aid's `Arm 1-2` and `Torso*`


_SUBPARTS = {"chest": "chest", "nose": "nose", "jaw": "jaw"} | dict.fromkeys(
    ("abdomen", "stomach", "belly", "gut"), "abdomen"
)


def subpart(text: str) -> str:
    """A name that counts as the torso or the face, but may have armor of its own. Empty for any other."""
    return _SUBPARTS.get(fold(text), "")


def find_place(text: str) -> Place | None:
    name = LOCATIONS.find(text) or LOCATIONS.find(_NUMBERED.sub("", text[:MAX_NAME]))
    return PLACES[name] if name else None


class Body(Struct, frozen=True, gc=False):
    table: dict[int, Place]  # 3d -> part
    arms: int = 2
    legs: int = 2
    own: dict[str, Place] | None = None  # a custom body's parts, by folded name
    roleless: tuple[Place, ...] = ()  # those of them that count as torso for want of a role


def _plan(rows: str, arms: int, legs: int) -> Body:
    """Each row is the highest roll of its range, then the part."""
    table: dict[int, Place] = {}
    for highest, name in (row.split() for row in rows.split(",")):
        table.update(dict.fromkeys(range(3 + len(table), int(highest) + 1), PLACES[name]))
    return Body(table, arms, legs)


# B552-554
PLANS = {
    "humanoid": _plan(
        "4 skull, 5 face, 7 right_leg, 8 right_arm, 10 torso, 11 groin, 12 left_arm, "
        "14 left_leg, 15 hand, 16 foot, 18 neck",
        2,
        2,
    ),
    "quadruped": _plan("4 skull, 5 face, 6 neck, 8 foreleg, 11 torso, 12 groin, 14 hind_leg, 16 foot, 18 tail", 0, 4),
    "winged_quadruped": _plan(
        "4 skull, 5 face, 6 neck, 8 foreleg, 11 torso, 12 wing, 14 hind_leg, 16 foot, 18 tail", 0, 4
    ),
    "hexapod": _plan(
        "4 skull, 5 neck, 6 face, 8 foreleg, 10 torso, 11 mid_leg, 12 groin, 14 hind_leg, 16 foot, 18 mid_leg", 0, 6
    ),
    "winged_hexapod": _plan(
        "4 skull, 5 neck, 6 face, 8 foreleg, 10 torso, 11 mid_leg, 12 wing, 14 hind_leg, 16 mid_leg, 18 foot", 0, 6
    ),
    "centaur": _plan("4 skull, 5 neck, 6 face, 8 foreleg, 11 torso, 12 groin, 14 hind_leg, 16 arm, 18 extremity", 2, 4),
    "avian": _plan("4 skull, 5 face, 6 neck, 8 wing, 11 torso, 12 groin, 14 leg, 16 foot, 18 tail", 0, 2),
    "vermiform": _plan("4 skull, 5 face, 8 neck, 18 torso", 0, 0),
    "winged_vermiform": _plan("4 skull, 5 face, 8 neck, 14 torso, 18 wing", 0, 0),
    "snakeman": _plan("4 skull, 5 face, 6 neck, 8 right_arm, 12 torso, 14 left_arm, 16 torso, 18 hand", 2, 0),
    "octopod": _plan("4 skull, 5 face, 6 neck, 8 arm, 12 torso, 18 arm", 8, 0),
    "squid": _plan("4 skull, 5 face, 6 neck, 8 arm, 12 torso, 16 extremity, 18 torso", 2, 0),
    "cancroid": _plan("4 skull, 5 face, 6 neck, 8 arm, 12 torso, 16 leg, 18 foot", 2, 8),
    "scorpion": _plan("4 skull, 5 face, 6 neck, 8 arm, 11 torso, 12 tail, 16 leg, 18 foot", 2, 8),
    "ichthyoid": _plan("4 skull, 5 face, 6 fin, 12 torso, 16 fin, 18 tail", 0, 0),
    "arachnoid": _plan("4 skull, 5 neck, 6 face, 8 leg, 11 torso, 12 groin, 18 leg", 0, 8),
}
PLAN_NAMES = Vocabulary(
    "body",
    {
        **{name: (" ".join(reversed(name.split("_"))),) for name in PLANS},
        "humanoid": ("humanoid expanded", "winged humanoid"),
        "snakeman": ("snakemen",),
    },
)


def read_body(body: str | tuple[Part, ...]) -> Body:
    if isinstance(body, str):
        return PLANS.get(body) or PLANS[PLAN_NAMES.read(body, "combatant.body")]
    return _own_body(body)


@lru_cache(maxsize=32)
def _own_body(parts: tuple[Part, ...]) -> Body:
    own: dict[str, Place] = {}
    table: dict[int, Place] = {}
    roleless = []
    roles = Counter(place.role for name in {fold(part.name) for part in parts} if (place := find_place(name)))
    for index, part in enumerate(parts):
        known, role = find_place(part.name), find_place(part.role) if part.role else None
        if part.role and not role:
            raise unknown(f"combatant.body[{index}].role", "role", part.role, _PARTS)
        # A known name is more exact than a role: GCS calls a wing a limb, and both arms "arm".
        place = known or Place("_".join(plain(part.name).split()) or "part", (role or TORSO).role)
        if known and subpart(part.name) and roles[known.role] > 1:
            place = Place(subpart(part.name), known.role)
        own[fold(part.name)] = place = TORSO if place.role in ("random", "large_area") else place
        if not known and not role and len(parts) > 1:
            roleless.append(place)
        table.update(dict.fromkeys(_rolls(part.roll, f"combatant.body[{index}].roll"), place))
    if len(own) == 1:
        table = dict.fromkeys(range(3, 19), next(iter(own.values())))
    if "chest" in own and own["chest"].id == "chest":
        own.setdefault("torso", own["chest"])
    like = next((plan for plan in PLANS.values() if _shape(plan.table) == _shape(table)), PLANS["humanoid"])
    return Body(table, like.arms, like.legs, own, tuple(roleless))


def _shape(table: dict[int, Place]) -> dict[int, str]:
    return {roll: place.role for roll, place in table.items()}


def _rolls(text: str | None, field: str) -> list[int]:
    """`9-10`, `8 & 12`, or `-` for a part that can only be aimed at."""
    ranges = plain(text or "")
    if not re.fullmatch(r"[0-9 ,&-]*", ranges):
        raise invalid(field, f"cannot read {quoted(text)}. Write it like '9-10'.")
    pairs = re.findall(r"([0-9]{1,2})(?: ?- ?([0-9]{1,2}))?", ranges)
    return [roll for low, high in pairs for roll in range(int(low), int(high or low) + 1) if 3 <= roll <= 18]


def parts_of(body: Body) -> list[str]:
    """For forms, head to foot."""
    places = {PLACES["eye"], PLACES["vitals"], *body.table.values()}
    sided = {place.on(side) if place.role in ("hand", "foot") else place for place in places for side in _SIDES}
    return [name for name, place in PLACES.items() if place in sided]


def all_parts() -> list[str]:
    return list(dict.fromkeys(name for plan in PLANS.values() for name in parts_of(plan)))
