"""The order in which a Worker's one thread answers calls."""

import json

from knockdown.rpc.worker import Worker
from tests.service.test_limits import HEAVY
from tests.support import AVERAGE, blow

SMALL = {"combatant": AVERAGE, "events": [blow(damage="1d cr")]}


def send(worker, **message):
    worker.receive(json.dumps(message, separators=(",", ":")))


def next_answered(worker):
    while not (reply := worker.step()):
        pass
    return json.loads(reply)["id"]


def test_blows_go_first_short_odds_pass_long_ones_and_abandoned_work_stops():
    worker = Worker()
    send(worker, id=1, jsonrpc="2.0", method="gurps.odds", params=HEAVY["params"])
    send(worker, id=2, jsonrpc="2.0", method="gurps.odds", params=SMALL)
    send(worker, id=3, jsonrpc="2.0", method="gurps.resolve", params=SMALL)
    send(worker, jsonrpc="2.0", method="gurps.resolve", params=SMALL)
    send(worker, id=4, jsonrpc="2.0", method="gurps.resolve", params=SMALL)
    assert [next_answered(worker) for _ in range(3)] == [3, 4, 2]
    assert worker.busy
    send(worker, jsonrpc="2.0", method="worker.abandon", params={"id": 1})
    assert not worker.busy
