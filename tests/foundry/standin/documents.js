/** Pre-hooks run on the asking client alone, options travel as JSON, and an empty change is no event. */

import { ask } from "./server.js";
import { Collection, clone, diff, expand, Hooks, merge, randomID, setProperty } from "./utils.js";

export const documents = new Map();
export const collections = Object.fromEntries(
  ["Actor", "Scene", "Combat", "ChatMessage"].map((type) => [type, new Collection()]),
);

class Document {
  embedded = { ActiveEffect: new Collection(), Token: new Collection(), Combatant: new Collection() };

  constructor(uuid, source, parent) {
    Object.assign(this, { uuid, _source: source, parent: parent ?? null });
    [this.documentName, this.id] = uuid.split(".").slice(-2);
  }

  get data() {
    return this._source;
  }
  get name() {
    return this.data.name;
  }
  get flags() {
    return this.data.flags ?? {};
  }
  get hidden() {
    return Boolean(this.data.hidden);
  }
  toObject() {
    return clone(this.data);
  }
  updateSource(changes) {
    merge(this._source, expand(changes));
  }

  async update(data, options = {}) {
    await null; // Foundry awaits the document's own _preUpdate first
    const changes = expand(data);
    this._preUpdate?.(changes, options);
    if (!Hooks.call(`preUpdate${this.documentName}`, this, changes, options, game.user.id)) return;
    const changed = diff(this.data, clone(changes));
    if (Object.keys(changed).length) return ask({ op: "update", uuid: this.uuid, data: changed, options });
  }

  delete() {
    return ask({ op: "delete", uuid: this.uuid, options: {} });
  }

  createEmbeddedDocuments(type, list) {
    return Promise.all(list.map((data) => create(type, data, {}, this)));
  }

  deleteEmbeddedDocuments(type, ids) {
    return Promise.all(ids.map((id) => ask({ op: "delete", uuid: `${this.uuid}.${type}.${id}`, options: {} })));
  }
}

export async function create(type, { _id, ...data }, options = {}, parent = null) {
  const id = options.keepId ? _id : randomID();
  if (!/^[a-zA-Z0-9]{16}$/.test(id)) throw new Error("An id is 16 letters and digits.");
  const uuid = `${parent ? `${parent.uuid}.` : ""}${type}.${id}`;
  const draft = new CONFIG[type].documentClass(uuid, expand(clone(data)), parent);
  await null;
  if (Hooks.call(`preCreate${type}`, draft, data, options, game.user.id))
    return ask({ op: "create", uuid, data: draft._source, options });
}

export class ActiveEffect extends Document {
  get statuses() {
    return new Set(this.data.statuses);
  }
  get active() {
    return !this.data.duration?.expired && !this.data.disabled;
  }

  /** Foundry 13 knows only `mode`, which adds by default. 14 has `type`, and still reads `mode`. */
  applyTo(prepared) {
    for (const { key, value, mode = 2, type } of this.data.changes ?? []) {
      const how = (game.release.generation >= 14 && type) || { 2: "add", 5: "override" }[mode];
      const old = key.split(".").reduce((branch, part) => branch?.[part], prepared);
      if (how === "override") setProperty(prepared, key, value);
      else if (how === "add") setProperty(prepared, key, Array.isArray(old) ? [...old, value] : (old ?? "") + value);
    }
  }

  static async fromStatusEffect(statusId) {
    const list = CONFIG.statusEffects;
    const byKey = !Array.isArray(list) || (game.release.generation >= 14 && globalThis.statusListIs === "both");
    const { id, ...status } = (byKey ? list[statusId] : list.find((each) => each.id === statusId)) ?? {};
    if (!id) throw new Error(`Invalid status ID "${statusId}"`);
    return new ActiveEffect("ActiveEffect.unsaved", { ...clone(status), statuses: [id] });
  }
}

export class Actor extends Document {
  get token() {
    return this.parent;
  }
  get type() {
    return this.data.type;
  }
  get items() {
    return (this.data.items ?? []).map(({ _id, ...item }) => ({ id: _id, ...item }));
  }
  /** An unlinked token's actor is its delta over the world actor, flags and all. */
  get data() {
    return this.token ? merge(clone(game.actors.get(this.id)._source), this._source) : this._source;
  }
  /** Prepared data: the source, then the game system's defaults, then each active effect's changes. */
  get system() {
    const prepared = { system: clone(this.data.system) };
    this.prepareBaseData?.(prepared.system);
    for (const effect of this.effects) if (effect.active) effect.applyTo(prepared);
    return prepared.system;
  }
  /** How often an open sheet would have been drawn on this client. */
  redraws = 0;
  /** On loading, and after every change to the actor or its effects. */
  prepareData({ render = true } = {}) {
    if (render) this.redraws++;
  }
  get effects() {
    return this.embedded.ActiveEffect;
  }
  get statuses() {
    return new Set(this.effects.filter((effect) => effect.active).flatMap((effect) => [...effect.statuses]));
  }
  get isOwner() {
    return this.testUserPermission(game.user);
  }
  get hasPlayerOwner() {
    return game.users.contents.some((user) => !user.isGM && this.testUserPermission(user));
  }
  testUserPermission(user) {
    return user.isGM || this.data.ownership?.[user.id] === 3;
  }

