/** The service's token: the one that is kept, one from a link, or one that is typed. @import { DeviceRules } from "../desk/rules.js" */

import { form, h, row, submit } from "../../shared_js/dom.js";
import { keepSetting, setting } from "../desk/settings.js";
import { notice } from "../ui/notices.js";

const NEEDED =
  "This service needs its token. Whoever started it has that: it is the one that they gave it, or else it is in the " +
  "link that “knockdown serve --lan” shows.";

/** Not URLSearchParams, which reads a plus sign as a space. @param {string} text */
function tokenIn(text) {
  const written = /[#&]token=([^&]+)/.exec(text)?.[1];
  try {
    return written && decodeURIComponent(written);
  } catch {
    return written;
  }
}

/** A token in the address would be shown, bookmarked and passed on. */
export function takeLinked() {
  const token = tokenIn(location.hash);
  if (token) history.replaceState(null, "", location.pathname + location.search);
  return token;
}

/**
 * A token is kept only once the service has taken it, and the kept one is tried first, so no old link can erase it.
 * @param {DeviceRules} rules
 */
export function signIn(rules) {
  let [tried, next] = [setting("token") ?? "", takeLinked()];
  /** What to say if `tried` is refused. */
  let refusal = tried && "The token that this browser had is no longer the right one.";
  const input = h("input", { type: "password", autocomplete: "off", required: true, "aria-label": "Token" });
  const typed = form(
    () => use(tokenIn(input.value) ?? input.value.trim(), "That is not the right token."),
    row(input, submit("Connect")),
  );

  /** @type {(token: string, ifRefused: string) => Promise<unknown>} */
  function use(token, ifRefused) {
    [tried, refusal, next] = [token, ifRefused, undefined];
    return rules.connect(token);
  }

  function onChange() {
    if (rules.service?.status === "connected") {
      if (tried) keepSetting("token", tried);
      [input.value, next, refusal] = ["", undefined, tried && "The service's token has changed."];
      notice("token", "");
    } else if (rules.service?.status !== "token") return;
    else if (next) use(next, "The token in that link is not the right one. The link may be an old one.");
    else notice("token", `${refusal} ${NEEDED}`.trim(), typed);
  }

  rules.events.addEventListener("change", onChange);
  addEventListener("hashchange", () => {
    next = takeLinked();
    onChange();
  });
  addEventListener("storage", () => {
    const kept = setting("token"); // another tab has just been let in
    if (rules.service?.status === "token" && kept && kept !== tried) use(kept, refusal);
  });
  rules.connect(tried);
}
