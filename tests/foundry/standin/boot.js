/** Starts a client: the game system, then the module from its manifest, then init, setup and ready. */

import * as Documents from "./documents.js";
import { ask, emit, inFlight, join } from "./server.js";
import { ApplicationV2, notifications, Roll, showMessage } from "./ui.js";
import { Collection, Hooks, OPERATOR, randomID, setProperty } from "./utils.js";

const query = new URLSearchParams(location.search);
const channels = {};
const { world, listen } = await join(query.get("user"), hear);
const { documents, collections, Actor, ChatMessage } = Documents;
// Beside the page, under any route prefix, unless a host keeps modules on another server.
const module = new URL(query.get("module") ?? "modules/knockdown/", location).href;
const manifest = await (await fetch(`${module}module.json`)).json();
const words = await (await fetch(`${module}${manifest.languages[0].path}`)).json();

function hear(message) {
  if (message.op === "emit") for (const listener of channels[message.channel] ?? []) listener(message.data);
  else if (message.op === "user") {
    game.users.get(message.id).active = message.active;
    Hooks.callAll("userConnected", game.users.get(message.id), message.active);
  } else if (message.op === "setting") {
    const old = world.settings[message.key];
    world.settings[message.key] = message.value;
    if (message.key === "core.time")
      Hooks.callAll("updateWorldTime", message.value, message.value - (old ?? 0), {}, message.userId);
    else if (old !== message.value) settings.settings.get(message.key)?.onChange?.(message.value);
  } else if (message.op !== "ping") return Documents.apply(message);
}

const settings = {
  settings: new Map(),
  menus: new Map(),
  register(namespace, key, data) {
    this.settings.set(`${namespace}.${key}`, data);
  },
  registerMenu(namespace, key, data) {
    if (!(data.type.prototype instanceof ApplicationV2)) throw new Error("A menu's type is an application.");
    this.menus.set(`${namespace}.${key}`, data);
  },
  get(namespace, name) {
    const key = `${namespace}.${name}`;
    const setting = this.settings.get(key);
    if (!setting) throw new Error(`"${key}" is not a registered game setting`);
    return (
      (setting.scope === "client" ? JSON.parse(localStorage.getItem(key)) : world.settings[key]) ?? setting.default
    );
  },
  async set(namespace, name, value) {
    const key = `${namespace}.${name}`;
    const setting = this.settings.get(key);
    if (setting.scope !== "client") return ask({ op: "setting", key, value });
    localStorage.setItem(key, JSON.stringify(value));
    setting.onChange?.(value);
  },
};

const wordsFor = (key) => key.split(".").reduce((branch, part) => branch?.[part], words);

function localize(key) {
  const text = wordsFor(key);
  if (typeof text !== "string") console.error(`No translation for ${key}`);
  return text ?? key;
}

const users = new Collection(world.users.map((user) => [user.id, user]));
const activeGM = () => users.find((user) => user.isGM && user.active);
const user = Object.defineProperty(users.get(query.get("user")), "isActiveGM", { get: () => activeGM() === user });
user.targets = new Set();

/**
 * An array in 13. Accounts of 14 differ, so a test may choose one by setting `statusListIs` before the page loads:
 * - "keyed": keyed by id, and only reads like an array;
 * - "array": still an array, whose methods do not see what is assigned by key;
 * - "both": an array that has each status under its id too, where neither way of adding does the other.
 */
function statusList(list) {
  const shape = world.generation < 14 ? "array" : (globalThis.statusListIs ?? "keyed");
  if (shape === "array") return list;
  const keyed = Object.fromEntries(list.map((status) => [status.id, status]));
  if (shape === "both") return Object.assign(list, keyed);
  for (const method of ["find", "some", "filter", "map"]) {
    Object.defineProperty(keyed, method, { value: (test) => Object.values(keyed)[method](test) });
  }
  return keyed;
}

const classes = { ...Documents };
const types = ["Actor", "ActiveEffect", "Scene", "Token", "Combat", "Combatant", "ChatMessage"];
Object.assign(globalThis, {
  Hooks,
  Actor,
  ChatMessage,
  Roll,
  ...(world.generation >= 14 && { _del: { [OPERATOR]: "ForcedDeletion" } }),
  CONFIG: {
    ...Object.fromEntries(types.map((type) => [type, { documentClass: classes[type] }])),
    time: { roundTime: 0 },
  },
  foundry: { utils: { randomID, setProperty }, applications: { api: { ApplicationV2 } } },
  fromUuidSync: (uuid) => documents.get(uuid) ?? null,
  ui: { notifications },
  canvas: { tokens: { controlled: [] } },
  game: {
    user,
    users,
    settings,
    actors: collections.Actor,
    scenes: collections.Scene,
    combats: collections.Combat,
    messages: collections.ChatMessage,
    release: { generation: world.generation },
    system: { id: world.system, version: world.version, title: world.system },
    modules: new Map([[manifest.id, { ...manifest, active: true }]]),
    i18n: {
      localize,
      has: (key) => typeof wordsFor(key) === "string",
      format: (key, data) => localize(key).replace(/{(\w+)}/g, (_, name) => data[name]),
    },
    time: {
      advance: (seconds) =>
        ask({ op: "setting", key: "core.time", value: (world.settings["core.time"] ?? 0) + seconds }),
    },
    socket: {
      on: (channel, listener) => {
        channels[channel] = [...(channels[channel] ?? []), listener];
      },
      emit: (channel, data) =>
        (manifest.socket || channel.startsWith("system.")) && emit({ op: "emit", channel, data }),
    },
  },
  // For the tests, which play the people at the table.
  standin: { module, create: Documents.create, inFlight, ping: () => ask({ op: "ping" }) },
});

const SYSTEMS = { gurps: "gurps", twodsix: "twodsix", od6s: "od6s", "nonex-ist-od6s": "od6s" };
const system = SYSTEMS[world.system] ? await import(`./systems/${SYSTEMS[world.system]}.js`) : { statuses: [] };
Object.assign(words, system.words);
Hooks.once("init", () => {
  CONFIG.statusEffects = statusList(system.statuses);
});
await globalThis.beforeModules?.();
for (const href of manifest.styles) {
  document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href: `${module}${href}` }));
}
for (const path of manifest.esmodules) await import(`${module}${path}`);

Hooks.callAll("init");
for (const [uuid, source] of Object.entries(world.documents)) Documents.load(uuid, source);
for (const document of documents.values()) document.prepareData?.();
for (const combat of game.combats) combat.setupTurns();
Hooks.callAll("setup");
for (const hook of ["createChatMessage", "updateChatMessage"]) Hooks.on(hook, showMessage);
Hooks.on("deleteChatMessage", ({ id }) => document.querySelector(`[data-message-id="${id}"]`)?.remove());
for (const message of game.messages) showMessage(message);
Hooks.callAll("renderPlayers", {}, document.querySelector("#players"));
Hooks.callAll("ready");
listen();
game.ready = true;
