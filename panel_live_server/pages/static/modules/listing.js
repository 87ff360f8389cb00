// Search, paging and live updates, for the feed's cards and the admin's table.

import { $, $$, address, attempt, onLink, remember, update } from "pls/dom";
import { call, pause, visible } from "pls/session";

const TYPING_MS = 150;
const BETWEEN_UPDATES_MS = 300;
const RETRY_MS = 3000;

const listing = $("#listing");
const search = $("#search input");
const offer = $("#refresh");
let latest = 0;
/** The viewer waits for a new list. A live update that overtakes their request answers it. */
let owed = false;

const keys = (root) => $$("[data-key]", root).map((item) => item.dataset.key).join();

/** On a later page, or with rows ticked, a list that shifted would take away what the viewer is working on. */
const mustHoldStill = () => Number(address().page) > 1 || $("input:checked", listing) !== null;

export async function refresh({ asked = true } = {}) {
  const turn = ++latest;
  owed ||= asked;
  const html = await call("listing", { query: address() });
  if (turn !== latest) return;
  const shifts = () => keys(new DOMParser().parseFromString(html, "text/html")) !== keys(listing);
  offer.hidden = owed || !mustHoldStill() || !shifts();
  owed = false;
  if (!offer.hidden) return;
  update(listing, html);
  listing.dispatchEvent(new Event("change"));
}

function go(query) {
  remember({ q: "", sort: "", page: "", ...query });
  return attempt(null, refresh);
}

const find = () => go({ q: search.value.trim(), sort: address().sort });

async function follow() {
  // No version is known at first, so the list is checked once: it may have changed while the page loaded.
  for (let known = ""; ; await visible()) {
    try {
      const version = await call("changes", { since: known });
      if (version !== known) await refresh({ asked: false });
      known = version;
      await pause(BETWEEN_UPDATES_MS);
    } catch {
      await pause(RETRY_MS);
    }
  }
}

let typing;
search.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(find, TYPING_MS);
});
search.form.addEventListener("submit", (event) => {
  event.preventDefault();
  find();
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.closest("input, textarea, dialog")) return;
  event.preventDefault();
  search.select();
});
offer.addEventListener("click", () => attempt(offer, refresh));
onLink("a[data-list][href]", async (link) => {
  await go(Object.fromEntries(new URL(link.href).searchParams));
  scrollTo(0, 0);
});

if (search.value !== search.defaultValue) find(); // Typed while the scripts loaded.
follow();
