/** @import { Host } from "./host.js" */

import { gameAid } from "./game-aid.js";

/** By the game system's id. @type {Record<string, Host | undefined>} */
export const HOSTS = { gurps: gameAid };
