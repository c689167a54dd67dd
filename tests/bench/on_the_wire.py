import asyncio
import json
import resource
import sys
from contextlib import AsyncExitStack, suppress
from statistics import median
from time import perf_counter

import aiohttp
import psutil

from tests.bench.measure import RUNS, report
from tests.bench.simulation import four_a_side
from tests.support import HJALMARR, ROOT, Service, blow, rpc

MAJOR_WOUND = json.dumps(rpc("gurps.resolve", {"combatant": HJALMARR, "events": [blow(injury=12, location="vitals")]}))
LOAD_SECONDS = 1.0


def client():
    return aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))


async def round_trips(socket, count):
    times = []
    for _ in range(count):
        started = perf_counter()
        await socket.send_str(MAJOR_WOUND)
        reply = await socket.receive_str()
        times.append(perf_counter() - started)
    assert reply == MAJOR_WOUND or '"purpose":"knockdown"' in reply
    return times


async def rate(url, connections, each):
    async with client() as session, AsyncExitStack() as stack:
        sockets = [await stack.enter_async_context(session.ws_connect(url)) for _ in range(connections)]
        started = perf_counter()
        await asyncio.gather(*(round_trips(socket, each) for socket in sockets))
        return connections * each / (perf_counter() - started)


async def latency(url):
    async with client() as session, session.ws_connect(url) as socket:
        return median(await round_trips(socket, 3000))


async def speed():
    with Service() as service, Service(command=[sys.executable, "-m", "tests.bench.echo"], cwd=ROOT) as echo:

        async def compare(measure):
            runs = [(await measure(service.ws), await measure(echo.ws)) for _ in range(RUNS)]
            return map(median, zip(*runs, strict=True))

        ours, bare = await compare(lambda url: rate(url, 50, 300))
        figure = f"{ours:,.0f} a second; echo {bare:,.0f}; {ours / bare:.2f} x"
        report("A major wound over WebSocket, 50 connections", figure, "at least 0.45 x", ours >= 0.45 * bare)
        ours, bare = await compare(latency)
        figure = f"{ours * 1e6:.0f} µs; echo {bare * 1e6:.0f} µs; {ours / bare:.2f} x"
        report("The same, one connection, median round trip", figure, "at most 2.5 x", ours <= 2.5 * bare)


async def memory():
    resource.setrlimit(resource.RLIMIT_NOFILE, (4096, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))

    def resident(service):
        return psutil.Process(service.process.pid).memory_info().rss / 2**20

    idle, crowded = [], []
    for _ in range(RUNS):
        with Service() as service:
            idle.append(resident(service))
            async with client() as session:
                sockets = [await session.ws_connect(service.ws) for _ in range(1000)]
                await asyncio.gather(*(round_trips(socket, 1) for socket in sockets))
                crowded.append(resident(service))
                await asyncio.gather(*(socket.close() for socket in sockets))
    report("Memory, idle", f"{median(idle):.1f} MiB", "under 55", median(idle) < 55)
    report("Memory, 1,000 live connections", f"{median(crowded):.1f} MiB", "under 75", median(crowded) < 75)
    with Service() as service:
        await rate(service.ws, 50, 200)
        warm = resident(service)
        await rate(service.ws, 50, 4000)
        growth = resident(service) - warm
    report("Memory, over 200,000 requests (one run)", f"{growth:+.1f} MiB", "flat", growth < 1)


def nuisances():
    """What the other client sends, over and over, and whether it reads the answers."""
    fight = [blow(damage="2d cut", location="random"), {"kind": "heal", "amount": 99}] * 500
    sheet = {
        **HJALMARR,
        "traits": [{"name": f"Injury Tolerance ({n})", "notes": "No Blood; (a) " * 130} for n in range(500)],
    }
    return {
        "silent connection": (None, True),
        "slow reader": (json.dumps(rpc("rpc.discover")), False),
        "flood of blows": (MAJOR_WOUND, True),
        "flood of 1,000-event fights": (
            json.dumps(rpc("gurps.resolve", {"combatant": HJALMARR, "events": fight})),
            True,
        ),
        "flood of 1 MiB sheets": (json.dumps(rpc("gurps.resolve", {"combatant": sheet})), True),
        "heavy odds request": (json.dumps(rpc("gurps.odds", {"combatant": HJALMARR, "events": fight[:40]})), True),
        "simulation": (json.dumps(rpc("fight.simulate", {"fight": four_a_side(), "runs": 10_000})), True),
    }


async def pester(socket, message):
    for _ in range(100_000 if message else 0):
        await socket.send_str(message)
        await asyncio.sleep(0)


async def swallow(socket, reads):
    while reads and not socket.closed:
        await socket.receive()
        await asyncio.sleep(0)


async def slowest_blow(message, reads):
    with Service() as service:
        async with client() as session:
            nuisance, socket = (
                await session.ws_connect(service.ws, max_msg_size=0),
                await session.ws_connect(service.ws),
            )
            noise = asyncio.gather(pester(nuisance, message), swallow(nuisance, reads))
            times, until = [], perf_counter() + LOAD_SECONDS
            while perf_counter() < until:
                times += await round_trips(socket, 1)
            service.kill()
            noise.cancel()
            with suppress(asyncio.CancelledError, ConnectionError):
                await noise
            await asyncio.gather(nuisance.close(), socket.close())
    return max(times)


async def fairness():
    for name, nuisance in nuisances().items():
        worst = median([await slowest_blow(*nuisance) for _ in range(RUNS)])
        report(f"Slowest blow beside a {name}", f"{worst * 1000:.1f} ms", "under 100 ms", worst < 0.1)
