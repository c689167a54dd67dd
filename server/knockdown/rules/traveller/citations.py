"""The rules that steps cite, and whose each is."""

from knockdown.engine.working import OURS, Rule

GRANT, CLASSIC, T4, CEPHEUS = "Grant", "Classic Traveller", "T4", "Cepheus Engine"

RULES = {
    "TR-L1": Rule(
        GRANT, "The location table gives each part's Superficial, Minor and Major effects, which accumulate."
    ),
    "TR-S2": Rule(GRANT, "No stat taken to zero is a Superficial wound; one is Minor; two is Major."),
    "TR-S3": Rule(GRANT, "Two sixes in the damage are a critical hit, and count as Major."),
    "TR-E1": Rule(GRANT, "Bleeding costs its rate each round until treated."),
    "TR-E11": Rule(GRANT, "The referee picks what a brain injury does."),
    "TR-E15": Rule(GRANT, "After a heavy hit the referee may rule the part lost. Energy weapons cauterize the stump."),
    "TR-G3": Rule(GRANT, "Two ones on the standing roll: stays up, and does not notice the hit at first."),
    "TR-I1": Rule(
        CEPHEUS,
        "Initiative is 2D plus the DEX modifier. We throw it once, for every base game; ties go to the higher DEX.",
    ),
    "TR-A1": Rule(
        CEPHEUS,
        "A hit is 8 or more on 2D, skill and the DEX modifier, or STR's in melee. We use it for every base game.",
    ),
    "TR-A2": Rule(
        CEPHEUS, "Getting up is a minor action, so it leaves time to attack. The prone cannot attack in melee."
    ),
    "TR-B2": Rule(CLASSIC, "First blood goes whole onto a random stat. Later, each die is a block."),
    "TR-B3": Rule(CLASSIC, "One stat at zero: out 10 minutes. Two: seriously wounded, out 3 hours. Three: dead."),
    "TR-B4": Rule(CLASSIC, "Lesser wounds heal with a medic or 3 days' rest; serious ones need a hospital."),
    "TR-B5": Rule(
        T4, "Rigid armor removes dice, flexible armor turns them into 1 point, and 3 dice at most get through."
    ),
    "TR-B6": Rule(CEPHEUS, "Damage is dice plus Effect, less armor. The first wound goes to END."),
    "TR-B7": Rule(
        CEPHEUS, "Out at two zeros, waking on an END check each minute. Prompt first aid restores twice its Effect."
    ),
    "TR-B9": Rule(CEPHEUS, "Some armor, such as reflec and ablat, has a higher rating against lasers."),
    "TR-R2": Rule(OURS, "With no side given, 1-3 is right and 4-6 left.", True),
    "TR-R3": Rule(OURS, "The location is two dice read as tens and units, or a row that the referee names.", True),
    "TR-R5": Rule(OURS, "No damage means no wound and no effect.", True),
    "TR-R6": Rule(OURS, "A later wound's dice each go to the highest stat; ties go to END, then STR.", True),
    "TR-R7": Rule(OURS, "Bleeding, falls and flat points go one at a time to the highest stat.", True),
    "TR-R8": Rule(OURS, "Severity counts only the stats that this hit took to zero. Three is Major, and dead.", True),
    "TR-R10": Rule(OURS, "A wound's Minor and Major bleeding add, as do separate wounds.", True),
    "TR-R11": Rule(OURS, "Bleeding starts the round after the hit, can kill, and stops with any treatment.", True),
    "TR-R14": Rule(OURS, "An arm hit always drops what that hand holds.", True),
    "TR-R15": Rule(OURS, "A leg hit always fells a standing target, for 1 point.", True),
    "TR-R16": Rule(OURS, "Stun lasts 1, 2 or 3 rounds after this one, by severity.", True),
    "TR-R17": Rule(OURS, "A heavy hit is a Major wound of twice full END. A stump bleeds 1 to 3, on one die.", True),
    "TR-R18": Rule(OURS, "Only a stump is cauterized, unless the option says that energy hits never bleed.", True),
    "TR-R19": Rule(OURS, "Injuries are recorded without roll modifiers. A spine injury paralyses.", True),
    "TR-R20": Rule(OURS, "The optional standing roll: 2D at or under END, less 2 for head and leg hits.", True),
    "TR-R21": Rule(OURS, "For the unaware, stun and unconsciousness wait until the end of the next round.", True),
    "TR-R23": Rule(OURS, "Nobody wakes or recovers while bleeding. Halfway rounds down.", True),
    "TR-R24": Rule(OURS, "Damage that the tabletop has already applied stands as it is.", True),
    "TR-R25": Rule(OURS, "Where armor removes dice, armor against lasers counts as rigid.", True),
    "TR-R26": Rule(
        OURS, "Each point of armor piercing cancels a point of armor, rigid first. It adds no damage.", True
    ),
    "TR-R27": Rule(OURS, "By option, every wound fills END, then STR, then DEX, as in Twodsix.", True),
}
