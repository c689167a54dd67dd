"""Writes protocol/openrpc.json, and the tables in docs/ between `<!-- table: name -->` and `<!-- end -->`."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby
from pathlib import Path

from knockdown.engine import limits
from knockdown.engine.describe import Field
from knockdown.engine.names import fold
from knockdown.engine.working import Rule
from knockdown.rpc import limits as rpc_limits
from knockdown.rpc.openrpc import document
from knockdown.rules import RULESETS, gurps
from knockdown.rules.d6 import citations as d6_citations
from knockdown.rules.d6 import locations
from knockdown.rules.d6.codes import MOST_DICE as MOST_D6_DICE
from knockdown.rules.gurps import body, citations
from knockdown.rules.gurps.injury import criticals, wounding
from knockdown.rules.traveller import citations as traveller_citations
from knockdown.rules.traveller.table import HUMANOID
from knockdown.rules.traveller.wire import MOST_ADDED, MOST_DAMAGE
from knockdown.service import limits as service_limits
from knockdown.sheets.text import MOST_VALUES
from knockdown.tables import limits as table_limits

ROOT = Path(__file__).resolve().parent.parent


def table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in [head, ["---"] * len(head), *rows])


def code(value: object) -> str:
    return f"`{value if isinstance(value, str) else json.dumps(value)}`"


def values(field: Field) -> str:
    if field.choices and len(field.choices) <= 8:
        names = [each.id for each in field.choices]
        return ", ".join(f"**{code(name)}**" if name == field.default else code(name) for name in names)
    return field.type + ("" if field.default in (None, "") else f", **{code(field.default)}**")


def rules(citing: Mapping[str, Rule]) -> str:
    rows = ((code(name), rule.page, ("**Ours.** " if rule.ours else "") + rule.text) for name, rule in citing.items())
    return table(["Rule", "Source", "What Knockdown does"], rows)


def meaning(field: Field) -> str:
    """A label that only repeats the field's name is left out."""
    return field.help if fold(field.label) == fold(field.id) else f"{field.label}. {field.help}".strip()


def fields(listed: Sequence[Field]) -> str:
    rows = ((code(f.id), values(f) + (", required" * f.required), meaning(f)) for f in listed)
    return table(["Name", "Values (default in bold)", "Meaning"], rows)


def ranges(by_roll: Mapping[int, str]) -> list[tuple[str, str]]:
    runs = [(name, list(rolls)) for name, rolls in groupby(sorted(by_roll), by_roll.get)]
    return [(f"{rolls[0]}-{rolls[-1]}" if len(rolls) > 1 else str(rolls[0]), str(name)) for name, rolls in runs]


def gurps_wounding() -> str:
    rows = {"torso, groin": wounding.BY_TYPE}
    rows |= {role: wounding.BY_TYPE | wounding.BY_ROLE[role] for role in ("vitals", "skull", "eye", "face", "neck")}
    rows |= {"limb, extremity": wounding.BY_TYPE | wounding.BY_ROLE["arm"]}
    rows |= {"Unliving": wounding.UNLIVING, "Homogenous": wounding.HOMOGENOUS}
    return table(
        ["", *wounding.BY_TYPE],
        ([name, *(row[kind].text if kind in row else "" for kind in wounding.BY_TYPE)] for name, row in rows.items()),
    )


def gurps_criticals() -> str:
    rows = (
        [n, *(t.get(n, criticals.NO_CRITICAL).text for t in (criticals.HIT, criticals.HEAD_BLOW))] for n in range(3, 19)
    )
    return table(["3d", "Critical hit", "Critical head blow"], rows)


def gurps_bodies() -> str:
    def parts(plan: body.Body) -> str:
        return ", ".join(" ".join(row) for row in ranges({roll: place.label for roll, place in plan.table.items()}))

    return table(["Body", "Arms", "Legs", "3d"], ([code(n), p.arms, p.legs, parts(p)] for n, p in body.PLANS.items()))


def traveller_locations() -> str:
    rows = ([", ".join(map(str, r.rows)), r.part, *map(", ".join, (r.superficial, r.minor, r.major))] for r in HUMANOID)
    return table(["d66", "Part", "Superficial", "Minor adds", "Major adds"], rows)


def d6_locations() -> str:
    rolls = {name: text for text, name in ranges(locations.BY_ROLL)}

    def row(name: str, at: locations.Location) -> list[object]:
        pairs = [
            [f"{float(times):g}" for times in at.times],
            at.cap or ["none"],
            ["never" if n is None else n for n in at.blackout],
        ]
        onward = f"{at.overflow[0]}, {at.overflow[1]} in 6" if at.overflow else ""
        cells = [" / ".join(map(str, pair)) for pair in pairs]
        return [
            rolls.get(name, ""),
            code(name) + " (ours)" * at.ours,
            f"-{at.aim}D",
            at.near_miss or "",
            *cells,
            onward,
        ]

    head = ["3D", "Location", "Aim", "Miss by 1", "Multiplier", "Cap, x CON", "Blackout from", "Surplus"]
    return table(head, (row(*entry) for entry in locations.LOCATIONS.items()))


