/**
 * The shapes on the wire. protocol/openrpc.json is the full account.
 *
 * @typedef {Record<string, any>} Json
 * @typedef {Json & {kind: string, id?: string}} GameEvent
 * @typedef {number | number[] | string} Answer
 * @typedef {{reason: string, value: number}} Modifier
 * @typedef {{key: string, purpose: string, label: string, dice?: string, target?: number, modifiers?: Modifier[],
 *   total?: number, faces?: number[], choice?: string, success?: boolean}} RollRecord
 * @typedef {RollRecord & {text: string, choices: string[], formula?: string,
 *   options?: {id: string, label: string, score?: number | string, only?: string[]}[], each_die?: number,
 *   lead_in?: string, wounds?: Json[], new_turn?: {round: number, acting: string},
 *   labels?: Record<string, string>, own?: boolean, attackers?: boolean}} Ask the client adds the
 *   last three from the description. `own`: a question for the combatant's player. `attackers`: a roll for whoever
 *   attacked them.
 * @typedef {{event: string | number, rule: string, page: string, text: string, ours?: boolean}} Step
 * @typedef {{purpose: string, when: string, text: string, target?: number, seconds?: number,
 *   deadly_after?: number}} Due
 * @typedef {{rolls: RollRecord[], steps: Step[], warnings: string[], given: Record<string, Answer>, seed: string}} Work
 * @typedef {Work & {status: "waiting", ask: Ask}} Waiting
 * @typedef {Work & {status: "done", combatant: Json, added: string[], removed: string[],
 *   effects: Record<string, number | boolean | null>, wounds: Json[], due: Due[], ticking: boolean, notes: string[],
 *   traits: {name: string, level: number | null}[], summary: string, line?: string,
 *   sends?: {to: string, event: GameEvent}[]}} Done
 * @typedef {{rolls: string[], text: string, modifier?: number, halved?: boolean, forbidden?: boolean}} Mechanic
 * @typedef {{effect: string, level: number, label: string, mechanics: Mechanic[]}} Level
 * @typedef {{id: string | number, label: string, help?: string, levelled?: boolean, own?: boolean,
 *   modifiable?: boolean, referee?: boolean, question?: boolean, anywhere?: boolean, parts?: Choice[],
 *   attackers?: boolean, defers?: boolean, mechanics?: Mechanic[]}} Choice
 * @typedef {{id: string, label: string, help: string, type: string, default?: any, required?: boolean, main?: boolean,
 *   choices?: Choice[], fields?: Field[], instead_of?: string, each?: boolean}} Field
 * @typedef {{id: string, fields: Field[], turn_fields?: Field[], location?: string, twice?: string}} MoveForm
 * @typedef {{groups?: {id: string, label: string, tab?: string}[], forms?: MoveForm[], for_players?: string[],
 *   unlisted?: {label: string, form: string, command: Json & {kind: string}}}} Moves
 * @typedef {{id: string, label: string, credit: string, locations: Choice[], damage_types: Choice[], traits: Choice[],
 *   conditions: Choice[], purposes: Choice[], options: Field[], combatant: Field[], gauges: string[][],
 *   example: Json, bodies: Choice[], toughness: {label: string, paths: string[], values: (string | number)[]},
 *   events: {id: string, label: string, fields: Field[], offered?: Record<string, boolean>}[],
 *   scores?: string[][], weapon?: Field[], turn_order: string | null, questions?: string[], levels?: Level[], answers?: Choice[], moves?: Moves | null,
 *   wound_levels?: {id: string, label: string, least: number | null}[]
 * }} Description
 * @typedef {{version: string, protocols: number[], rulesets: string[], authorized: boolean}} Greeting
 * @typedef {(key: string, data?: Record<string, string | number>) => string} Translate
 */

/** What a tracker sends. */
export const TURN_EVENTS = ["turn_start", "turn_end", "round_end", "combat_end"];

export const VERSION = "0.2.0";
export const PROTOCOL = 1;
export const INTERNAL_ERROR = -32603;
export const WRONG_PROTOCOL = -32001;
export const UNAUTHORIZED = -32002;

/**
 * The events that call for a roll now owed, when no tracker or clock will send them.
 * @param {Due} due
 * @returns {GameEvent[]}
 */
export function eventsFor(due) {
  if (due.when.startsWith("turn_")) return [{ kind: "turn_start" }, { kind: "turn_end" }];
  return [due.when === "time" ? { kind: "time", seconds: Math.max(1, due.seconds ?? 1) } : { kind: due.when }];
}

/**
 * @param {Description} description
 * @param {string} kind
 */
export function fieldsOf(description, kind) {
  return description.events.find((event) => event.id === kind)?.fields ?? [];
}

/** Any other is the referee's to answer. @param {Ask} ask */
export const isPlayers = ({ dice, own }) => Boolean(dice || own);
