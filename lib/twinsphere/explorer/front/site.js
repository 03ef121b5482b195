// An explorer on the site: it replaces the still picture, and on the Playground page it keeps the address.

import { html, setText } from "./dom.js";
import { mount } from "./explorer.js";
import { fromHash, holdsState, toHash } from "./link.js";
import { connect } from "./runtime.js";

const DAMAGED = "This link is damaged, perhaps incomplete, so its picture cannot be shown. Ask for the link again.";

/** Start the explorer of a still picture. `watch` is told the share of the download that has arrived. */
export async function start(still, watch) {
  const ask = await connect(watch);
  const state = JSON.parse(still.dataset.state);
  // This code is the book's own, from a cell on this page.
  const ran = state.code ? await ask({ ask: "run", code: state.code }) : {};
  const menus = await ask({ ask: "menus" });
  if (ran.error ?? menus.error) throw new Error(ran.error ?? menus.error);

  const playground = new URL("../../playground.html", import.meta.url).href;
  const linkTo = async (shown) => playground + (await toHash(shown));
  const holder = html("div", { class: "ex-live" });
  const explorer = mount(holder, { ask, state, menus, linkTo });
  if ("keepsAddress" in still.dataset) await keepAddress(explorer);
  const hadFocus = still.contains(document.activeElement);
  const isByKeyboard = hadFocus && document.activeElement.matches(":focus-visible");
  still.replaceWith(holder);
  if (isByKeyboard) holder.querySelector(".ex-area").focus({ preventScroll: true });
}

async function keepAddress({ store, code, root }) {
  const notice = html("div", { class: "ex-notice", role: "alert" });
  root.firstChild.prepend(notice);
  code.open();

  async function read() {
    if (!holdsState(location.hash)) return;
    const given = await fromHash(location.hash).catch(() => null);
    const { state } = await store.ask({ ask: "check", state: given });
    if (!state) return setText(notice, DAMAGED);
    const bringsCode = state.code && state.code !== store.state.code;
    store.replace({ ...state, code: state.code || store.state.code });
    store.first = state;
    if (bringsCode) code.showUntrusted();
    setText(notice, bringsCode ? "This link brings code, which has not been run. It is in the editor below." : "");
  }
  await read();
  addEventListener("hashchange", read);

  let timer;
  store.on("state code", () => {
    setText(notice, "");
    clearTimeout(timer);
    timer = setTimeout(async () => history.replaceState(null, "", await toHash(store.state)), 300);
  });
}
