"""D6 in a whole fight: initiative, and the moves that `d6.attack` and `d6.initiative` also offer by themselves."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Literal

from knockdown.engine.errors import illegal
from knockdown.engine.names import counted
from knockdown.engine.tactics import Figure, Json, Move, Rank, Scene, Tactics
from knockdown.engine.words import Words
from knockdown.rules.d6 import controls, exchange
from knockdown.rules.d6.codes import code, read_code
from knockdown.rules.d6.exchange import D6Act, referee_for, tallies
from knockdown.rules.d6.initiative import MOST_CHALLENGES, Slot, climb
from knockdown.rules.d6.recovery import GetUp
from knockdown.rules.d6.referee import Referee


class D6Tactics(Tactics):
    ACT = D6Act
    SCORE = "dice"
    PURPOSES = Referee.PURPOSES
    PLAYERS = controls.PLAYERS
    VERBS = ("attack", "shoot", "hold", "step in", "challenge", "stand", "get up")
    TYPED = {
        "attack WHO [with WEAPON] [at WHERE] [short range] [2 actions]": "Or give skill 5D damage 4D difficulty 10",
        "hold": "Waits, and passes the turn",
        "stand": "Gets up, which costs no action",
        "WHO steps in": "A holder acts now",
        "WHO challenges [2]": "Tries to climb one slot, or two",
    }

    def initiative(self, scene: Scene, newcomers: Sequence[str]) -> dict[str, Rank]:
        """Those of one `group` share a roll, on their best code."""
        groups: dict[tuple[str, str], list[str]] = {}
        for who in newcomers:
            group = scene.sheet(who).group
            groups.setdefault((group, "") if group else ("", who), []).append(who)
        ranks: dict[str, Rank] = {}
        for (group, _), members in groups.items():
            best = max(members, key=lambda who: _codes(scene, who))
            pips, perception = _codes(scene, best)
            with referee_for(scene, best) as referee:
                total = referee.skill_roll("initiative", pips)
                referee.step("D6-I1", f"{group or scene.name(best)} rolls {total} on {code(pips)}.")
            ranks |= dict.fromkeys(members, (total, perception))
        return ranks

    def open_turn(self, scene: Scene, who: str) -> None:
        for other in scene.order:
            if tallies(scene, other).get("challenges"):
                scene.mark(other, challenges=0)
        if tallies(scene, who).get("holding"):
            with referee_for(scene, who) as referee:
                referee.step("D6-R5", f"{scene.name(who)} never stepped in, and has one ordinary turn.")
            scene.mark(who, owed=0)
        scene.mark(who, lingering=0, holding=False, declared=0, attacks=0)

    def close_turn(self, scene: Scene, who: str) -> None:
        marks = tallies(scene, who)
        if not marks.get("holding"):
            scene.mark(who, lingering=marks.get("owed"), owed=0)

    def act(self, scene: Scene, command: D6Act) -> None:
        who = command.who or scene.acting
        if who is None:
            raise illegal("Nobody can act.")
        if (why := _refusal(scene, who, command)) and not (command.overrule and command.action == "attack"):
            raise illegal(why)
        _ACTIONS[command.action](scene, who, command)

    def legal(self, scene: Scene) -> list[Move]:
        acting = str(scene.acting)
        moves = [] if _refusal(scene, acting, D6Act()) else list(exchange.attacks_open_to(scene, acting))
        for label, who, action, slots in _other_moves(scene):
            if not _refusal(scene, who, D6Act(action=action, slots=slots)):
                command = {"kind": "act", "action": action, "who": who} | ({"slots": 2} if slots > 1 else {})
                group = action if action in ("step_in", "stand") else "order"
                moves.append(Move(label, command, group=group, form="challenge" if action == "challenge" else ""))
        return moves

    def attacks_to_weigh(self, scene: Scene, target: str, situation: Json) -> Iterable[Move]:
        return controls.aimed(super().attacks_to_weigh(scene, target, situation), scene.look(target))

    def figure(self, scene: Scene, who: str) -> Figure:
        return controls.figure(scene.look(who))

    def read(self, scene: Scene, verb: str, words: Words, who: str | None = None) -> Json:
        if verb in ("attack", "shoot"):
            return exchange.read_attack(scene, words)
        command: Json = {"kind": "act", "action": "stand" if verb == "get up" else verb.replace(" ", "_")}
        if verb == "stand":
            words.take("up")
        if verb == "challenge" and words.take("2", "two", "twice"):
            command["slots"] = 2
        while verb == "challenge" and words.take("past", "and"):  # an ally who gives way
            command.setdefault("give_way", []).append(scene.find(words) or words.rest())
        if verb != "hold" and words:
            command["who"] = scene.find(words)
        return command


def _codes(scene: Scene, who: str) -> tuple[int, int]:
    """For initiative, and for breaking ties."""
    sheet = scene.sheet(who)
    if not sheet.perception:
        raise illegal(f"{scene.name(who)} needs a Perception for initiative.")
    perception = read_code(sheet.perception, "combatant.perception")
    return read_code(sheet.tactics, "combatant.tactics") if sheet.tactics else perception, perception


def _other_moves(
    scene: Scene,
) -> Iterator[tuple[str, str, Literal["stand", "hold", "step_in", "challenge"], Literal[1, 2]]]:
    yield "Get up", str(scene.acting), "stand", 1
    yield "Hold", str(scene.acting), "hold", 1
    for who in scene.order:
        if tallies(scene, who).get("holding"):
            yield f"{scene.name(who)} steps in", who, "step_in", 1
    queue = [str(scene.acting), *scene.still_to_act()]
    for ahead, who in pairwise(queue[: 1 + MOST_CHALLENGES]):
        yield f"{scene.name(who)} challenges {scene.name(ahead)}", who, "challenge", 1
        yield f"{scene.name(who)} challenges {scene.name(ahead)} and {scene.name(queue[0])}", who, "challenge", 2


def _refusal(scene: Scene, who: str, command: D6Act) -> str | None:
    name, marks, acting = scene.name(who), tallies(scene, who), scene.acting
    if not scene.can_act(who):
        return f"{name} is out of the fight."
    if command.action in ("attack", "hold", "stand") and who != acting:
        return f"It is not {name}'s turn."
    if command.action == "attack":
        return exchange.cannot_attack(scene, who)
    if command.action == "stand":
        return exchange.cannot_move(scene, who) if "prone" in scene.conditions(who) else f"{name} is not prone."
    if acting is None or tallies(scene, acting).get("attacks"):
        return f"{scene.name(acting)} has already acted this turn." if acting else "Nobody has a turn just now."
    if command.action == "step_in":
        return None if marks.get("holding") else f"{name} is not holding."
    return _cannot_challenge(scene, who, command) if command.action == "challenge" else None


def _cannot_challenge(scene: Scene, who: str, command: D6Act) -> str | None:
    queue, marks = [str(scene.acting), *scene.still_to_act()], tallies(scene, who)
    behind = queue.index(who) if who in queue else 0
    if not 1 <= behind <= MOST_CHALLENGES or marks.get("holding"):
        return "Only someone one or two slots behind the acting fighter, and yet to act, may challenge."
    if command.slots > behind or marks.get("challenges", 0) + command.slots > MOST_CHALLENGES:
        return f"{scene.name(who)} cannot challenge that many slots this turn."
    unknown = next(
        (each for each in queue[behind - command.slots : behind + 1] if not scene.sheet(each).perception), None
    )
    return f"{scene.name(unknown)} needs a Perception for a challenge." if unknown else None


def _stand(scene: Scene, who: str, _: D6Act) -> None:
    scene.resolve(who, [GetUp()])


def _hold(scene: Scene, who: str, _: D6Act) -> None:
    with referee_for(scene, who) as referee:
        referee.step("D6-I7", f"{scene.name(who)} holds.")
    scene.tell(f"{scene.name(who)} holds.")
    scene.mark(who, holding=True)
    scene.end_turn()


def _step_in(scene: Scene, who: str, _: D6Act) -> None:
    with referee_for(scene, who) as referee:
        referee.step("D6-R5", f"{scene.name(who)} steps in, and keeps this slot.")
    scene.tell(f"{scene.name(who)} steps in.")
    scene.mark(who, holding=False)
    scene.put_before(who, str(scene.acting))


def _challenge(scene: Scene, who: str, command: D6Act) -> None:
    queue = [str(scene.acting), *scene.still_to_act()]
    ahead = queue[: queue.index(who)][::-1][: command.slots]
    yielding = [scene.name(scene.known(each, "give_way")) for each in command.give_way]
    slots = {each: Slot(scene.name(each), code(_codes(scene, each)[0]), "", 0) for each in (who, *ahead)}
    slots[who].owed = tallies(scene, who).get("owed", 0)
    with referee_for(scene, who) as referee:
        passed = climb(referee, slots[who], [slots[each] for each in ahead], yielding)
    name, made = scene.name(who), tallies(scene, who).get("challenges", 0) + command.slots
    outcome = f"goes ahead of {scene.name(ahead[passed - 1])}" if passed else f"stays behind {scene.name(ahead[0])}"
    owes = f", and owes {counted(slots[who].owed, 'action')}" if slots[who].owed else ""
    scene.tell(f"{name} challenges and {outcome}{owes}.", f"{name} challenges and {outcome}.")
    scene.mark(who, owed=slots[who].owed, challenges=made)
    if passed:
        scene.put_before(who, ahead[passed - 1])


_ACTIONS = {
    "attack": exchange.attack_in_fight,
    "stand": _stand,
    "hold": _hold,
    "step_in": _step_in,
    "challenge": _challenge,
}
