"""Dice, keyed rolls, steps and odds. Knows no game and does no I/O.

A ruleset's code works on a `Bout` and asks it for rolls. `resolve` answers them from `given`, a seed or the client;
`odds` runs the very same code once for each way the dice can fall.
"""
