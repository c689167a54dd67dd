"""The games. To add one, give it a folder and list its `RULESET` here."""

from knockdown.rules import d6, gurps, traveller

RULESETS = {ruleset.id: ruleset for ruleset in (gurps.RULESET, traveller.RULESET, d6.RULESET)}
