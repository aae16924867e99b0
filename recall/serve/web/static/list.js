// The left side: a query's hits or, without a query, the timeline.

import { get } from "./api.js";
import { $, counted, dotted, element, formatDate } from "./dom.js";
import { FILTERS, RANKING, address, current, pairs } from "./state.js";
import { chart } from "./timeline.js";

/** Shows at most `count` hits, and returns them. */
export async function showList(count, signal) {
  const searching = Boolean(current("q").trim());
  const asked = [...pairs(FILTERS), ["top_k", count]];
  const reply = await (searching
    ? get("page/hits", [...asked, ...pairs(["q", ...RANKING]), ["explain", true]], signal)
    : get("page/timeline", asked, signal));
  const hits = reply.results;

  $("#chart").replaceChildren(...(searching ? [] : chart(reply.months)));
  remark(verdict(reply, searching), ...reply.notes);
  $("#facts").replaceChildren(...(reply.facts ?? []).map(fact));
  $("#cards").replaceChildren(...(searching ? hits.map(card) : hits.flatMap(underItsMonth)));
  return hits;
}

export function remark(...lines) {
  $("#remarks").replaceChildren(...lines.filter(Boolean).map((line) => element("p", {}, line)));
}

function verdict(reply, searching) {
  if (!searching) return "sources" in reply && counted(reply.sources, "source");
  if (!reply.results.length) return "Nothing found.";
  return reply.weak && "Nothing matches well; these are only the nearest.";
}

function fact({ id, subject, predicate, object, since }) {
  const claim = [
    element("b", {}, subject),
    ` ${predicate.replaceAll("_", " ")} `,
    element("b", {}, object),
  ];
  return element(
    "a",
    { href: address({ id }) },
    claim,
    since && element("span.details", {}, ` since ${since}`),
  );
}

function underItsMonth(hit, at, hits) {
  const month = (it) =>
    it.date ? formatDate(it.date, { year: "numeric", month: "long" }) : "No date";
  const opens = at === 0 || month(hit) !== month(hits[at - 1]);
  return opens ? [element("h2", {}, month(hit)), card(hit)] : [card(hit)];
}

function card(hit) {
  const place = `${hit.wing} / ${hit.room}`;
  const made = element(
    "a.card",
    { href: address({ id: hit.id }) },
    element("span.caption", { innerHTML: hit.caption, dir: "auto" }),
    element(`span.excerpt.${hit.kind}`, { innerHTML: hit.excerpt, dir: "auto" }),
    element(
      "span.details",
      {},
      element(`span.kind.${hit.kind}`, {}, hit.agent ?? hit.kind),
      dotted(place, hit.speaker, hit.date && formatDate(hit.date)),
    ),
  );
  made.dataset.id = hit.id;
  return made;
}
