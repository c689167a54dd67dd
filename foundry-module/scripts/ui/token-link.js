/** Ties a card to its token: point at the link to highlight the token, click to go to it. */

import { nameOf, notify, t, tokensOf } from "../foundry.js";
import { button } from "../shared/dom.js";

/** On the scene being viewed, if it has one there. @param {Actor} actor */
function tokenFor(actor) {
  const tokens = tokensOf(actor).filter((token) => game.user.isGM || !token.hidden);
  return tokens.find((token) => token.object) ?? tokens[0];
}

/**
 * `Orc`, or `Orc #2` among namesakes. Only tokens that the user owns are counted, so the number gives none away.
 * @param {Actor} actor
 */
export function distinctName(actor) {
  const [name, token] = [nameOf(actor), actor.token];
  if (!token || !actor.isOwner) return name;
  const namesakes = token.parent?.tokens.filter((each) => each.name === token.name && Boolean(each.actor?.isOwner));
  const ids = (namesakes ?? []).map(({ id }) => id).sort();
  return ids.length > 1 ? t("token.numbered", { name, n: ids.indexOf(token.id) + 1 }) : name;
}

/** @param {Actor} actor */
export function tokenLink(actor) {
  if (!tokenFor(actor)) return null;
  /** The token on the canvas, if this user can see it now. @returns {any} */
  const shown = () => {
    const object = tokenFor(actor)?.object;
    return object?.visible ? object : null;
  };
  const go = () => {
    const object = shown();
    if (!object) return notify("info", t("token.outOfSight"));
    if (actor.isOwner) object.control({ releaseOthers: true });
    return canvas?.animatePan({ x: object.center.x, y: object.center.y });
  };
  return button(t("token.show", { name: distinctName(actor) }), go, {
    role: "link",
    class: "kd-token",
    ...highlighting(shown),
  });
}

/**
 * Listeners that highlight a token under the pointer. Foundry has no public way: its own combat tracker calls these.
 * @param {() => any} shown
 */
export const highlighting = (shown) => ({
  onpointerenter: (/** @type {Event} */ event) => shown()?._onHoverIn?.(event, { hoverOutOthers: true }),
  onpointerleave: (/** @type {Event} */ event) => shown()?._onHoverOut?.(event),
});
