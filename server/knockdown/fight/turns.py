"""Whose turn it is. Each fighter remembers the last round they went in, so no change of order costs or gives a turn."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from knockdown.engine.errors import illegal, invalid
from knockdown.engine.names import listed
from knockdown.engine.wire import RoundEnd
from knockdown.fight.wire import End, Reorder, Start

if TYPE_CHECKING:
    from knockdown.fight.scene import FightScene


def must_have_started(scene: "FightScene") -> None:
    if not scene.fight.round:
        raise illegal("The fight has not started yet.")


def start(scene: "FightScene", command: Start) -> None:
    fight = scene.fight
    if fight.round:
        raise illegal("The fight has already started.")
    if not any(map(scene.can_act, fight.order)):
        raise illegal("Nobody here can fight." if fight.order else "Nobody has joined the fight yet.")
    if command.order is not None:
        fight.order, fight.arranged = _whole_order(scene, command.order), True
    if not fight.arranged:
        _roll_initiative(scene, [who for who in fight.fighters if "dead" not in scene.conditions(who)])
        fight.order = sorted(fight.fighters, key=scene.rank, reverse=True)
    fight.round = 1
    scene.tell(f"The fight starts: {', '.join(scene.name(who) for who in fight.order if scene.can_act(who))}.")
    open_next(scene)


def _roll_initiative(scene: "FightScene", newcomers: Sequence[str]) -> None:
    for who, rank in scene.game.tactics.initiative(scene, newcomers).items():
        scene.change(who, rank=rank)


def admit(scene: "FightScene", newcomers: Sequence[str]) -> None:
    """Latecomers take the place that initiative gives them. If it has gone by, they wait for the next round."""
    fight = scene.fight
    if not fight.round or fight.arranged:
        return
    _roll_initiative(scene, newcomers)
    fight.order = [who for who in fight.order if who not in newcomers]
    for who in newcomers:
        slower = (index for index, other in enumerate(fight.order) if scene.rank(other) < scene.rank(who))
        place = next(slower, len(fight.order))
        if fight.acting in fight.order[place:]:
            scene.change(who, went=fight.round)
        fight.order.insert(place, who)


def next_turn(scene: "FightScene", _: object = None) -> None:
    must_have_started(scene)
    if scene.acting is not None:
        scene.game.tactics.close_turn(scene, scene.acting)
    open_next(scene)


def open_next(scene: "FightScene") -> None:
    """Passes over the fallen, for whom the turn still goes by. With nobody to act, it stops as the new round begins."""
    fight = scene.fight
    fight.acting = None
    if _open_in_this_round(scene):
        return
    for who in fight.order:
        if "dead" not in scene.conditions(who):
            scene.resolve(who, [RoundEnd()])
    fight.round += 1
    scene.tell(f"Round {fight.round}.")
    if not any(map(scene.can_act, fight.order)) or not _open_in_this_round(scene):
        scene.tell("Nobody can act.")


def _open_in_this_round(scene: "FightScene") -> bool:
    fight = scene.fight
    for who in fight.order:
        if fight.fighters[who].went >= fight.round:
            continue
        if scene.can_act(who):
            _open(scene, who)
            return True
        scene.change(who, went=scene.fight.round)
        if "dead" not in scene.conditions(who):
            scene.resolve(who, scene.game.tactics.PASSED_TURN)
    return False


def _open(scene: "FightScene", who: str) -> None:
    scene.fight.acting = who
    scene.change(who, went=scene.fight.round)
    scene.tell(f"{scene.name(who)}'s turn.")
    scene.game.tactics.open_turn(scene, who)


def put_before(scene: "FightScene", who: str, other: str) -> None:
    order = scene.fight.order
    order.remove(who)
    order.insert(order.index(other), who)
    if other == scene.acting:
        scene.change(other, went=scene.fight.round - 1)
        _open(scene, who)


def reorder(scene: "FightScene", command: Reorder) -> None:
    fight = scene.fight
    if command.order is not None and not (command.who or command.before or command.after):
        fight.order = _whole_order(scene, command.order)
    elif command.order is None and command.who and bool(command.before) != bool(command.after):
        who = scene.known(command.who, "who")
        other = scene.known(command.before or command.after or "", "before" if command.before else "after")
        if who != other:
            fight.order.remove(who)
            fight.order.insert(fight.order.index(other) + bool(command.after), who)
    else:
        raise invalid("order", "give the whole `order`, or `who` with one of `before` and `after`.")
    fight.arranged |= not fight.round
    scene.tell(f"The order is now {listed([scene.name(who) for who in fight.order])}.")


def _whole_order(scene: "FightScene", order: Sequence[str]) -> list[str]:
    for index, who in enumerate(order):
        scene.known(who, f"order[{index}]")
    if missing := [scene.name(who) for who in scene.order if who not in order]:
        raise invalid("order", f"it leaves out {listed(missing)}.")
    if len(order) > len(scene.order):
        raise invalid("order", "it names someone twice.")
    return list(order)


def end(scene: "FightScene", _: End) -> None:
    fight = scene.fight
    must_have_started(scene)
    scene.tell("The fight ends.")
    for who in fight.order:
        scene.resolve(who, [scene.game.tactics.FIGHT_END])
        scene.change(who, went=0, rank=(), marks={})
    fight.round, fight.acting, fight.arranged = 0, None, False
