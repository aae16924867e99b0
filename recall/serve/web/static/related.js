// What the open passage is tied to. It takes a search or two, so it is fetched only when unfolded.

import { get } from "./api.js";
import { counted, element } from "./dom.js";
import { address } from "./state.js";

const MOST_SIMILAR = 5;

export function related(id) {
  const fold = element("details.related", {}, element("summary", {}, "Related"));
  const fill = async () => {
    const groups = await get("related", { id, top_k: MOST_SIMILAR }).then(grouped, (error) => [
      error.message,
    ]);
    fold.append(...(groups.length ? groups : ["Nothing."]));
  };
  fold.addEventListener("toggle", fill, { once: true });
  return fold;
}

function grouped({ backlinks, links, similar, tunnels }) {
  const groups = {
    "Linked from": backlinks.map((it) => link(it.id, it.title, it.text)),
    "Links to": links.map((it) => link(it.id, it.title ?? it.target, !it.id && it.state)),
    Similar: similar.map((it) => link(it.id, it.title || it.kind, it.text)),
    "In other wings": tunnels.map((it) =>
      link(it.nearest.id, `${it.wing} / ${it.room}`, counted(it.sources, "source")),
    ),
  };
  return Object.entries(groups).flatMap(([name, entries]) =>
    entries.length ? [element("h2", {}, name), ...entries] : [],
  );
}

const link = (id, label, detail) =>
  element("a", id ? { href: address({ id }) } : {}, label, element("span.details", {}, detail));