  /** Statuses have no fixed id, so two of these at once make two effects. */
  async toggleStatusEffect(id, { active, overlay = false } = {}) {
    const effect = await ActiveEffect.fromStatusEffect(id);
    const existing = this.effects.filter((each) => each.statuses.size === 1 && each.statuses.has(id));
    if (existing.length && !active)
      await this.deleteEmbeddedDocuments(
        "ActiveEffect",
        existing.map((each) => each.id),
      );
    if (existing.length || active === false) return existing.length ? Boolean(active) : undefined;
    return create("ActiveEffect", { ...effect.toObject(), flags: { core: { overlay } } }, {}, this);
  }
}

export class Scene extends Document {
  get tokens() {
    return this.embedded.Token;
  }
  get active() {
    return this.data.active ?? true;
  }
}

export class Token extends Document {
  get disposition() {
    return this.data.disposition ?? -1; // hostile
  }
  get actorLink() {
    return this.data.actorLink;
  }
  get actorId() {
    return this.data.actorId;
  }
  get actor() {
    return this.actorLink ? game.actors.get(this.actorId) : documents.get(`${this.uuid}.Actor.${this.actorId}`);
  }
}

export class Combatant extends Document {
  get token() {
    return documents.get(this.data.token);
  }
  get actor() {
    return this.token?.actor;
  }
  get defeated() {
    return Boolean(this.data.defeated);
  }
  get isDefeated() {
    return this.defeated || this.actor.statuses.has("dead");
  }
}

export class Combat extends Document {
  turns = [];
  get combatants() {
    return this.embedded.Combatant;
  }
  get round() {
    return this.data.round;
  }
  get turn() {
    return this.data.turn;
  }
  get started() {
    return this.round > 0;
  }
  get combatant() {
    return this.turns[this.turn];
  }

  setupTurns() {
    this.turns = this.combatants.contents.sort((a, b) => b.data.initiative - a.data.initiative);
  }

  startCombat() {
    return this.update({ round: 1, turn: 0 });
  }

  nextTurn() {
    const plays = (combatant) => !(this.data.skipDefeated && combatant.isDefeated);
    const turn = this.turns.findIndex((combatant, index) => index > this.turn && plays(combatant));
    if (turn >= 0) return this.update({ turn }, { direction: 1 });
    const worldTime = { delta: CONFIG.time.roundTime };
    return this.update({ round: this.round + 1, turn: this.turns.findIndex(plays) }, { direction: 1, worldTime });
  }

  previousTurn() {
    const back = this.turn > 0 ? { turn: this.turn - 1 } : { round: this.round - 1, turn: this.turns.length - 1 };
    return this.update(back, { direction: -1 });
  }

  /** Keeps the turn with whoever has it. */
  async setInitiative(combatant, initiative) {
    const current = this.combatant;
    await combatant.update({ initiative });
    await this.update({ turn: this.turns.indexOf(current) }, { turnEvents: false });
  }
}

export class ChatMessage extends Document {
  get whisper() {
    return this.data.whisper ?? [];
  }
  get content() {
    return this.data.content;
  }
  get speaker() {
    return this.data.speaker ?? {};
  }
  get rolls() {
    return this.data.rolls ?? [];
  }
  get blind() {
    return Boolean(this.data.blind);
  }
  get timestamp() {
    return this.data.timestamp;
  }
  get isContentVisible() {
    if (this.blind && this.rolls.length) return this.whisper.includes(game.user.id);
    return !this.whisper.length || this.whisper.includes(game.user.id) || this.data.author === game.user.id;
  }
  static create(data, options) {
    return create("ChatMessage", { author: game.user.id, timestamp: Date.now(), ...data }, options);
  }
}

export function load(uuid, source) {
  const parts = uuid.split(".");
  const [type, parent] = [parts.at(-2), documents.get(parts.slice(0, -2).join("."))];
  const document = new CONFIG[type].documentClass(uuid, source, parent);
  documents.set(uuid, document);
  if (parent && type === "Actor") parent._source.delta = source;
  else (parent ? parent.embedded : collections)[type].set(document.id, document);
  return document;
}

/** A change that the server has made. */
export function apply({ op, uuid, data, options, userId }) {
  const document = op === "create" ? load(uuid, data) : documents.get(uuid);
  const type = document.documentName;
  if (op === "update") merge(document._source, clone(data));
  if (op === "delete") {
    for (const key of [...documents.keys()]) if (`${key}.`.startsWith(`${uuid}.`)) documents.delete(key);
    (document.parent?.embedded ?? collections)[type].delete(document.id);
  }
  if (type === "ActiveEffect") document.parent.prepareData?.(options);
  else if (op !== "delete") document.prepareData?.(options);
  if (op === "update") document._onUpdate?.(data, options, userId);
  Hooks.callAll(
    `${op}${type}`,
    document,
    ...(op === "update" ? [data] : []),
    { ...options, parent: document.parent },
    userId,
  );
  if (type === "Combatant") document.parent.setupTurns();
  if (options.worldTime) Hooks.callAll("updateWorldTime", 0, options.worldTime.delta, {}, userId);
  return document;
}
