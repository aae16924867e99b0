// The right side: a hit in its note or conversation, and why it matched.

import { get } from "./api.js";
import { $, bar, dotted, element, formatDate } from "./dom.js";
import { related } from "./related.js";
import { address, pairs } from "./state.js";

const REASONS = {
  keywords: "Your words",
  meaning: "Meaning",
  cosine: "Meaning",
  source_keywords: "Your words in its source",
  source_meaning: "Its source’s meaning",
  coverage: "Covers the query",
  reply: "Answers a matching question",
  opening: "Opens the conversation",
  substance: "Its length",
  speaker: "Who said it",
  first_person: "Who said it",
  aside: "Tool output or front matter",
  date: "Its date",
  name: "Its title",
  verbatim: "Exactly as typed",
  deep: "Close reading",
};

/** `explain` holds the parts of the hit's score, if it came from a search. */
export async function showSource(id, explain, signal) {
  const source = await get("page/source", [["id", id], ...pairs(["q"])], signal);
  const onwards = (id, words) => id && element("a.button", { href: address({ id }) }, words);
  $("#pane").replaceChildren(
    heading(source, explain),
    element(
      "article",
      {},
      onwards(source.earlier, "Read what comes before"),
      source.parts.map(part),
      onwards(source.later, "Read on"),
    ),
  );
  scrollToHit();
}

export function scrollToHit() {
  const pane = $("#pane");
  pane.scrollTop = 0;
  const marked = pane.querySelectorAll(".hit");
  if (!marked.length) return;
  const { top, bottom, height } = pane.getBoundingClientRect();
  if (marked[marked.length - 1].getBoundingClientRect().bottom < bottom) return;
  pane.scrollTop =
    marked[0].getBoundingClientRect().top - top - $("#pane > header").offsetHeight - height / 8;
}

function heading(source, explain) {
  const place = source.source + (source.line_start ? `:${source.line_start}` : "");
  const file = place.replace(/^(\w:)?[\\/](.*[\\/])?/, ""); // without its folders
  const details = dotted(
    `${source.wing} / ${source.room}`,
    source.date && formatDate(source.date),
    file !== source.name && file,
    source.gone && "gone from disk",
  );
  return element(
    "header",
    {},
    element("a.back", { href: address(), ariaLabel: "Back to the list" }, "‹"),
    element("h1", { dir: "auto" }, source.name),
    element("p.details", { title: place }, details),
    element(
      "div.actions",
      {},
      source.obsidian && element("a.button", { href: source.obsidian }, "Open in Obsidian"),
      navigator.clipboard && [copier("Copy path", place), copier("Copy id", source.id)],
    ),
    element("div.folds", {}, explain && why(explain), related(source.id)),
  );
}

function copier(words, text) {
  const button = element("button", { title: text }, words);
  button.onclick = async () => {
    await navigator.clipboard.writeText(text);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = words), 1000);
  };
  return button;
}

function why(explain) {
  const parts = Object.entries(explain)
    .filter(([, value]) => Math.abs(value) >= 0.005)
    .map(([name, value]) => [REASONS[name] ?? name, value])
    .sort(([, one], [, other]) => other - one);
  const most = Math.max(...parts.map(([, value]) => Math.abs(value)));
  const chief = parts.filter(([, value]) => value > 0).slice(0, 3);
  const rows = parts.flatMap(([reason, value]) => [
    element("dt", {}, reason),
    element(value < 0 ? "dd.against" : "dd", {}, bar(Math.abs(value) / most), value.toFixed(2)),
  ]);
  return element(
    "details.why",
    {},
    element("summary", {}, `Why it matched: ${dotted(...chief.map(([it]) => it.toLowerCase()))}`),
    element("dl", {}, rows),
  );
}

function part({ speaker, date, page, line, form, html }) {
  const body = element(`div.${form}`, { innerHTML: html, dir: "auto" });
  if (form === "code" && line) body.style.counterReset = `line ${line - 1}`;
  if (!speaker)
    return element("section", {}, page && element("p.details", {}, `Page ${page}`), body);
  if (speaker === "tool") {
    const summary = element("summary", {}, body.textContent.slice(0, 200));
    return element("details.tool", { open: Boolean(body.querySelector(".hit")) }, summary, body);
  }
  const time =
    date?.includes("T") &&
    new Date(date).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const byline = element("p.details", {}, element("b", {}, speaker), time);
  return element(speaker === "user" ? "section.turn.own" : "section.turn", {}, byline, body);
}
