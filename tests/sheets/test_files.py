import json
import re

import pytest

from knockdown import KnockdownError, read_character, resolve
from tests.sheets.samples import EXPECTED, FIXTURES, SHARED, every_file
from tests.support import ROOT, blow

V5 = (ROOT / "tests/sheets/fixtures/ogre-v5.gcs").read_text("utf-8")
# The traits that expected.json lists, and the one that it misses: folded away under "Past Combat Injury".
LISTED = re.compile(
    r".*Pain|Berserk|Supernatural|Combat|Recovery|.*[fF]it$|Hard to|Easy to|Unkill|Vulner|Fragile|Injury"
)
ALSO = {"gameaid-0.12-sample-soldier.json": {"Hard to Kill": 2}}


@pytest.mark.parametrize("path", FIXTURES, ids=lambda path: path.name)
def test_each_format_gives_the_same_ogre(path):
    ogre, warnings = read_character(path.read_bytes())
    assert (ogre["name"], ogre["hp_max"], ogre.get("hp", 12), ogre["ht"], ogre["body"]) == (
        "Grüb",
        15,
        12,
        11,
        "humanoid",
    )
    assert ogre["traits"] == [
        {"name": "Hard to Kill", "level": 2},
        {"name": "Injury Tolerance (No Blood)", "level": None},
    ]
    assert ([ogre["dr"][part] for part in ("eye", "skull", "torso", "left_arm")], warnings) == ([0, 5, 3, 3], [])


@pytest.mark.skipif(not EXPECTED, reason="../shared/characters is not here")
@pytest.mark.parametrize("name", EXPECTED)
def test_real_files_match_what_is_expected(name):
    combatant = read_character((SHARED / name).read_bytes()).combatant
    traits = [
        {"name": trait["name"], "level": trait["level"]} for trait in combatant["traits"] if LISTED.match(trait["name"])
    ]
    also = [{"name": trait, "level": level} for trait, level in ALSO.get(name, {}).items()]
    expected = {**EXPECTED[name], "traits": sorted(EXPECTED[name]["traits"] + also, key=lambda trait: trait["name"])}
    assert {"hp_max": combatant["hp_max"], "ht": combatant["ht"], "traits": traits} == expected


SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be, no mark": lambda text: text.encode("utf-16-be"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "padded": lambda text: f"\n\n{text}\n\x1a".encode(),
}


@every_file
@pytest.mark.parametrize("way", SAVED)
def test_a_file_saved_another_way_reads_the_same(path, way):
    assert read_character(SAVED[way](path.read_text("utf-8-sig"))) == read_character(path.read_bytes())


def test_a_file_saved_as_ansi_keeps_its_accents():
    assert read_character(V5.encode("cp1252")).combatant["name"] == "Grüb"


def edited(change):
    sheet = json.loads(V5)
    change(sheet)
    return json.dumps(sheet).encode()


def test_a_stale_total_gives_way_to_the_traits_with_a_warning():
    ogre, warnings = read_character(edited(lambda sheet: sheet["attributes"][2]["calc"].update(value=10)))
    assert ogre["hp_max"] == 15
    assert "stores HP 10" in warnings[0]


def test_split_dr_custom_parts_and_vulnerability_reach_the_rules():
    def change(sheet):
        torso, *_ = rows = sheet["settings"]["body_type"]["locations"][5:8]
        torso["calc"]["dr"] = {"all": 3, "crushing": -2}
        rows[2]["table_name"] = "Tentacle"
        sheet["traits"].append(
            {"name": "Vulnerability (@To@)", "replacements": {"To": "Crushing"}, "modifiers": [{"name": "Wounding x3"}]}
        )

    result = resolve(
        "gurps",
        read_character(edited(change)).combatant,
        [blow(damage="3 cr"), blow(damage="20 pi", location="tentacle")],
    )
    assert [(wound["injury"], wound["crippled"]) for wound in result.wounds] == [(6, False), (8, True)]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n", "empty"),
        (b"PK\x03\x04...", "zip archive"),
        (b"%PDF-1.7", "PDF"),
        (b"Name: Grub", "neither JSON nor XML"),
        (V5.encode()[:500], "stops short"),
        (V5.encode().replace(b'"version": 5,', b'"version": 5,,'), "line 2"),
        (V5.encode("utf-16")[:501], "cut short"),
        (b"[" * 100_000, "nested too deeply"),
        (b"<a>" * 101, "nested too deeply"),
        (b"<a>" * 100 + b"</a>" * 100, "holds 'a'"),
        (b"[" + b"[]," * 200_000 + b"1]", "far more than any character"),
        (b"[1]", "not a character"),
        (b'{"version": 5, "rows": []}', "template or library"),
        (b'{"name": "Elf", "system": {"abilities": {}}}', "not of a GURPS Game Aid actor"),
        (edited(lambda sheet: sheet.update(version=6)), "GCS format 6"),
        (edited(lambda sheet: sheet["attributes"].pop(1)), "no HT"),
        (edited(lambda sheet: sheet["attributes"][1].update(adj="lots")), "'lots'"),
        (edited(lambda sheet: sheet["traits"][0].update(children=7)), "damaged at traits[0].children"),
        (b"<character><HT>10", "cut short"),
        (b"<html></html>", "holds 'html'"),
        (b"<root><character/></root>", "Use the .gca5 file"),
        (b'<!DOCTYPE c [<!ENTITY a "10">]><character><HT>&a;</HT></character>', "entities"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_or_damaged_file_names_the_cause(data, cause):
    with pytest.raises(KnockdownError) as caught:
        read_character(data)
    assert cause in caught.value.message


async def test_post_import_takes_the_bytes(http):
    response = await http.post("/import", data=V5.encode("utf-16"))
    assert await response.json() == read_character(V5.encode()).combatant
    refused = await http.post("/import", data=b"hello")
    assert (refused.status, (await refused.json())["error"]["code"]) == (400, -32006)
