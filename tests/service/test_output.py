"""Whatever becomes of the service's output, calls are answered and SIGTERM ends it."""

import asyncio
import os
import socket
import subprocess
from contextlib import ExitStack, suppress
from pathlib import Path

import aiohttp
import pytest

from tests.support import rpc, with_limits


def pipe(stack, *, full=False, blocking=True):
    reader, writer = os.pipe()
    reading = stack.enter_context(os.fdopen(reader, "rb"))
    stack.callback(os.close, writer)
    os.set_blocking(writer, False)
    with suppress(BlockingIOError):
        while full:
            os.write(writer, b"\n" * 4096)
    os.set_blocking(writer, blocking)
    return reading, writer


def closed(stack):
    reading, writer = pipe(stack)
    reading.close()
    return writer


def unread(stack):
    return pipe(stack, full=True)[1]


def full_disk(stack):
    if not Path("/dev/full").exists():
        pytest.skip("this system has no /dev/full")
    return stack.enter_context(Path("/dev/full").open("wb"))


async def serving(stack, stdout, stderr, sockets):
    """Starts a service, and has each of so many sockets make a call and be refused one."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    command = [*with_limits(MAX_UNREAD_LOG_BYTES=2000), "serve", "--port", str(port), "--log-level", "debug"]
    process = stack.enter_context(subprocess.Popen(command, stdout=stdout, stderr=stderr))  # noqa: ASYNC220
    stack.callback(process.kill)
    async with aiohttp.ClientSession(f"http://127.0.0.1:{port}") as session, asyncio.timeout(30):
        while sockets:
            try:
                connection = await session.ws_connect("/ws")
            except aiohttp.ClientConnectorError:
                assert process.poll() is None
                await asyncio.sleep(0.05)
                continue
            await connection.send_json([rpc("service.hello"), rpc("nothing")])
            hello, refused = await connection.receive_json()
            assert ("result" in hello, refused["error"]["code"]) == (True, -32601)
            await connection.close()
            sockets -= 1
    return process


@pytest.mark.parametrize("stream", [closed, unread, full_disk])
async def test_a_broken_log_stops_nothing(stream):
    with ExitStack() as stack:
        output = stream(stack)
        process = await serving(stack, output, output, sockets=30)
        process.terminate()
        assert process.wait(20) == 0


@pytest.mark.parametrize("blocking", [True, False])
async def test_a_reader_that_comes_back_gets_whole_lines_and_a_count_of_the_rest(blocking):
    with ExitStack() as stack:
        reading, writer = pipe(stack, full=True, blocking=blocking)
        await serving(stack, subprocess.DEVNULL, writer, sockets=30)
        kept = 0
        for line in filter(bytes.strip, reading):
            if b"lines were dropped" in line:
                break
            assert (line.startswith(b"timestamp="), line.count(b"timestamp=")) == (True, 1)
            kept += 1
        assert 0 < kept < 30 * 4
        assert kept + int(line.split()[0]) in (30 * 4 - 1, 30 * 4)  # the last socket's goodbye may be yet to come
