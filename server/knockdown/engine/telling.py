"""What happened to a combatant, in a sentence."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from knockdown.engine.bout import Bout, Condition
from knockdown.engine.names import listed
from knockdown.engine.wire import Roll

MOST_FACTS = 12  # the steps have the rest
MOST_IN_A_SENTENCE = 5


class Told(NamedTuple):
    """`line` is for the GM. `summary` is what an onlooker would see, with no numbers. Either is empty if nothing."""

    line: str
    summary: str


def tell(bout: Bout[Any], name: str, before: Sequence[str], rolls: Sequence[Roll]) -> Told:
    """`before` are the conditions that the combatant came with."""
    after = bout.state.conditions
    gained: list[Condition] = []
    lost: list[Condition] = []
    if (after or before) and list(after) != before:
        outcome = bout.outcome()
        # In the ruleset's order: stunned, and then prone. What ends with a death or a knockout is no recovery.
        changed = set(after).symmetric_difference(before).difference(bout.already_told)
        for key in [key for key in bout.CONDITIONS if key in changed]:
            condition = bout.CONDITIONS[key]
            if key in after:
                gained.append(condition)
            elif outcome != "dead":
                lost += [] if outcome == "unconscious" and condition.ends_with_knockout else [condition]
    tidied = len(after) < len(before) and not (gained or lost)
    facts = _facts(bout, gained, lost, rolls) or ([_as_now(bout)] if tidied else [])
    news = _news(bout, gained, lost, bool(rolls))
    looks = bout.looks() if facts or news else None
    return Told(_sentences(name, facts or news), _sentences(name, [looks] if looks else news))


def _as_now(bout: Bout[Any]) -> str:
    return bout.looks() or f"is {bout.outcome()}"


def _news(bout: Bout[Any], gained: list[Condition], lost: list[Condition], rolled: bool) -> list[str]:
    phrases = bout.news
    if gained or lost:
        phrases = [*phrases, *(each.lost for each in lost), *(each.gained for each in gained)]
    phrases = list(filter(None, phrases))
    if (bout.wounds or bout.injury) and len(phrases) == bout.lead_ups:
        phrases.append("is hurt" if bout.injury else "is not hurt")
    if phrases:
        return list(dict.fromkeys(phrases))
    if rolled:
        return ["holds on" if bout.outcome() == "up" else f"is still {bout.outcome()}"]
    # What follows ", so" is the GM's: "does nothing, so needs no roll" would tell players how badly hurt they are.
    seen = (fact.partition(", so ")[0] for fact in bout.facts if not any(map(str.isdigit, fact)))
    return list(dict.fromkeys(seen))[:MOST_FACTS]


def _facts(bout: Bout[Any], gained: list[Condition], lost: list[Condition], rolls: Sequence[Roll]) -> list[str]:
    """What the rules told, and then each change of condition that they did not."""
    if len(bout.facts) == 1 and not (gained or lost):
        return list(bout.facts)
    facts = list(_gathered(bout.facts or bout.news or ([] if gained or lost else _outcomes(rolls))))
    if len(facts) > MOST_FACTS:
        half = MOST_FACTS // 2
        facts[half : 1 - half] = [f"goes through {len(facts) - MOST_FACTS + 1} more changes"]
    if not (gained or lost):
        return facts
    left_behind = [each for each in lost if not any(f"(was {_state(each)}" in fact for fact in facts)]
    phrases = [*map(_losing, left_behind), *map(_gaining, gained)]
    untold = [phrase for phrase in phrases if not any(fact.startswith(phrase) for fact in facts)]
    # With no blow or roll to lead up to it, a change of condition is the main news.
    return untold + facts if all(map(_is_owned, facts)) else facts + untold


def _outcomes(rolls: Sequence[Roll]) -> list[str]:
    """For rolls of which the rules said nothing."""
    return [
        f"{'makes' if roll.success else 'fails'} the roll ({roll.label}: {roll.total} against {roll.target})"
        for roll in rolls
        if roll.success is not None
    ]


def _gathered(facts: Sequence[str]) -> Iterator[str]:
    """A fact that repeats is told once: `stays alive 4 times (last: 9 against 4)`."""
    heads = [fact.partition(" (")[0] for fact in facts]
    if len(set(heads)) == len(heads):
        yield from facts
        return
    for head, same in groupby(facts, lambda fact: fact.partition(" (")[0]):
        run = list(same)
        details = [fact[len(head) + 2 : -1] for fact in run if fact.endswith(")")]
        if len(run) == 1 or len(details) < len(run):
            yield from dict.fromkeys(run)
        elif len(run) == 2:
            yield f"{head} twice ({', then '.join(details)})"
        else:
            yield f"{head} {len(run)} times (last: {details[-1]})"


def _gaining(condition: Condition) -> str:
    label = condition.label.lower()
    return condition.gained or (label if label.startswith("seems ") else f"is {label}")


def _state(condition: Condition) -> str:
    """What goes after `was`."""
    phrase = _gaining(condition)
    return phrase.removeprefix("is ") if phrase.startswith("is ") else condition.label.lower()


def _losing(condition: Condition) -> str:
    phrase = _gaining(condition)
    if condition.lost:
        return condition.lost
    return f"no longer {phrase}" if phrase.startswith(("has ", "seems ")) else f"is no longer {_state(condition)}"


def _is_owned(phrase: str) -> bool:
    """`'s shock ends` has another subject, so it needs a sentence of its own."""
    return phrase.startswith("'s ")


def _sentences(name: str, phrases: list[str]) -> str:
    if 0 < len(phrases) <= MOST_IN_A_SENTENCE and "'s " not in [phrase[:3] for phrase in phrases]:
        return f"{name} {listed(phrases)}."
    sentences = []
    for owned, same in groupby(phrases, _is_owned):
        run = list(same)
        if owned:
            sentences += [f"{name}{phrase}." for phrase in run]
        else:
            size = MOST_IN_A_SENTENCE - 1 if len(run) % MOST_IN_A_SENTENCE == 1 else MOST_IN_A_SENTENCE
            sentences += [f"{name} {listed(run[start : start + size])}." for start in range(0, len(run), size)]
    return " ".join(sentences)


def against(roll: Roll) -> str:
    """`(9 against 13)`, to follow a fact."""
    return f"({roll.total} against {roll.target})"
