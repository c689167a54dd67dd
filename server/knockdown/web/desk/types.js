/**
 * What the panels draw, and all that they may ask for. A fight on this device and a shared table both look like this.
 * @import { Answer, Ask, Description, Json, RollRecord, Step } from "../../shared_js/protocol.js"
 *
 * @typedef {Json & {kind: string}} Command
 * @typedef {Json & {label: string, command: Command, score?: number | string, targets?: string[]}} Legal
 *
 * @typedef {Json & {name: string, side: string, combatant: Json, effects?: Json, status?: string}} Fighter
 *   To a player, someone else's has only `name`, `side`, `status` and the visible `combatant.conditions`.
 *
 * @typedef {object} Fight
 * @property {string} ruleset
 * @property {number} round 0 outside a fight
 * @property {string | null} acting
 * @property {string[]} order
 * @property {Record<string, Fighter>} fighters
 * @property {Json} [options] the house rules
 *
 * @typedef {RollRecord & {who?: string}} Roll
 *
 * @typedef {object} Entry one move in the log
 * @property {number} number from 1
 * @property {Command[]} [commands] absent if it is hidden from this player, or too old to correct
 * @property {string} [said] the typed line that they were read from
 * @property {number} [round] in which it was made
 * @property {string | null} [acting]
 * @property {string} [line]
 * @property {Json[]} [wounds]
 * @property {Roll[]} [rolls]
 * @property {Step[]} [steps]
 * @property {{code: string, plain: string}[]} [notices]
 * @property {string} [struck] why it no longer counts
 * @property {boolean} [removed] by the GM
 *
 * @typedef {object} View
 * @property {number} revision raised by each change to the fight, and never lowered
 * @property {number} [serial] orders a table's pushes
 * @property {string | null} table null for a fight on this device
 * @property {"gm" | "player"} role
 * @property {string[]} yours
 * @property {string[]} offered
 * @property {Fight} fight
 * @property {Legal[]} legal
 * @property {Entry[]} log the recent entries, oldest first
 * @property {number} entries how many there are in all
 * @property {string} line what the last change did
 * @property {number} [added] how many entries it added, if it was a move
 * @property {(Ask & {who?: string}) | null} ask the open one, if it may be answered here
 * @property {Roll[]} [rolled] what the move that asks has rolled so far
 * @property {(Json & {who?: string}) | null} asking whose the open ask is
 * @property {string | null} undo what it would take back
 * @property {string | null} redo
 * @property {unknown} [asks] the rolls that a table stops for, as this key last chose
 * @property {boolean} [advice] whether a table's players may ask for it
 * @property {Json[]} [keys] a table's players, for its GM
 *
 * @typedef {{id: string, label: string}} Pending saved, but not yet answered
 * @typedef {Pending & {why: string}} Refused turned down after its caller had stopped waiting
 *
 * @typedef {"thrown" | "real" | "auto"} Dice `auto` also takes the fighter's choices, such as a defense, for them
 * @typedef {{all: Dice, fighters: Record<string, Dice>}} DiceSetting
 *
 * @typedef {Promise<"done" | "asked" | "waiting">} Sent A change is saved first. This settles when it is done, when it
 *   stops at an ask, or after a moment without an answer. It rejects with the rules' error.
 *
 * @typedef {object} Desk
 * @property {View} view
 * @property {Description} game
 * @property {Pending[]} pending
 * @property {Refused[]} refused
 * @property {DiceSetting} dice
 * @property {AbortSignal} signal aborted when the page leaves this desk: give it to listeners outside your panel
 * @property {(draw: (view: View) => void) => () => void} subscribe calls `draw` now and after each change, until the
 *   function that it returns is called
 * @property {(commands: Command[], more?: {label?: string, options?: Json}) => Sent} play `label` stands for the move
 *   while it waits or if it is refused late, so put in it what was typed. `options` holds only the house rules that
 *   change; null restores a default.
 * @property {(given: Record<string, Answer | null>) => Sent} answer by the ask's key; null has it thrown
 * @property {() => Promise<unknown>} cancel drops the move that asks
 * @property {() => Sent} undo
 * @property {() => Sent} redo
 * @property {(entry: number, change: {commands?: Command[], given?: Record<string, Answer>}) => Sent} amend
 * @property {(entry: number) => Sent} remove
 * @property {(key: string) => Sent} reroll
 * @property {(who: string, fields: Json) => Sent} correct
 * @property {(before: number) => Promise<Entry[]>} older some of the entries before that number, oldest first
 * @property {(id: string) => Promise<unknown>} dismiss forgets one of `refused`
 * @property {(dice: Dice | null, who?: string) => void} setDice for one fighter (null: as everyone), or for everyone
 * @property {() => Promise<string>} export the saved fight, as the text of a file
 * @property {(method: string, params?: Json, signal?: AbortSignal) => Promise<any>} call a method that keeps nothing.
 *   A long one that is given a signal holds up no move, and can be abandoned.
 * @property {() => void} close
 */

export {};
