"""The real service is killed at random, again and again, while clients compete to move."""

import asyncio
import random
from collections import Counter

import knockdown
from tests.support import Service
from tests.tables.party import ANN, NEXT, join

SEED, MOVES, KILLS, TABLES, CLIENTS_AT_EACH = 15, 2_000, 12, 2, 4
FIGHTERS = ("ann", "bob", "orc")


def a_move(rng, mark):
    """A wound by the service's dice, which is then healed. The mark finds it in the log, and means nothing else."""
    cut = {"kind": "blow", "id": mark, "damage": "2d cut", "location": "random"}
    wound = {"kind": "apply", "who": rng.choice(FIGHTERS), "events": [cut, {"kind": "heal", "amount": 99}]}
    return [wound, NEXT] if rng.random() < 0.3 else [wound]


class Night:
    def __init__(self):
        self.left, self.stale = MOVES, 0
        self.acknowledged = {}  # by mark: the table, and the commands
        self.shown = set()  # every entry that anyone saw, as table, number and line
        self.moved = asyncio.Event()

    def saw(self, view):
        self.shown.update((view["table"], entry["number"], entry["line"]) for entry in view["log"])

    async def compete(self, table, name, is_careful):
        """One who sends no revision has only the id to keep a repeated move from counting twice."""
        rng, revision, tries = random.Random(f"{SEED} {name}"), 0, 0
        while self.left:
            self.left -= 1
            while True:
                commands = a_move(rng, mark := f"{name} {(tries := tries + 1)}")
                try:
                    view = await table.play(*commands, **({"revision": revision} if is_careful else {}))
                    break
                except knockdown.KnockdownError as error:
                    if error.code != -32008:
                        raise
                    self.stale, revision = self.stale + 1, error.data["revision"]
            self.acknowledged[mark], revision = (table.table, commands), view["revision"]
            self.saw(view)
            self.moved.set()

    async def kill_now_and_then(self, service):
        rng = random.Random(SEED)
        for after in sorted(rng.sample(range(MOVES - 50), KILLS)):
            while len(self.acknowledged) < after:
                self.moved.clear()
                await self.moved.wait()
            await asyncio.sleep(rng.uniform(0, 0.005))
            service.kill()
            await asyncio.to_thread(service.start)

    async def watch(self, table, revisions):
        async for view in table.watch():
            revisions.append(view["revision"])
            self.saw(view)
            if view["log"][-1]["commands"] == [{"kind": "end"}]:
                return view
        raise AssertionError("The watch ended before the fight did.")


def replayed(entries):
    """From the commands and the seeds alone."""
    fight = knockdown.SavedFight("gurps")
    for entry in entries:
        fight.play(*entry.commands, seed=entry.seed)
    return fight


async def test_every_acknowledged_move_is_there_once_and_a_table_equals_the_replay_of_its_log(tmp_path):
    night = Night()
    with Service("--data", tmp_path / "tables.sqlite") as service:
        async with knockdown.Client(service.url) as client, asyncio.timeout(300):
            tables = [await client.open_table("gurps") for _ in range(TABLES)]
            for table in tables:
                await table.play(*(join(who, {**ANN, "hp_max": 60}, who) for who in FIGHTERS), {"kind": "start"})
            revisions = [[] for _ in tables]
            async with asyncio.TaskGroup() as group:
                watchers = [group.create_task(night.watch(*each)) for each in zip(tables, revisions, strict=True)]
                async with asyncio.TaskGroup() as playing:
                    playing.create_task(night.kill_now_and_then(service))
                    for number in range(TABLES * CLIENTS_AT_EACH):
                        playing.create_task(night.compete(tables[number % TABLES], number, number < TABLES))
                views = [await table.play({"kind": "end"}) for table in tables]
            service.kill()
            service.start()
            assert [await table.view() for table in tables] == views == [each.result() for each in watchers]
            logs = {table.table: knockdown.SavedFight.load(await table.export()).entries for table in tables}

    assert (len(night.acknowledged), night.stale > 0) == (MOVES, True)
    assert all(seen == sorted(seen) for seen in revisions)
    marks = Counter()
    for view, (table, entries) in zip(views, logs.items(), strict=True):
        sent = [command for entry in entries for command in entry.commands][len(FIGHTERS) + 1 : -1]
        order = [command["events"][0]["id"] for command in sent if command["kind"] == "apply"]
        marks.update(order)
        assert all(night.acknowledged[mark][0] == table for mark in order)
        assert sent == [command for mark in order for command in night.acknowledged[mark][1]]
        again = replayed(entries)
        assert (again.view().fight, list(again.entries)) == (view["fight"], entries)
        assert view["revision"] == len(entries)
    assert marks == Counter(night.acknowledged.keys())
    assert all(logs[table][number - 1].line == line for table, number, line in night.shown)
