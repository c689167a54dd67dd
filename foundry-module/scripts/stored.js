/**
 * The shapes of what is kept in an actor's flags.
 *
 * @import { Answer, Done, Due, GameEvent, Json, Modifier, Waiting } from "./shared/protocol.js"
 * @import { DefenseRoll, Happening, Pools, SheetRoll } from "./hosts/host.js"
 *
 * @typedef {{on: string[], off: string[]}} Switches
 *
 * @typedef {object} Chores what is left to do once an entry's state is stored
 * @property {string[]} on statuses
 * @property {string[]} off
 * @property {Switches} [afterHost] statuses that the game system is about to switch too
 * @property {string[]} [levels] the levelled statuses to show, in place of any others
 * @property {boolean} [defeated]
 * @property {boolean} card
 * @property {Sent[]} [send] events to deliver to other actors
 * @property {Sent[]} [recall] those to take back from them
 *
 * @typedef {{id: string, to: string, event: GameEvent}} Sent an event for another actor, and the id of its entry there
 *
 * @typedef {object} Attack who made an attack
 * @property {string} from the attacker's uuid
 * @property {string} name
 * @property {string} [weapon]
 * @property {boolean} [named] it was rolled with no one target, and given this one afterwards
 * @property {boolean} unseen so other players are not told who it was
 * @property {string[]} assumed the fields of the event that the roll did not show
 *
 * @typedef {Pick<Entry, "id" | "events" | "quiet" | "blind"> & {attack: Attack}} Hit an attack roll that has succeeded
 *
 * @typedef {object} FromDialog damage that came through the game system's dialog, and so may be an attack's
 * @property {string} [rolledBy] the id of the actor who rolled it, if the game system says
 * @property {string} [replaces] whoever applied it chose it in place of the damage of the attack with this id
 * @property {boolean} [multiple] the dialog was set to apply it several times, and this is not the first
 * @property {boolean} [apart] whoever applied it said that it is another blow
 *
 * @typedef {object} Struck of an attack that has had damage, from its card or from the game system
 * @property {number} hits how many got past the defense
 * @property {number} toApply how many of those are still to come through the dialog, one by one
 * @property {number} [seq] of the entry that brought the last of them
 *
 * @typedef {object} Letter something for another actor, kept on its sender until the lead delivers it
 * @property {string} id
 * @property {number} at
 * @property {string} [actor] the sender
 * @property {string} [to]
 * @property {Hit} [hit]
 * @property {string[]} [among] the hit's targets, when it had none or several
 * @property {string} [drops] the id of a hit that struck nobody
 * @property {Order} [order]
 * @property {EarlyDefense} [defense]
 *
 * @typedef {DefenseRoll & Pick<SheetRoll, "secrecy"> & {against: string[]}} EarlyDefense `against`: the hits it may answer
 *
 * @typedef {object} Turn a moment of a fight
 * @property {string} combat
 * @property {number} mark see marks.js
 * @property {boolean} [joins] the actor sat out the quiet turns before it
 * @property {boolean} [rewinds] the tracker stepped back to it
 * @property {boolean} [firm] the tracker cannot take back this, or anything earlier
 *
 * @typedef {object} Entry something that happened to the actor
 * @property {string} id also its card's
 * @property {number} seq
 * @property {number} at when it was queued, or last vouched for
 * @property {"new" | "asking" | "stale" | "deadly" | "proposed" | "refused" | "resolved" | "undone" | "discarded"} state
 * @property {GameEvent[]} events
 * @property {Pools} before
 * @property {Pools} after
 * @property {Pools} [ours] how far Knockdown itself moved the pools, as against the game system or a person: `{hp: -7}`
 * for damage rolled on a card. It is part of `after`, and is given back before the entry is played again.
 * @property {Pools} [shift] how far corrections to earlier entries have moved `before` and `after`
 * @property {Record<string, Answer>} given every die thrown or typed for it, in case an amendment needs one again
 * @property {string[]} [used] the keys of those that its result used
 * @property {string} seed
 * @property {boolean} [quiet]
 * @property {string[]} [blind] actors whose players may not learn of it
 * @property {Happening["doubt"] | "settled" | "repeated" | "stopped" | "critical"} [doubt]
 * @property {Attack} [attack]
 * @property {Struck} [struck]
 * @property {FromDialog} [dialog]
 * @property {boolean} [delivered] it came from another actor, and may come again
 * @property {Record<string, Answer>} [ahead] answers that came before their question, by purpose, such as the dice of a
 * defense rolled on the sheet. Each moves to `given` once the rules ask for it, since only then is its key known.
 * @property {string} [reopened] a purpose that is put to a person, even for an NPC
 * @property {boolean} [rollsRest] the GM has stopped waiting for people's dice
 * @property {boolean} [settled] an attack that has run to its end once. A correction may put it back in the queue to be
 * played again, and it must not then be taken for an attack that still waits for its damage.
 * @property {Sent[]} [sent]
 * @property {number} [sendings] how many it has ever sent
 * @property {boolean} [fixed]
 * @property {boolean} [resync]
 * @property {string} [source]
 * @property {Turn} [turn]
 * @property {{edits?: Switches}} [judged] how the token's statuses stood when this attack's defense was rolled
 * @property {Switches} [edits] conditions that the GM switched by hand just before it
 * @property {Record<string, Modifier[]>} [modifiers]
 * @property {boolean} [amended] the GM has corrected it (Amend, Reroll, Give back), so the sheet is set to what the rules
 * make of it. Otherwise damage that the game system applied stands, even where the rules would take less.
 * @property {boolean} [confirmed] the GM lets this time pass, though it could kill
 * @property {boolean} [accepted] the GM has seen the result and wants it written
 * @property {boolean} [started] it has been put to a person, so it stays first even if an earlier one arrives late
 * @property {boolean} [carded]
 * @property {Pools} [refund] what the host took that the rules did not, for the card to offer back
 * @property {boolean} [clears] it forgets every condition and injury
 * @property {Entry[]} [dropped] what was waiting when it did
 * @property {boolean} [rewound] it was undone because the tracker went back
 * @property {Done | Waiting} [result]
 * @property {string} [error]
 * @property {Chores} [chores]
 *
 * @typedef {object} Standing where the last result left the actor
 * @property {Json | null} memory the service's own
 * @property {string[]} conditions
 * @property {string[]} levels the statuses that show the numbers in its `effects`
 * @property {Due[]} due
 * @property {boolean} ticking
 * @property {Pools | null} pools as the rules last saw them
 *
 * @typedef {object} Past a settled entry, kept so that it can be taken back or played again
 * @property {Entry} entry
 * @property {Standing} [before]
 * @property {string[]} [displaced] statuses that the host took off to make room for its own
 * @property {boolean} [routine] a turn, time or the like with no card, which is not offered for undo
 *
 * @typedef {object} Books
 * @property {string} key
 * @property {number} revision
 * @property {number} seq
 * @property {Record<string, number>} marks the last moment queued, by combat
 * @property {Entry[]} queue
 * @property {string[]} taken the paths of entries and orders that it has taken in. The next revision deletes them.
 * @property {string[]} [received] the ids of the latest entries that were `delivered`
 * @property {Past[]} history oldest first
 * @property {Record<string, Pick<Entry, "seed" | "given">>} spare the dice of turns that the tracker took back
 * @property {string} [card] the newest
 * @property {Pools} [sheet] the pools as this revision left them
 * @property {boolean} [wroteSheet]
 *
 * @typedef {Standing & Books} Ledger
 *
 * @typedef {object} Order a click, kept until the lead carries it out
 * @property {string} id
 * @property {number} at
 * @property {"answer" | "confirm" | "discard" | "amend" | "reroll" | "undo" | "clear" | "refund" | "defend" | "rollRest"} type
 * @property {boolean} [byPlayer]
 * @property {string} [from] the actor whose letter brought it
 * @property {string} [entry]
 * @property {Json} [data]
 *
 * @typedef {object} Overrides the GM's settings for an actor, which its unlinked tokens do inherit
 * @property {string} [roller]
 * @property {string} [style] how it defends when nobody chooses for it
 * @property {string[]} ignored
 * @property {{name: string, level?: number}[]} added
 */

export {};
