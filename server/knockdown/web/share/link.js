/**
 * A key as a QR code, and as a link to copy.
 * @import { SharedDesk } from "../desk/shared.js"
 *
 * @typedef {{links: {url: string, qr: string}[], reachable: boolean}} Links
 */

import { button, fill, h, row } from "../../shared_js/dom.js";
import { openDialog } from "../ui/dialog.js";
import { linkTo } from "./seat.js";

/** @type {(desk: SharedDesk, key: string) => Promise<Links>} */
export const linksFor = (desk, key) => desk.call("table.link", { url: linkTo({ table: desk.seat.table, key }) });

export const loopbackWarning = () =>
  h(
    "p",
    { class: "kd-problem" },
    "Phones cannot reach this service, which listens on this computer only. Start it again with ",
    h("code", {}, "knockdown serve --lan"),
    ". The table will still be here.",
  );

/** A plain http page has no `navigator.clipboard`. @param {HTMLInputElement} input */
async function copy(input) {
  input.select();
  try {
    await navigator.clipboard.writeText(input.value);
    return true;
  } catch {
    return document.execCommand("copy");
  }
}

/**
 * @param {SharedDesk} desk
 * @param {string} key
 * @param {{title: string, note: string, invite?: string}} about with `invite`, it says when that player connects
 */
export async function openLink(desk, key, { title, note, invite }) {
  const { links, reachable } = await linksFor(desk, key);
  const code = h("img", { class: "qr", alt: "The link as a QR code", hidden: !reachable });
  const input = h("input", { readonly: true, "aria-label": "Link", onfocus: () => input.select() });
  const news = h("p", { class: "share-news", role: "status" });
  const show = (/** @type {number} */ index) => {
    code.src = links[index].qr;
    input.value = links[index].url;
  };
  const addresses = h(
    "select",
    { onchange: () => show(addresses.selectedIndex) },
    links.map(({ url }) => h("option", {}, new URL(url).host)),
  );
  const copyLink = async () => {
    news.textContent = (await copy(input)) ? "Copied." : "Copy the selected link by hand.";
  };
  let wasOnline = false;
  const stop = desk.subscribe(({ keys = [] }) => {
    const isOnline = keys.some((each) => each.invite === invite && each.online);
    if (isOnline !== wasOnline) fill(news, isOnline && h("span", { class: "chip good" }, "Connected"));
    wasOnline = isOnline;
  });
  show(0);
  const content = () => [
    !reachable && loopbackWarning(),
    code,
    news,
    h("p", {}, `${reachable ? "Scan it with the phone's camera, or send the link. " : ""}${note}`),
    row(input, button("Copy link", copyLink, { class: "share-copy" })),
    links.length > 1 && h("label", { class: "share-field" }, "If it does not open, try another address", addresses),
  ];
  openDialog(title, content, { onClose: stop });
}
