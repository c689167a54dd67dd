import asyncio
import json

import pytest

from knockdown.engine.ruleset import STEP
from knockdown.rpc.dispatch import Dispatcher, answer
from knockdown.service.lockstep import Lockstep
from tests.rules.questions import question
from tests.support import rpc


def steps(name, heard, count=2, fault=None):
    for _ in range(count):
        heard.append(name)
        yield STEP
    if fault:
        raise fault
    return name


async def test_calls_that_come_together_have_the_replies_that_they_would_have_alone():
    messages = [
        json.dumps(rpc(f"{game}.resolve", {**question(game, seed), "seed": str(seed)}))
        for seed in range(40)
        for game in ("gurps", "d6", "traveller")
    ]
    lockstep = Lockstep()
    calls = await asyncio.gather(*(lockstep.begin(Dispatcher().answering(each.encode())) for each in messages))
    answered = [(call.reply.decode(), each) for call, each in zip(calls, messages, strict=True) if call.is_answered]
    assert len(answered) > 80
    assert [reply for reply, _ in answered] == [answer(each) for _, each in answered]


async def test_they_keep_abreast_and_long_work_stops_at_its_first_pause():
    def long():
        yield None
        heard.append("long")

    lockstep, heard = Lockstep(), []
    calls = await asyncio.gather(*map(lockstep.begin, (steps("a", heard), long(), steps("b", heard, 3))))
    assert heard == ["a", "b", "a", "b", "b"]
    assert [(call.is_answered, call.reply) for call in calls] == [(True, "a"), (False, None), (True, "b")]


async def test_a_client_that_leaves_or_meets_a_bug_holds_up_no_other():
    lockstep, heard = Lockstep(), []
    work = steps("gone", heard), steps("bug", heard, fault=KeyError()), steps("fine", heard)
    gone, bug, fine = (asyncio.create_task(lockstep.begin(each)) for each in work)
    await asyncio.sleep(0)
    gone.cancel()
    assert (await fine).reply == "fine"
    with pytest.raises(KeyError):
        await bug
    assert gone.cancelled()
