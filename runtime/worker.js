/**
 * The rules in a module Worker: JSON-RPC text in by postMessage, and the reply's text out. Calls made before Python is
 * ready wait. If it cannot start, each is refused with the reason. If it crashes, the Worker's `error` event fires.
 */

/** The build fills in each file's hash. @type {Record<string, string>} */
const INTEGRITY = {};
/** Python's turn, before the Worker looks for new messages. */
const SLICE_MS = 2;
const INTERNAL_ERROR = -32603;
const BOOT = `
import sys
from importlib.machinery import ExtensionFileLoader, ModuleSpec

class Native:  # the one module that cannot be imported from a zip
    def find_spec(name, *_):
        if name == "msgspec._core":
            return ModuleSpec(name, ExtensionFileLoader(name, "/msgspec.so"), origin="/msgspec.so")

sys.meta_path.insert(0, Native)
sys.path[:] = ["/rules.zip", *(path for path in sys.path if path.endswith(".zip"))]
from knockdown.rpc.worker import Worker
Worker()
`;

/** `code` is `missing` or `unsupported`. */
class NotStarted extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** @type {string[]} */
const inbox = [];
/** Unlike a timer, a message to oneself is not delayed. */
const again = new MessageChannel();
let serve = () => {};
let scheduled = false;

self.onmessage = ({ data }) => {
  inbox.push(typeof data === "string" ? data : "");
  serve();
};
again.port1.onmessage = () => {
  scheduled = false;
  serve();
};

start()
  .then(answering, refusing)
  .then((handler) => {
    serve = handler;
    again.port2.postMessage(null);
  });

/** @typedef {{receive: (text: string) => void, step: () => string | undefined, busy: boolean}} Python */

/** @param {Python} python rpc/worker.py */
function answering(python) {
  return () => {
    for (const text of inbox.splice(0)) python.receive(text);
    const until = performance.now() + SLICE_MS;
    while (python.busy && performance.now() < until) {
      const reply = python.step();
      if (reply) self.postMessage(reply);
    }
    if (!python.busy || scheduled) return;
    scheduled = true;
    again.port2.postMessage(null);
  };
}

/** @param {Error} cause */
function refusing(cause) {
  console.error(cause);
  const known = cause instanceof NotStarted;
  const message = known ? cause.message : "The built-in rules could not start. The browser's console has the details.";
  const error = { code: INTERNAL_ERROR, message, data: { code: known ? cause.code : "not_started" } };
  return () => {
    for (const text of inbox.splice(0)) self.postMessage(JSON.stringify({ jsonrpc: "2.0", id: idIn(text), error }));
  };
}

/** @param {string} text */
function idIn(text) {
  try {
    return JSON.parse(text).id ?? null;
  } catch {
    return null;
  }
}

/** @returns {Promise<Python>} */
async function start() {
  const [{ loadPyodide }, { default: createPyodideModule }, wasm, library, rules, msgspec, lock] = await Promise.all([
    load("pyodide.js", (url) => import(url)),
    load("pyodide.asm.js", (url) => import(url)),
    download("pyodide.asm.wasm").then(compilable),
    download("python_stdlib.zip"),
    download("rules.zip"),
    download("msgspec.wasm"),
    download("pyodide-lock.json"),
  ]);
  // Pyodide waits for ever on a file that is broken or has the wrong type, so it is handed the ones checked here.
  self.fetch = async (url) =>
    new Response(String(url).endsWith(".wasm") ? wasm : library, { headers: { "Content-Type": "application/wasm" } });
  const pyodide = await loadPyodide({
    indexURL: new URL(".", import.meta.url).href,
    lockFileContents: new TextDecoder().decode(lock),
    createPyodideModule,
  });
  pyodide.FS.writeFile("/rules.zip", new Uint8Array(rules));
  pyodide.FS.writeFile("/msgspec.so", new Uint8Array(msgspec));
  Object.assign(self, { pyodide }); // for the console, and the benchmark
  return pyodide.runPython(BOOT);
}

/**
 * @template T
 * @param {string} name
 * @param {(url: string) => Promise<T>} get
 */
async function load(name, get) {
  try {
    return await get(new URL(name, import.meta.url).href);
  } catch {
    throw new NotStarted(
      "missing",
      `A file of the built-in rules, ${name}, is missing or incomplete. Reload, and if that fails, install Knockdown again.`,
    );
  }
}

/** @param {string} name */
function download(name) {
  return load(name, async (url) => (await fetch(url, { integrity: INTEGRITY[name], cache: "no-cache" })).arrayBuffer());
}

/** @param {ArrayBuffer} wasm */
async function compilable(wasm) {
  try {
    await WebAssembly.compile(wasm);
    return wasm;
  } catch {
    throw new NotStarted(
      "unsupported",
      "This browser cannot run the built-in rules: its WebAssembly is too old, or is switched off for this site.",
    );
  }
}
