"""GCS's XML, used until mid-2020. It holds what JSON version 1 does, so it is turned into that."""

from typing import Any
from xml.etree.ElementTree import Element

_ROWS = ("advantage", "advantage_container", "equipment", "equipment_container")
_FIELDS = {
    "ST": "ST",
    "DX": "DX",
    "IQ": "IQ",
    "HT": "HT",
    "HP": "HP_adj",
    "FP": "FP_adj",
    "will": "will_adj",
    "hp_damage": "HP_damage",
}


def as_version_one(root: Element) -> dict[str, Any]:
    return {
        **{key: _text(root, tag) for tag, key in _FIELDS.items() if root.find(tag) is not None},
        "profile": {name: _text(root, f"profile/{name}") for name in ("name", "gender", "body_type")},
        "advantages": [_row(each) for each in root.iterfind("advantage_list/*") if each.tag in _ROWS],
        "equipment": [_row(each) for each in root.iterfind("equipment_list/*") if each.tag in _ROWS],
    }


def _text(element: Element, path: str) -> str | None:
    found = element.findtext(path)
    return None if found is None else found.strip()


def _row(element: Element) -> dict[str, Any]:
    control = _text(element, "cr") or ""
    return {
        "name": _text(element, "name") or "",
        "disabled": element.get("enabled") == "no",
        "equipped": element.get("equipped") == "yes" or element.get("state") == "equipped",
        "quantity": _text(element, "quantity"),
        "levels": _text(element, "levels"),
        "cr": int(control) if control in ("6", "9", "12", "15") else None,
        "notes": _text(element, "notes"),
        "features": [_feature(each) for each in element if each.tag in ("attribute_bonus", "dr_bonus")],
        "modifiers": [_row(each) for each in element if each.tag in ("modifier", "eqp_modifier")],
        "children": [_row(each) for each in element if each.tag in _ROWS]
        if element.tag.endswith("container")
        else None,
    }


def _feature(element: Element) -> dict[str, Any]:
    return {
        "type": element.tag,
        "amount": _text(element, "amount"),
        "per_level": element.find("amount[@per_level='yes']") is not None,
        "attribute": (_text(element, "attribute") or "").lower(),
        "limitation": next((each.get("limitation", "none") for each in element.iterfind("attribute")), "none"),
        "location": (_text(element, "location") or "").lower(),
    }
