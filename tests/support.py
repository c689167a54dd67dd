"""What many tests share: paths, the Hjalmarr fight, and the real service as a process."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import pytest

import knockdown

ROOT = Path(__file__).parent.parent
KNOCKDOWN = [sys.executable, "-m", "knockdown"]
HJALMARR = {"name": "Hjalmarr", "hp_max": 20, "ht": 13, "traits": [{"name": "High Pain Threshold"}]}
TWO_BLOWS = [{"kind": "blow", "injury": 2, "location": "face"}, {"kind": "blow", "injury": 12, "location": "vitals"}]
AVERAGE = {"hp_max": 10, "ht": 10}
TURN = [{"kind": "turn_start"}, {"kind": "turn_end"}]


def blow(**fields):
    return {"kind": "blow", **fields}


def rpc(method, params=None, call_id=1):
    return {"jsonrpc": "2.0", "id": call_id, "method": method, "params": params or {}}


def conformance(name):
    return [json.loads(line) for line in (ROOT / "protocol/conformance" / name).read_text("utf-8").splitlines()]


def cases_of(game):
    """Its conformance cases that are whole calls."""
    files = (game, "gurps-attacks", "gurps-defenses", "gurps-lasting") if game == "gurps" else (game,)
    return [case for name in files for case in conformance(f"{name}.jsonl")]


def like(actual, expected):
    """`actual` cut down to the keys that `expected` has, so that a plain == shows what differs."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        return {key: like(actual.get(key), value) for key, value in expected.items()}
    if isinstance(expected, list) and isinstance(actual, list) and len(actual) == len(expected):
        return [like(a, e) for a, e in zip(actual, expected, strict=True)]
    return actual


def refusal(method, **params):
    with pytest.raises(knockdown.KnockdownError) as caught:
        knockdown.call(method, params)
    return caught.value


def run_cli(*args, **options):
    return subprocess.run([*KNOCKDOWN, *map(str, args)], capture_output=True, text=True, timeout=60, **options)


def with_limits(**limits):
    """A `command` for Service, with other values in `service.limits`."""
    code = f"from knockdown import cli; from knockdown.service import limits; vars(limits).update({limits}); cli.main()"
    return [sys.executable, "-c", code]


class Service:
    """`knockdown serve` on a free loopback port, which it keeps across a restart."""

    def __init__(self, *args, command=KNOCKDOWN, **options):
        self.command, self.options, self.port = [*command, "serve", *map(str, args)], options, 0
        self._log = tempfile.TemporaryFile("a+")  # noqa: SIM115
        self._folder = tempfile.TemporaryDirectory()  # or its tables would go to the user's own data folder
        options["env"] = {**options.get("env", os.environ), "KNOCKDOWN_DATA": f"{self._folder.name}/tables.sqlite"}
        self.start()

    def start(self):
        command = [*self.command, "--port", str(self.port)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=self._log, text=True, **self.options)
        self.banner = ""
        for line in self.process.stdout:
            self.banner += line
            if "Ctrl-C" in line:
                break
        else:
            raise RuntimeError(f"The service did not start: {self.log}")
        self.port = int(re.search(r":(\d+)", self.banner)[1])
        self.url, self.ws = f"http://127.0.0.1:{self.port}", f"ws://127.0.0.1:{self.port}/ws"

    @property
    def log(self):
        self._log.seek(0)
        return self._log.read()

    def log_with(self, words):
        """The log is written a moment after the answer is sent."""
        deadline = time.monotonic() + 30
        while words not in self.log:
            assert time.monotonic() < deadline, f"{words!r} was not logged"
            time.sleep(0.01)
        return self.log

    def get(self, path, body=None):
        with build_opener(ProxyHandler({})).open(Request(self.url + path, body), timeout=30) as response:
            return response.read()

    def call(self, method, **params):
        return json.loads(self.get("/rpc", json.dumps(rpc(method, params)).encode()))["result"]

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        self._log.close()
        self._folder.cleanup()
