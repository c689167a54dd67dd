"""GURPS Character Assistant 5's own files."""

from xml.etree.ElementTree import Element

from knockdown.engine.errors import quoted
from knockdown.sheets.character import SKILLS, Character, number, written_dr
from knockdown.sheets.text import bad_file

SCORE_OF = {
    "ST": "st",
    "DX": "dx",
    "IQ": "iq",
    "HT": "ht",
    "Will": "will",
    "Hit Points": "hp_max",
    "Fatigue Points": "fp_max",
}


def _text(element: Element, path: str) -> str:
    return (element.findtext(path) or "").strip()


def read_sheet(root: Element) -> Character:
    sheet = root.find("character")
    if sheet is None:
        raise bad_file("it is a GCA5 file with no character in it.")
    character = Character(_text(sheet, "name"), _text(sheet, "vitals/gender"), plan=_text(sheet, "bodytype"))
    for trait in sheet.iterfind("traits/attributes/trait"):
        if (name := _text(trait, "name")) in SCORE_OF:
            character.scores[SCORE_OF[name]] = number(_text(trait, "score"), name)
    for trait in sheet.iterfind("traits/skills/trait"):
        if (name := _text(trait, "name").lower()) in SKILLS:
            character.scores[name] = number(_text(trait, "level"), name)
    for kind in ("advantages", "disadvantages", "perks", "features"):
        for trait in sheet.iterfind(f"traits/{kind}/trait"):
            name, extension = _text(trait, "name"), _text(trait, "nameext")
            level = number(_text(trait, "level"), f"level of {name[:60]}")
            modifiers = [
                f"{_text(each, 'name')} {_text(each, 'nameext')}" for each in trait.iterfind("modifiers/modifier")
            ]
            character.add_trait(f"{name} ({extension})" if extension else name, level, [*modifiers])
    _locations(character, sheet)
    return character


def _locations(character: Character, sheet: Element) -> None:
    dr = {_text(item, "name"): _text(item, "dr") for item in sheet.iterfind("body/bodyitem")}
    for line in sheet.iterfind("hitlocationtable/hitlocationline"):
        name = _text(line, "location")
        # The table says Hand, where the body has Hands, Left Hand and Right Hand.
        listed = next((dr[each] for each in (name, f"Right {name}", f"{name}s") if each in dr), dr.get("Skin"))
        character.add_location(name, None, _text(line, "roll"), written_dr(listed))
    for loadout in sheet.iterfind("loadouts/loadout"):
        worn = next(
            (_text(item, "dr") for item in loadout.iterfind("body/bodyitem") if _text(item, "name") == "Torso"), ""
        )
        if (
            _text(loadout, "name") == _text(sheet, "currentloadout")
            and worn
            and written_dr(worn) != written_dr(dr.get("Torso"))
        ):
            character.warnings.append(
                f"DR is the character's own. The armor of the loadout (torso {quoted(worn)}) is not counted."
            )
