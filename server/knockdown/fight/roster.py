"""Joining, leaving, and changes that the GM makes by hand."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from knockdown.engine.errors import OVER_LIMIT, invalid, quoted, unknown
from knockdown.engine.formats import whole
from knockdown.engine.limits import MAX_FIGHTERS
from knockdown.engine.names import label_of, listed
from knockdown.engine.reading import read
from knockdown.engine.tactics import Json
from knockdown.fight import turns
from knockdown.fight.cards import value_at
from knockdown.fight.game import Game
from knockdown.fight.naming import free_id, free_name
from knockdown.fight.scene import FightScene
from knockdown.fight.state import Fighter
from knockdown.fight.wire import Edit, Join, Leave

_STATUS_NEWS = {"fighting": "is back in the fight", "fled": "flees", "surrendered": "surrenders"}


def join(scene: FightScene, command: Join) -> None:
    fight = scene.fight
    if len(fight.fighters) + command.copies > MAX_FIGHTERS:
        raise invalid("who", f"a fight holds at most {MAX_FIGHTERS} fighters.", OVER_LIMIT)
    if command.copies == 1 and command.who in fight.fighters:
        raise invalid("who", f"{quoted(command.who)} is in the fight already.", word="duplicate")
    called = read(command.combatant, scene.game.ruleset.combatant, "combatant").name.strip() or command.who or "Fighter"
    newcomers = []
    for number in range(1, command.copies + 1):
        name = free_name(fight, called, numbered=command.copies > 1)
        who = command.who if command.who and command.copies == 1 else None
        who = who or free_id(fight, f"{command.who}-{number}" if command.who else name)
        scene.joined[who] = {**command.combatant, "name": name} if command.copies > 1 else command.combatant
        fight.fighters[who] = Fighter(name, command.side, scene.joined[who], {})
        fight.order.append(who)
        newcomers.append(who)
    scene.tell(f"{listed([scene.name(who) for who in newcomers])} join{'s' * (len(newcomers) == 1)}.")
    for who in newcomers:
        scene.check_sheet(who)
        scene.resolve(who, [])
    turns.admit(scene, newcomers)


def leave(scene: FightScene, command: Leave) -> None:
    fight, who = scene.fight, scene.known(command.who, "who")
    scene.tell(f"{scene.name(who)} leaves.")
    del fight.fighters[who]
    fight.order.remove(who)
    if not fight.order:
        fight.round, fight.acting, fight.arranged = 0, None, False
    elif who == fight.acting:
        turns.open_next(scene)


def edit(scene: FightScene, command: Edit) -> None:
    who = scene.known(command.who, "who")
    old, labels = scene[who], {each.id: each.label for each in scene.game.description.conditions}
    for field, names in (("add", command.add), ("remove", command.remove)):
        for index, name in enumerate(names):
            if name not in labels:
                raise unknown(f"{field}[{index}]", "condition", name, map(str, labels))
    before = scene.look(who)
    scene.change(who, combatant=changed_sheet(scene.game, old.combatant, command.combatant))
    sheet = scene.sheet(who)
    conditions = sorted({*sheet.conditions, *command.add}.difference(command.remove))
    name = free_name(scene.fight, sheet.name.strip() or who, but=who) if "name" in command.combatant else old.name
    side = old.side if command.side is None else command.side
    combatant = {**scene[who].combatant, "conditions": conditions}
    new = replace(old, name=name, side=side, status=command.status or old.status, combatant=combatant)
    scene.fight.fighters[who] = new

    seen = list(_seen_changes(old, new, labels))
    figures = list(changed_figures(scene.game, old.combatant, combatant, command.combatant))
    summary = f"{old.name} {listed(seen)}." if seen else ""
    scene.tell(" ".join(filter(None, [summary, f"{name}: {', '.join(figures)}." * bool(figures)])), summary)
    scene.check_sheet(who, before, typed="weapons" in command.combatant)  # a newcomer's may be from a file
    scene.resolve(who, [])
    if who == scene.acting and old.status == "fighting" and new.status != "fighting":
        turns.next_turn(scene)


def _seen_changes(old: Fighter, new: Fighter, labels: Mapping[Any, str]) -> Iterator[str]:
    before, after = old.combatant.get("conditions", ()), new.combatant["conditions"]
    if new.name != old.name:
        yield f"is now called {new.name}"
    if new.side != old.side:
        yield f"is now on the side of {new.side}" if new.side else "is now on no side"
    if new.status != old.status:
        yield _STATUS_NEWS[new.status]
    yield from (f"is now {labels.get(each, each).lower()}" for each in after if each not in before)
    yield from (f"is no longer {labels.get(each, each).lower()}" for each in before if each not in after)


def changed_figures(game: Game, old: Json, new: Json, changes: Json) -> Iterator[str]:
    """`HT 10 to 12`"""
    labels = {field.id: field.label for field in game.description.combatant}
    chosen = {field.id for field in game.description.combatant if field.choices}
    for name in (name for name in changes if name not in ("name", "conditions") and old.get(name) != new.get(name)):
        was, now, label = old.get(name), new.get(name), labels.get(name) or label_of(name)
        gauges = [(each[0], value_at(old, path), value_at(new, path)) for each in game.description.gauges
                  for path in each[1:] if path.startswith(f"{name}.")]  # fmt: skip
        if name in chosen:
            was, now = (label_of(each).lower() if isinstance(each, str) else each for each in (was, now))
        for part, before, after in gauges or [(label, was, now)]:
            if isinstance(after, int | float | str) and not isinstance(after, bool) and before != after:
                yield f"{part} {whole(after)}" if before is None else f"{part} {whole(before)} to {whole(after)}"
            elif before != after:
                yield f"{part} changed"


def with_value(sheet: Json, path: str, value: Any) -> Json:
    name, _, deeper = path.partition(".")
    return {**sheet, name: with_value(sheet.get(name) or {}, deeper, value) if deeper else value}


def changed_sheet(game: Game, old: Json, changes: Json, same_wounds: bool = False) -> Json:
    """When a maximum changes, the unhurt stay at full. The hurt keep their figure, or with `same_wounds` their loss."""
    new = {name: value for name, value in {**old, **changes}.items() if value is not None}
    for _, path, most in (gauge for gauge in game.description.gauges if len(gauge) == 3):
        now, was, limit = value_at(old, path), value_at(old, most), value_at(new, most)
        if all(type(each) is int for each in (now, was, limit)) and was != limit and value_at(new, path) == now:
            moved = same_wounds or now == was
            if path.partition(".")[0] not in changes:
                new = with_value(new, path, now + limit - was if moved else min(now, limit))
    return game.ruleset.cards.after_change(old, new)
