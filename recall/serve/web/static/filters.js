// The filters: a form to set them, and a chip for each that is set.

import { $, element } from "./dom.js";
import { FILTERS, RANKING, address, current, pairs } from "./state.js";

export function showFilters(wings) {
  const fields = $("#filters").elements;
  const chosen = wings.filter((wing) => [wing.name, ""].includes(current("wing")));
  offer(fields.wing, wings);
  offer(
    fields.room,
    chosen.flatMap((wing) => wing.rooms),
  );
  for (const field of fields) field.value = current(field.name);

  const chips = pairs([...FILTERS, ...RANKING]).map(([name, value]) => {
    const without = new URL(address(), location);
    without.searchParams.delete(name, value);
    const label = [element("span.details", {}, name), value, " ×"];
    return element("a.button", { href: without, title: "Remove this filter" }, label);
  });
  $("#chips").replaceChildren(...chips);
}

function offer(select, places) {
  const names = [...new Set(places.map((it) => it.name))].sort();
  select.replaceChildren(new Option("Any", ""), ...names.map((it) => new Option(it, it)));
}
