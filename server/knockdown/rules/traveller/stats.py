"""The three stats that take damage, in the order that they are written."""

Triple = tuple[int, int, int]
STATS = ("str", "dex", "end")
STR, DEX, END = range(3)
