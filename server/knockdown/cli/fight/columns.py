"""Numbered lists that use the width of the terminal."""

import shutil
import unicodedata
from collections.abc import Sequence

from knockdown.cli.show import say

FEW = 4  # are read best in one column


def width(text: str) -> int:
    return sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in text if not unicodedata.combining(each))


def numbered(number: int, label: str, score: int | str | None) -> str:
    return f"  {number:>2}  {label}" + ("" if score is None else f" ({score})")


def show(items: Sequence[str]) -> None:
    """Down each column, then across."""
    if len(items) <= FEW:
        for item in items:
            say(item)
        return
    widest = max(map(width, items), default=1)
    rows = -(-len(items) // max(1, (shutil.get_terminal_size().columns - 1) // widest))
    for row in range(rows):
        say("".join(item + " " * (widest - width(item)) for item in items[row::rows]).rstrip())


def flow(items: Sequence[str], indent: int) -> None:
    """Across, with as many to a line as fit."""
    lines = [" " * indent]
    for item in items:
        if lines[-1].strip() and width(f"{lines[-1]}  {item}") >= shutil.get_terminal_size().columns:
            lines.append(" " * indent)
        lines[-1] += f"  {item}"
    for line in lines:
        say(line)