def all_limits() -> str:
    rows = {
        "A message": f"{service_limits.MAX_MESSAGE_BYTES // 2**20} MiB",
        "A message, before the socket is closed instead": f"{service_limits.MAX_FRAME_BYTES // 2**20} MiB",
        "A character file": f"{service_limits.MAX_FILE_BYTES // 2**20} MiB",
        "Nesting in a message": service_limits.MAX_NESTING,
        "Calls in a batch": service_limits.MAX_BATCH,
        "Replies to one batch": f"{service_limits.MAX_BATCH_REPLY_BYTES // 2**20} MiB",
        "Values in a file": MOST_VALUES,
        "A saved fight that a move may be added to": f"{rpc_limits.MAX_LOG_BYTES // 2**10} KiB",
        "Modifiers to one roll": limits.MAX_MODIFIERS,
        "Events in a request": limits.MAX_EVENTS,
        "Traits": limits.MAX_TRAITS,
        "Traits that bear on a fight, and any other list": limits.MAX_LIST,
        "Characters in a name": limits.MAX_NAME,
        "Characters in a trait's notes": limits.MAX_NOTES,
        "HP, damage and DR": limits.MAX_NUMBER,
        "Dice in a roll": limits.MAX_DICE,
        "D6: a die code, for damage or anything else": f"{MOST_D6_DICE}D",
        "Traveller: points of damage": MOST_DAMAGE,
        "Traveller: damage added to dice": MOST_ADDED,
        "Rolls in a request": limits.MAX_ROLLS,
        "Days in one `time` event": limits.MAX_SECONDS // 86400,
        "Steps of work for one `odds` or `fight.odds`": limits.MAX_ODDS_WORK,
        "Steps of work for one `fight.advise`": limits.MAX_ADVICE_WORK,
        "Runs for `sample`": limits.MAX_SAMPLE_RUNS,
        "Runs in one `fight.simulate`": limits.MAX_RUNS,
        "Rounds in one run": limits.MAX_ROUNDS,
        "Odds and simulations, or files, waiting their turn": service_limits.MAX_WAITING_JOBS,
        "WebSocket connections": service_limits.MAX_CONNECTIONS,
        "Seconds to send an HTTP body": int(service_limits.BODY_DEADLINE_SECONDS),
        "Seconds to read an answer": int(service_limits.SEND_DEADLINE_SECONDS),
        "Seconds of silence on a WebSocket, with a ping unanswered": service_limits.most_silent_seconds(),
        "Log lines waiting to be read": f"{service_limits.MAX_UNREAD_LOG_BYTES // 2**20} MiB",
    }
    return table(
        ["What", "At most"], ([name, f"{most:,}" if isinstance(most, int) else most] for name, most in rows.items())
    )


def limits_of_tables() -> str:
    mib, most = table_limits.MIB, table_limits
    rows = {
        "Tables": f"{most.MAX_TABLES:,}",
        "The data file": f"{most.MAX_STORE_BYTES // mib // 1024} GiB",
        "One table's log, or an upload": f"{most.MAX_TABLE_BYTES // mib} MiB",
        "The sheets at one table": f"{most.MAX_FIGHT_BYTES // mib} MiB",
        "Players' keys at one table": most.MAX_KEYS,
        "Fighters that a player may bring": most.MAX_BROUGHT,
        "Moves waiting their turn at one table": most.MAX_WAITING_MOVES,
        "Keys watching on one socket": f"{most.MAX_WATCHED:,}",
        "Unfinished uploads; another drops the stalest": most.MAX_UPLOADS,
        "Seconds that an idle upload, or an unwatched table, stays in memory": int(most.IDLE_SECONDS),
    }
    return table(["What", "At most"], rows.items())


def described(ruleset: str, part: str) -> str:
    description = RULESETS[ruleset].description
    if part in ("options", "combatant"):
        return fields(getattr(description, part))
    if part == "conditions":
        return table(["Condition", "Meaning"], ((code(each.id), each.help) for each in description.conditions))
    if part == "purposes":
        rows = ((code(each.id), each.label, "yes" * each.own, "yes" * each.modifiable) for each in description.purposes)
        return table(["Purpose", "Roll", "The combatant's own", "Takes modifiers"], rows)
    return fields(next(event.fields for event in description.events if event.id == part))


TABLES: dict[str, Callable[[], str]] = {
    "gurps rules": lambda: rules(citations.RULES),
    "traveller rules": lambda: rules(traveller_citations.RULES),
    "traveller locations": traveller_locations,
    "d6 rules": lambda: rules(d6_citations.RULES),
    "d6 locations": d6_locations,
    "limits": all_limits,
    "table limits": limits_of_tables,
    "gurps wounding": gurps_wounding,
    "gurps criticals": gurps_criticals,
    "gurps bodies": gurps_bodies,
    "gurps traits": lambda: ", ".join(each.label for each in gurps.RULESET.description.traits) + ".",
}


def _fill(match: re.Match[str]) -> str:
    name = match[1]
    return f"<!-- table: {name} -->\n{TABLES[name]() if name in TABLES else described(*name.split())}\n<!-- end -->"


def generated() -> dict[Path, str]:
    files = {ROOT / "protocol/openrpc.json": json.dumps(document(), indent=1, ensure_ascii=False) + "\n"}
    for page in sorted((ROOT / "docs").glob("*.md")):
        text, count = re.subn(r"<!-- table: (.+?) -->.*?<!-- end -->", _fill, page.read_text("utf-8"), flags=re.DOTALL)
        if count:
            files[page] = text
    return files


if __name__ == "__main__":
    for path, text in generated().items():
        path.write_text(text, "utf-8", newline="\n")
