export const OPERATOR = "__$OPERATOR$__";
export const isObject = (value) => value?.constructor === Object;
export const clone = (value) => JSON.parse(JSON.stringify(value));

export function randomID() {
  const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
  return Array.from({ length: 16 }, () => letters[Math.floor(Math.random() * letters.length)]).join("");
}

export function setProperty(object, path, value) {
  const keys = path.split(".");
  const last = keys.pop();
  let target = object;
  for (const key of keys) target = target[key] ??= {};
  target[last] = isObject(target[last]) && isObject(value) ? merge(target[last], value, false) : value;
}

/** Dotted keys become objects at every depth, flags included. */
export function expand(data) {
  const expanded = {};
  for (const [key, value] of Object.entries(data)) setProperty(expanded, key, isObject(value) ? expand(value) : value);
  return expanded;
}

/** Objects merge; arrays replace. */
export function merge(target, changes, deletes = true) {
  for (const [key, value] of Object.entries(changes)) {
    if (deletes && key.startsWith("-=")) delete target[key.slice(2)];
    else if (deletes && value?.[OPERATOR]) delete target[key];
    else target[key] = isObject(value) ? merge(isObject(target[key]) ? target[key] : {}, value, deletes) : value;
  }
  return target;
}

export function diff(source, changes) {
  const found = {};
  for (const [key, value] of Object.entries(changes)) {
    if (key.startsWith("-=") || value?.[OPERATOR]) {
      if (key.startsWith("-=") && game.release.generation >= 14) console.error("The -= syntax is deprecated.");
      if (key.replace("-=", "") in source) found[key] = value;
    } else if (isObject(value) && isObject(source[key])) {
      const inner = diff(source[key], value);
      if (Object.keys(inner).length) found[key] = inner;
    } else if (JSON.stringify(value) !== JSON.stringify(source[key])) found[key] = value;
  }
  return found;
}

/** Like Foundry's, it iterates over values. */
export class Collection extends Map {
  get contents() {
    return [...this.values()];
  }
  [Symbol.iterator]() {
    return this.values();
  }
  filter(test) {
    return this.contents.filter(test);
  }
  find(test) {
    return this.contents.find(test);
  }
  map(change) {
    return this.contents.map(change);
  }
}

const listeners = {};
export const Hooks = {
  on(name, listener) {
    listeners[name] = [...(listeners[name] ?? []), listener];
  },
  once(name, listener) {
    const wrapper = (...args) => {
      listeners[name] = listeners[name].filter((each) => each !== wrapper);
      return listener(...args);
    };
    Hooks.on(name, wrapper);
  },
  /** Listeners are not awaited, and one that returns false stops the rest. */
  call: (name, ...args) => (listeners[name] ?? []).every((listener) => run(listener, args) !== false),
  callAll(name, ...args) {
    for (const listener of listeners[name] ?? []) run(listener, args);
  },
};

function run(listener, args) {
  try {
    return listener(...args);
  } catch (error) {
    console.error(error);
  }
}
