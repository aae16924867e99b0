// The map: each wing with its rooms, sized by what they hold.

import { bar, counted, dotted, element } from "./dom.js";
import { address, current } from "./state.js";

const MOST_ROOMS = 8; // the rest fold away

export function map(status) {
  const totals = dotted(
    counted(status.wings.length, "wing"),
    counted(status.sources, "source"),
    counted(status.drawers, "passage"),
  );
  return element(
    "div.map",
    {},
    element("h1", {}, "Wings and rooms"),
    element("p.details", {}, status.sources ? totals : "Run `recall ingest FOLDER` to add one."),
    element("div.wings", {}, largestFirst(status.wings).map(wing)),
  );
}

const largestFirst = (places) => places.toSorted((one, other) => other.sources - one.sources);

function wing({ name, sources, rooms }) {
  const sorted = largestFirst(rooms);
  const links = sorted.map((room) =>
    link(name, room.name, room.sources, bar(room.sources / sorted[0].sources)),
  );
  const rest = links.splice(MOST_ROOMS);
  return element(
    "section.wing",
    {},
    element("h2", {}, link(name, "", sources)),
    links,
    rest.length &&
      element("details", {}, element("summary", {}, counted(rest.length, "more room")), rest),
  );
}

function link(wing, room, sources, background) {
  const ariaCurrent = String(current("wing") === wing && current("room") === room);
  return element(
    "a",
    { href: address({ wing, room }), ariaCurrent, title: counted(sources, "source") },
    background,
    element("span.name", {}, room || wing),
    element("span.details", {}, sources.toLocaleString()),
  );
}
