"""`knockdown simulate`: who wins this fight?"""

from knockdown.cli.simulate.command import simulate

__all__ = ["simulate"]
