"""The games. To add one, give it a folder and list its `RULESET` here."""

from knockdown.rules import gurps

RULESETS = {ruleset.id: ruleset for ruleset in (gurps.RULESET,)}
