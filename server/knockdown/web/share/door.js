/** What stands in for the panels until a table answers, and after its key has stopped working. @import { SharedDesk } from "../desk/shared.js" */

import { button, h, row } from "../../shared_js/dom.js";
import { confirmed } from "../ui/dialog.js";
import { redrawFor } from "../ui/redraw.js";
import { leave, ownSeat } from "./seat.js";

/** @param {SharedDesk} desk */
export function watchDoor(desk) {
  const door = h("section", { id: "door", class: "card kd-stack", role: "status" });
  const isHome = ownSeat()?.key === desk.seat.key;
  let isReady = false;
  const goHome = async () => {
    const detail = "It is as it was when you shared it. This browser forgets the table's key.";
    if (!isHome || (await confirmed("Go back to the fight on this device?", "Go back", { detail }))) leave(desk.seat);
  };
  const home = () => isHome && row(button("Go back to this device's fight", goHome));
  const draw = () => {
    const { shut, status } = desk.rules;
    const isAway = status === "down" || status === "blocked";
    document.body.classList.toggle("at-door", Boolean(shut) || !isReady);
    if (shut)
      for (const dialog of document.querySelectorAll("dialog:not(.question)")) dialog.dispatchEvent(new Event("close"));
    const unsent = desk.pending.map(({ label }) => label).join(" · ");
    redrawFor(door, [shut, isAway && !shut], () =>
      shut
        ? [
            h("h2", {}, isHome ? "The shared table cannot be opened" : "This link no longer works"),
            h("p", {}, shut, !isHome && " To play on, ask the GM for a new link."),
            unsent && h("p", {}, `Still unsent: ${unsent}`),
            home(),
          ]
        : [
            h("h2", {}, "Joining the table…"),
            isAway && h("p", {}, "The service is not answering. Check that this device is on the GM's network."),
            isAway && home(),
          ],
    );
  };
  document.querySelector("main")?.append(door);
  desk.rules.events.addEventListener("change", draw);
  desk.ready.then(() => {
    isReady = true;
    draw();
  });
  draw();
}
