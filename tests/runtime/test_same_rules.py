"""The Worker in Chromium gives the service's replies, byte for byte."""

import base64
import gzip
import json

from knockdown.engine.nesting import SAFE_TO_PARSE
from knockdown.rpc.limits import MAX_MESSAGE_BYTES
from knockdown.rpc.openrpc import ALL_METHODS
from knockdown.rules import RULESETS
from knockdown.rules.gurps.traits import NAMES
from knockdown.sheets.text import DEEPEST_XML
from tests.rules.test_conformance import request_for
from tests.sheets.samples import REAL
from tests.support import AVERAGE, ROOT, TURN, blow, conformance, rpc

CASES = [case for path in sorted((ROOT / "protocol/conformance").iterdir()) for case in conformance(path.name)]
EXCHANGE = """async (messages) => {
  const worker = new Worker("/runtime/worker.js", { type: "module" });
  const replies = [];
  for (const message of JSON.parse(messages)) {
    worker.postMessage(message);
    replies.push(await new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = (event) => reject(new Error(`${event.message} on ${message.slice(0, 200)}`));
    }));
  }
  return JSON.stringify(replies);
}"""


def seeded(method, params):
    """Or each side would draw a seed of its own."""
    takes_one = method in ALL_METHODS and "seed" in ALL_METHODS[method].params.__struct_fields__
    return rpc(method, {"seed": "same", **params} if takes_one else params)


def conformance_calls():
    for case in CASES:
        yield seeded(case["method"], case["params"]) if "method" in case else seeded("gurps.resolve", request_for(case))


def files():
    for folder in ("fixtures", "formats", "faults"):
        yield from (path.read_bytes() for path in sorted((ROOT / "tests/sheets" / folder).iterdir()))
    xml = (ROOT / "tests/sheets/fixtures/ogre.gca5").read_text("utf-8-sig")
    yield from (xml.replace("utf-8", name).encode(name, "replace") for name in ("utf-16", "windows-1252", "shift_jis"))
    yield from (b"", b"[" * 100_000, b'{"a":' * 100_000, b"<a>" * 100_000 + b"</a>" * 100_000)
    deep = json.loads((ROOT / "tests/sheets/fixtures/ogre-v5.gcs").read_bytes())
    for _ in range(SAFE_TO_PARSE // 2 - 5):
        deep["traits"] = [{"name": "Group", "children": deep["traits"]}]
    yield json.dumps(deep).encode()
    old, group = (ROOT / "tests/sheets/fixtures/ogre-xml.gcs").read_bytes(), b"advantage_container>"
    for depth in (DEEPEST_XML - 10, 5_000):
        yield old.replace(b"<" + group, (b"<" + group) * depth).replace(b"</" + group, (b"</" + group) * depth)
    yield from (path.read_bytes() for path in REAL)


def file_calls():
    for data in files():
        if len(data) < MAX_MESSAGE_BYTES // 2:
            yield rpc("character.read", {"base64": base64.b64encode(data).decode()})
        packed = base64.b64encode(gzip.compress(data)).decode()
        yield rpc("character.load", {"ruleset": "gurps", "base64": packed, "gzip": True})
    yield from (rpc("character.samples", {"ruleset": game}) for game in RULESETS)


def odds_calls():
    for damage, location in (("3d+2 cut", "torso"), ("7d pi", "random")):
        yield seeded("gurps.odds", {"combatant": AVERAGE, "events": [blow(damage=damage, location=location), *TURN]})


def misspelt_calls():
    """Suggestions come from RapidFuzz, which is compiled in the service and pure Python in the Worker."""
    names = sorted(NAMES.spellings)
    slips = [slip for name in names for slip in (name[:-1], name[1] + name[0] + name[2:], name[:3] + "ë" + name[4:])]
    for start in range(0, len(slips), 50):
        traits = [{"name": slip} for slip in slips[start : start + 50]]
        yield seeded("gurps.resolve", {"combatant": {**AVERAGE, "traits": traits}, "events": TURN})
    for part in RULESETS["gurps"].description.locations:
        yield seeded("gurps.resolve", {"combatant": AVERAGE, "events": [blow(injury=1, location=part.id[1:])]})
    yield from (rpc(name[:-1]) for name in ALL_METHODS)


async def test_every_conformance_case_method_file_and_slip(window, service_with_runtime):
    examples = [seeded(name, method.example) for name, method in ALL_METHODS.items()]
    calls = [*conformance_calls(), *examples, *file_calls(), *odds_calls(), *misspelt_calls(), examples[:3]]
    messages = [*map(json.dumps, calls), "", "{", "[]", "[" * 100_000, "[" * 40 + "]" * 40]
    await window.goto(f"{service_with_runtime.url}/shared_js/en.json")
    replies = json.loads(await window.evaluate(EXCHANGE, json.dumps(messages)))
    await window.goto("about:blank")
    served = [service_with_runtime.get("/rpc", message.encode()).decode() for message in messages]
    assert [
        (sent[:300], ours, its) for sent, ours, its in zip(messages, replies, served, strict=True) if ours != its
    ] == []
    assert not any("has a bug" in reply for reply in replies)
    # Alike, and not by being refused alike.
    refused = ["error" in json.loads(reply) for reply in replies]
    assert refused[: len(CASES + examples)] == ["error" in case for case in CASES + examples]
    assert any("Is it High Pain Threshold?" in reply for reply in replies)
    assert sum('"outcomes"' in reply for reply in replies) > len(RULESETS)
