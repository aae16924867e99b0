// Wiring: each event changes the address, and `render` makes the page match it.

import { get, latest } from "./api.js";
import { $, element } from "./dom.js";
import { showFilters } from "./filters.js";
import { remark, showList } from "./list.js";
import { map } from "./map.js";
import { scrollToHit, showSource } from "./reader.js";
import { address, current } from "./state.js";

const PAGE = 25;
const MOST_HITS = 1000;
const TYPING_PAUSE_MS = 70;

const box = $("#q");
let status = null;
let hits = [];
let listed = { address: null, count: PAGE };
let listing = Promise.resolve();
let typing = false; // the address's last change came from the search box
let timer;

const loadList = latest((error) => {
  hits = [];
  for (const part of ["#chart", "#facts", "#cards"]) $(part).replaceChildren();
  $("#more").hidden = true;
  remark(error.message);
  renderPane();
});
const loadPane = latest((error) => {
  const back = element("a.button", { href: address() }, "Back to the list");
  $("#pane").replaceChildren(element("article", {}, element("p", {}, error.message), back));
});

function go(url, { replace = false, typed = false } = {}) {
  clearTimeout(timer);
  const same = new URL(url, location).href === location.href;
  history[replace || same ? "replaceState" : "pushState"](null, "", url);
  typing = typed;
  render();
}

function render() {
  if (!typing) box.value = current("q");
  document.title = current("q") ? `${current("q")} – recall` : "recall";
  document.body.dataset.showing = current("id") ? "source" : current("view") || "list";
  $("#to-timeline").href = address({ q: "" });
  $("#to-map").href = address({ q: current("q"), view: "map" });
  showFilters(status?.wings ?? []);
  if (address() === listed.address) renderPane();
  else listing = renderList(PAGE);
}

function renderList(count) {
  const wanted = address();
  listed = { address: null, count };
  return loadList(null, async (signal) => {
    hits = await showList(count, signal);
    listed = { address: wanted, count };
    if (count === PAGE) $("#list").scrollTop = 0;
    $("#more").hidden = hits.length < count || count >= MOST_HITS;
    renderPane();
  });
}

/** The hit that the address names, or else a search's best. */
function openId() {
  const previewing = current("q").trim() && !current("view");
  return current("id") || (previewing && hits[0]?.id);
}

function renderPane() {
  const id = openId();
  for (const card of $("#cards").querySelectorAll(".card")) {
    card.ariaCurrent = String(card.dataset.id === id);
  }
  const explain = hits.find((hit) => hit.id === id)?.explain;
  if (id) loadPane(address({ id }), (signal) => showSource(id, explain, signal));
  else loadPane(null, () => $("#pane").replaceChildren(status ? map(status) : ""));
}

/** Only if something has changed, since redrawing would swallow the click that gave the focus. */
async function catchUp() {
  const known = status;
  status = await get("status").catch(() => known); // the list reports what is wrong
  if (JSON.stringify(status?.wings) === JSON.stringify(known?.wings)) return;
  showFilters(status.wings);
  if (known) listing = renderList(listed.count);
  else listing.then(renderPane);
}

function search(q) {
  go(address({ q }), { replace: typing, typed: true });
}

function onTyping(event) {
  // An input method shows Latin letters or bare jamo on the way to a word. But a Korean word's last
  // syllable stays in composition until the next key, so a whole syllable counts as typed.
  if (event.isComposing && !/[가-힣]$/.test(event.data ?? "")) return;
  clearTimeout(timer);
  timer = setTimeout(search, TYPING_PAUSE_MS, box.value);
}

/** Waits for the hits of what has been typed, since a quick hand is ahead of them. */
async function settled() {
  if (box.value !== current("q")) search(box.value);
  await listing;
}

async function step(by) {
  await settled();
  const hit = hits[hits.findIndex((it) => it.id === openId()) + by];
  if (!hit) return;
  go(address({ id: hit.id }), { replace: true });
  $(".card[aria-current=true]").scrollIntoView({ block: "nearest" });
}

async function read() {
  await settled();
  if (!openId()) return;
  // On a phone, Enter only puts the keyboard away.
  if ($("#pane").checkVisibility()) $("#pane").focus();
  else box.blur();
}

function onKey(event) {
  // These keys belong to the input method. Safari ends the composition before its last key.
  if (event.isComposing || event.keyCode === 229) return;
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("#filters")) return;
  const inBox = event.target === box;
  const inPane = event.target.closest("#pane");
  const toBox = () => {
    if (!$("#list").checkVisibility()) go(address());
    box.focus();
    box.select();
  };
  const action = {
    "/": !inBox && toBox,
    Escape: inBox ? () => go(address({ q: "" })) : toBox,
    ArrowDown: !inPane && (() => step(1)),
    ArrowUp: !inPane && (() => step(-1)),
    Enter: inBox && read,
  }[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

function onClick(event) {
  const link = event.target.closest("a[href]");
  if (link?.origin !== location.origin || link.target) return;
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.href);
  if (link.matches(".card")) scrollToHit(); // a phone could not, while the pane was hidden
}

box.addEventListener("input", onTyping);
box.addEventListener("compositionend", onTyping);
addEventListener("keydown", onKey);
addEventListener("click", onClick);
addEventListener("focus", catchUp);
addEventListener("popstate", () => go(location.href, { replace: true }));
$("#more").onclick = () => renderList(Math.min(2 * listed.count, MOST_HITS));
$("#filters").onchange = ({ target: { name, value } }) =>
  go(address({ ...(name === "wing" && { room: "" }), [name]: value.trim() }));
$("#toggle-filters").onclick = ({ target }) =>
  (target.ariaExpanded = String(!$("#filters").toggleAttribute("hidden")));

render();
catchUp();
